// Package stereoseq reads Stereo-seq's GEM tables, which have a row for each gene at each point of the chip.
package stereoseq

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"microtome/formats/input"
	"microtome/formats/table"
)

// The columns, as versions of SAW, Stereopy and the public atlases name them.
var (
	geneNames  = []string{"geneID", "gene", "geneName"}
	countNames = []string{"MIDCount", "MIDCounts", "UMICount", "UMICounts", "umi_count"}
	cellNames  = []string{"CellID", "cell", "label"}
)

// Record is one row. Its strings share memory with the rows around it.
type Record struct {
	GeneID, Gene string
	// Cell is empty outside any cell.
	Cell  string
	X, Y  int32
	Count float32
}

// GEM is a file whose header has been read.
type GEM struct {
	// Binned is the bin size that the file already has, or 1.
	Binned int

	reader                        *table.Reader
	gene, name, x, y, count, cell int
}

// Open reads the # lines and the header.
func Open(file input.File) (*GEM, error) {
	r, err := table.Open(file, table.Layout{Columns: append([]string{"x", "y", "geneID"}, countNames...)})
	if err != nil {
		return nil, err
	}
	g := &GEM{Binned: 1, reader: r, name: r.Column("geneName"), cell: r.Column(cellNames...)}
	var missing [4]error
	g.gene, missing[0] = r.Require(geneNames...)
	g.x, missing[1] = r.Require("x")
	g.y, missing[2] = r.Require("y")
	g.count, missing[3] = r.Require(countNames...)
	for _, title := range r.Titles {
		if size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(title, "#BinSize="))); err == nil && size > 1 {
			g.Binned = size
		}
	}
	return g, errors.Join(missing[:]...)
}

// Records streams the rows, in batches.
func (g *GEM) Records() iter.Seq2[[]Record, error] {
	return table.Map(g.reader, func(rows []table.Row) ([]Record, error) {
		records := make([]Record, len(rows))
		for i, row := range rows {
			var numbers [3]float64
			for k, column := range [3]int{g.x, g.y, g.count} {
				value, err := g.reader.Number(row, column)
				if err != nil {
					return nil, err
				}
				if !(math.Abs(value) < math.MaxInt32) {
					return nil, g.reader.File.Problem(row.Line, fmt.Sprintf("%s is missing or out of range", g.reader.Header[column]), "the file may be cut short: copy or export it again")
				}
				numbers[k] = value
			}
			id := row.Cell(g.gene)
			records[i] = Record{id, cmp.Or(row.Cell(g.name), id), cellID(row.Cell(g.cell)), int32(math.Floor(numbers[0])), int32(math.Floor(numbers[1])), float32(numbers[2])}
		}
		return records, nil
	})
}

func cellID(text string) string {
	if text = strings.TrimSuffix(text, ".0"); text == "0" || table.IsMissing(text) {
		return ""
	}
	return text
}
