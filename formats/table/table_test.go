package table_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"microtome/dataset"
	"microtome/formats/input"
	"microtome/formats/table"
	_ "microtome/internal/seeded"
)

func open(text string, layout table.Layout) (*table.Reader, error) {
	return table.Open(input.Bytes("t.csv", []byte(text)), layout)
}

// summary is the rows as name=number, or the error.
func summary(text string, layout table.Layout) string {
	r, err := open(text, layout)
	if err != nil {
		return err.Error()
	}
	rows, err := r.All()
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, row := range rows {
		value, err := r.Number(row, max(1, r.Column("pixel x")))
		if err != nil {
			return err.Error()
		}
		parts = append(parts, fmt.Sprintf("%s=%g", row.Cell(0), value))
	}
	return strings.Join(parts, " ")
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	fmt.Fprint(w, text)
	w.Close()
	return out.String()
}

func TestWaysOfSavingGiveOneResult(t *testing.T) {
	const clean = "name,pixel_x\nSüd,1.5\nb c,-2000\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\tpixel_x\r\nSüd\t1.5\r\nb c\t-2000\r\n")
	for name, text := range map[string]string{
		"clean":          clean,
		"gzip":           gzipped(clean),
		"BOM":            "\ufeff" + clean,
		"UTF-16":         utf16,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":     "sep=;\nname;pixel_x\nSüd;1,5\nb c;-2.000",
		"tabs":           "name\tpixel_x\nSüd\t1,5\nb c\t-2000\n",
		"quoted comma":   "name,pixel_x\nSüd,\"1,5\"\nb c,-2000\n",
		"thousands":      "name,pixel_x\nSüd,1.5\nb c,\"\u22122,000\"\n",
		"spaces":         " Name , Pixel X \n \"Süd\" , 1.5\nb c\u00a0,-2000 \n",
		"empty rows":     "\n,\nname,pixel_x\n\nSüd,1.5\n , \nb c,-2000\n,\n",
		"title":          "Spots of the first run,\n\n" + clean,
		"title is name":  "Name\n" + clean,
		"comments":       "# by hand; don't \"edit\n" + clean + "#c,3\n",
		"R's row names":  "\"pixel_x\" \"y\"\n\"Süd\" 1.5 0\n\"b c\" -2000 0\n",
		"pandas' corner": ",pixel_x\nSüd,1.5\nb c,-2000\n",
	} {
		for _, layout := range []table.Layout{{Columns: []string{"name", "pixel_x"}}, {}} {
			if got := summary(text, layout); got != "Süd=1.5 b c=-2000" {
				t.Errorf("%s, expecting %v: got %s", name, layout.Columns, got)
			}
		}
	}
}

