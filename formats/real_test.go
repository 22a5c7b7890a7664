package formats_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"microtome/dataset"
	"microtome/formats"
	"microtome/formats/cosmx"
	"microtome/formats/frame"
	"microtome/formats/histology"
	"microtome/formats/input"
	"microtome/formats/sheet"
	"microtome/formats/table"
	"microtome/internal/testenv"
)

// expectation is a row of expected.tsv: what scanpy, pandas or PIL read from a file.
type expectation struct {
	path, reader, first, last, note string
	rows, cols                      int
	total                           float64
}

func TestRealFilesGiveTheExpectedValues(t *testing.T) {
	r, err := table.Open(open(t, testenv.Data(t, "formats", "expected.tsv")), table.Layout{Columns: []string{"file", "reader"}})
	must(err)
	for row, err := range r.Rows() {
		must(err)
		e := expectation{path: testenv.Data(t, "formats", row.Cell(0)), reader: row.Cell(1), first: row.Cell(5), last: row.Cell(6), note: row.Cell(7)}
		e.rows, _ = strconv.Atoi(row.Cell(2))
		e.cols, _ = strconv.Atoi(row.Cell(3))
		e.total, _ = r.Number(row, 4)
		if strings.HasPrefix(e.reader, "json") { // it counts keys, which says nothing of a sample
			continue
		}
		t.Run(row.Cell(0), func(t *testing.T) {
			switch {
			case strings.HasPrefix(e.reader, "PIL"):
				e.checkImage(t)
			case strings.Contains(e.note, "no X") || strings.Contains(e.note, "compound dataset"):
				if sample, err := read(sheet.Row{Path: e.path}, formats.Options{}); sample != nil || err == nil {
					t.Error("a file without a matrix, or from before anndata 0.7, was not refused")
				}
			case math.IsNaN(e.total):
				e.checkTable(t)
			default:
				e.checkMatrix(t)
			}
		})
	}
}

func open(t *testing.T, path string) input.File {
	file, err := input.Open(path)
	must(err)
	t.Cleanup(func() { file.Close() })
	return file
}

func (e expectation) checkImage(t *testing.T) {
	stream, err := open(t, e.path).Stream()
	must(err)
	if image, err := histology.Decode(e.path, stream, 1); err != nil || image.SourceHeight != e.rows || image.SourceWidth != e.cols {
		t.Errorf("the size is not %d by %d: %v", e.rows, e.cols, err)
	}
}

func (e expectation) checkTable(t *testing.T) {
	layout := frame.Layout{IDs: []string{"EntityID"}}
	if regexp.MustCompile(`(barcodes|genes|features)\.tsv|_list\.csv`).MatchString(e.path) {
		layout.Unnamed = func(width int) []string { return make([]string, width) }
	}
	f, err := frame.Read(open(t, e.path), layout)
	must(err)
	ids := f.Columns[max(0, f.Column("cell_id", "fov"))].Strings()
	if f.Column("EntityID") >= 0 {
		ids = f.Columns[0].Strings()
	}
	if strings.Contains(e.note, "fov_cellID") {
		cells, err := cosmx.ReadCells(cosmx.Files{Metadata: f.File})
		must(err)
		ids = cells.Barcodes
	} else if f.Column("Slide") >= 0 {
		ids = f.Columns[0].Strings()
	}
	if got, want := fmt.Sprint(len(ids), len(f.Columns), ids[0], ids[len(ids)-1]), fmt.Sprint(e.rows, e.cols, e.first, e.last); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// number finds the figure in the note that pattern captures, or else returns zero.
func (e expectation) number(pattern string) (value float64) {
	if found := regexp.MustCompile(pattern).FindStringSubmatch(e.note + " " + e.reader); found != nil {
		value, _ = strconv.ParseFloat(found[1], 64)
	}
	return value
}

func (e expectation) checkMatrix(t *testing.T) {
	options := formats.Options{}
	if _, genome, ok := strings.Cut(strings.TrimSuffix(e.reader, ")"), "genome="); ok {
		options.Genome = genome
	}
	if strings.HasSuffix(e.path, ".h5ad") {
		options.Matrix = "normalized" // X, and not a layer of counts
	}
	if strings.HasSuffix(e.path, ".gem.gz") {
		options.Bin = 1
	}
	// Most of these test files have problems, such as no positions, and are counted even so.
	sample, err := read(sheet.Row{Path: e.path}, options)
	if sample == nil {
		t.Fatal(err)
	}
	ids, total, controls := sample.Barcodes, 0.0, 0.0
	for _, value := range sample.Matrix.Value {
		total += float64(value)
	}
	for _, value := range sample.Controls {
		controls += float64(value)
	}
	switch {
	case sample.Platform == dataset.StereoSeq:
		ids, e.rows, e.cols = sample.Genes, int(e.number(`(\d+) distinct`)), int(e.number(`(\d+) genes`))
	case e.number(`only: (\d+)`) > 0:
		if e.cols = int(e.number(`only: (\d+)`)); total != e.number(`total (\d+)`) {
			t.Errorf("the genes total %v, unlike %q", total, e.note)
		}
	case e.number(`(\d+) rows with cell_ID 0`) > 0:
		e.rows, e.first, e.total = e.rows-1, strings.TrimSuffix(e.first, "0")+"1", e.total-noCellTotal(t, e.path)
	}
	e.cols -= int(e.number(`(\d+) (?:control|Blank) columns`))
	got, want := fmt.Sprint(sample.Matrix.Rows, sample.Matrix.Cols, ids[0], ids[len(ids)-1]), fmt.Sprint(e.rows, e.cols, e.first, e.last)
	if got != want || math.Abs(total+controls-e.total) > 0.001+1e-8*e.total {
		t.Errorf("got %s totalling %v, want %s totalling %v", got, total+controls, want, e.total)
	}
}

// noCellTotal adds up the first row, whose cell id is 0.
func noCellTotal(t *testing.T, path string) (total float64) {
	content, err := open(t, path).ReadAll()
	must(err)
	for _, cell := range strings.Split(strings.Split(string(content), "\n")[1], ",")[2:] {
		value, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
		must(err)
		total += value
	}
	return total
}

// The real slides have global centroids too, which composing must match up to a shift.
func TestRealLocalCentroidsComposeToTheGlobalOnes(t *testing.T) {
	for _, prefix := range []string{"cosmx_legacy_breast/DBKero", "cosmx_atomx_protein/S01"} {
		path := testenv.Data(t, "formats", filepath.FromSlash(prefix))
		files := cosmx.Files{Metadata: open(t, path+"_metadata_file.csv")}
		want, err := cosmx.ReadCells(files)
		must(err)
		cells, err := os.ReadFile(files.Metadata.Name)
		must(err)
		fovs, err := os.ReadFile(path + "_fov_positions_file.csv")
		must(err)
		files.Metadata = input.Bytes("cells", []byte(strings.ReplaceAll(string(cells), "_global_px", "_hidden")))
		for _, stage := range slices.Compact([]string{string(fovs), regexp.MustCompile(`(?s)x_global_px(.*_mm)`).ReplaceAllString(string(fovs), "hidden$1")}) {
			files.FOVs = input.Bytes("fovs", []byte(stage))
			got, err := cosmx.ReadCells(files)
			must(err)
			for cell, at := range got.Positions {
				dx := at.X - got.Positions[0].X - (want.Positions[cell].X - want.Positions[0].X)
				dy := at.Y - got.Positions[0].Y - (want.Positions[cell].Y - want.Positions[0].Y)
				if math.Hypot(dx, dy) > 12 { // 1.5 µm, far less than a cell
					t.Fatalf("%s: cell %s is off by (%g, %g); %v", prefix, got.Barcodes[cell], dx, dy, got.Notes)
				}
			}
		}
	}
}