func TestHeaderlessKeepsItsFirstRow(t *testing.T) {
	layout := table.Layout{Columns: []string{"barcode"}, Headerless: true}
	for _, text := range []string{"a\t1\nb\t2\n", "My labels\na,1\nb,2\n", "a,1,,\nb,2,x,y\n", "Barcode,n\na,1\nb,2\n"} {
		if got := summary(text, layout); got != "a=1 b=2" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestProblemsNameLineAndCause(t *testing.T) {
	zipped := gzipped("a,b\n" + strings.Repeat("x,1\n", 1000))
	for text, want := range map[string]string{
		"\n,\n":                    "t.csv: the file has no rows",
		"a,b\n\nx,one\n":           `line 3: "one" in column "b" is not a number`,
		"a,b\nx,1_000\n":           "is not a number",
		"a\tb\nx\t1,234\n":         "line 2: \"1,234\" in column \"b\" may have a decimal mark or a thousands separator",
		"a;b\nx;999\ny;1.234\n":    "line 3: \"1.234\" in column \"b\" may have",
		"a,b\nx,1\n\"y,2\nz,3\n":   "line 3: a quotation mark is never closed",
		"a,b\n\"x\ny\",1\nz,two\n": "line 4:",
		"a,b\nS\xfcd,1\n":          "line 2: this is not UTF-8",
		"PK\x03\x04\x00\x00":       "this is not UTF-8",
		zipped[:len(zipped)-6]:     "the gzip data is cut short",
	} {
		if got := summary(text, table.Layout{}); !strings.Contains(got, want) {
			t.Errorf("%.30q: got %.200q, want %q", text, got, want)
		}
	}
}

func TestWriterGuardsFormulasAndKeepsBarcodes(t *testing.T) {
	var out strings.Builder
	w := table.NewWriter(&out, "barcode", "=label", "x")
	w.ID("AAAC-1").Text("=1+1").Float64(1234567.5).End()
	w.ID("-12x5").Text("@SUM(A1)").Float64(math.NaN()).End()
	w.ID("=cmd|x").Text("-1.5").Float32(0.1).End()
	want := "barcode,'=label,x\nAAAC-1,'=1+1,1234567.5\n-12x5,'@SUM(A1),\n'=cmd|x,-1.5,0.1\n"
	if err := w.Flush(); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestWrittenTablesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfN(rapid.StringMatching(`[-=@a-zé'"]([a-z ,;"\n=#]{0,6}[a-z"])?`), 1, 20).Draw(t, "labels")
		value := rapid.Float64().Draw(t, "value")
		var out strings.Builder
		w := table.NewWriter(&out, "label", "value")
		for _, label := range labels {
			w.Text(label).Float64(value).End()
		}
		flushErr := w.Flush()
		r, err := open(out.String(), table.Layout{Columns: []string{"label", "value"}})
		if err := errors.Join(flushErr, err); err != nil {
			t.Fatal(err)
		}
		var got []string
		for row, err := range r.Rows() {
			if number, numberErr := r.Number(row, 1); err != nil || number != value {
				t.Fatalf("got %v, %v, %v", number, err, numberErr)
			}
			got = append(got, row.Cell(0))
		}
		if diff := cmp.Diff(labels, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestMatrixHoldsEveryCell(t *testing.T) {
	spellings := map[string]float32{"0": 0, "7": 7, "10": 10, "0.0": 0, "3.0": 3, "0.05": 0.05, "1e+05": 1e5, "4": 4, `"2"`: 2, "-1": -1}
	cells := rapid.SampledFrom([]string{"0", "0", "0", "0", "0", "0", "0", "0", "7", "10", "0.0", "3.0", "0.05", "1e+05", " 4 ", `"2"`, "-1"})
	rapid.Check(t, func(t *rapid.T) {
		want := dataset.NewDense(rapid.IntRange(1, 12).Draw(t, "rows"), rapid.IntRange(1, 30).Draw(t, "cols"))
		id, separator := rapid.IntRange(0, want.Cols).Draw(t, "id"), rapid.SampledFrom([]string{",", "\t", ";"}).Draw(t, "separator")
		var text strings.Builder
		for row := -1; row < want.Rows; row++ {
			var line []string
			for col := range want.Cols + 1 {
				if col == id {
					line = append(line, "id")
				}
				if col < want.Cols && row < 0 {
					line = append(line, "gene")
				} else if col < want.Cols {
					line = append(line, cells.Draw(t, "cell"))
					want.Row(row)[col] = spellings[strings.TrimSpace(line[len(line)-1])]
				}
			}
			text.WriteString(strings.Join(line, separator) + "\n")
		}
		r, err := open(text.String(), table.Layout{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := r.Sample(id)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got.Matrix.ToDense()); diff != "" || got.Barcodes[0] != "id" {
			t.Fatal(diff, got.Barcodes)
		}
	})
}

func TestManyBatchesKeepOrderAndLines(t *testing.T) {
	const rows = 30_000
	var text strings.Builder
	text.WriteString("id,a,b\n")
	for row := range rows {
		fmt.Fprintf(&text, "s%d,%d,0\n", row, row+1)
	}
	r, _ := open(text.String(), table.Layout{})
	sample, err := r.Sample(0)
	if err != nil || sample.Matrix.Rows != rows || sample.Barcodes[rows-1] != "s29999" || sample.Matrix.Value[rows-1] != rows {
		t.Fatalf("the last row is wrong: %v", err)
	}
	r, _ = open(text.String()+"cut,1", table.Layout{})
	if _, err := r.Sample(0); err == nil || !strings.Contains(err.Error(), "line 30002: the row has 2 cells") {
		t.Errorf("got %v", err)
	}
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "t\n;a;b\r\"x\"\"\";1,5;0\r", "a b\nx 0 0.0\n", "#a\tb\n\t\n1\t2"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, headerless bool) {
		summary(text, table.Layout{Columns: []string{"a"}, Headerless: headerless})
		r, err := open(text, table.Layout{})
		if err == nil {
			var sample *dataset.Sample
			if sample, err = r.Sample(0); err == nil && (sample.Matrix.Rows != len(sample.Barcodes) || !sample.Matrix.Tidy()) {
				t.Error("the matrix does not fit its names")
			}
		}
		if problem := new(dataset.Problem); err != nil && !errors.As(err, &problem) {
			t.Errorf("%v is no Problem", err)
		}
	})
}
