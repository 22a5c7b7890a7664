package annotation

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"microtome/dataset"
	"microtome/formats/input"
	"microtome/formats/table"
)

// maxFeatureValues is 2 GB: a ResNet's 2,048 features for 240,000 cells.
const maxFeatureValues = 500_000_000

// Features reads a table of barcodes and numbers, and returns a row for each
// spot: zeros, if the table has none for it. The notes count those.
func Features(file input.File, s *dataset.Sample, o Options) (features dataset.Dense, notes []string, err error) {
	r, exact := &reader{file: file, sample: s, Options: o}, exactly(s.Barcodes)
	t, err := r.openTable(exact)
	if err != nil {
		return features, nil, err
	}
	found := r.join(t, exact)
	if err := r.checkOverlap(t, found); err != nil {
		return features, nil, err
	}
	if err := r.checkTissue(t, found, -1); err != nil {
		return features, nil, err
	}
	columns := t.valueColumns(found.key)
	if len(columns) < 2 || len(columns)*len(s.Barcodes) > maxFeatureValues {
		return features, nil, file.Problem(0, fmt.Sprintf("the table has %d columns of features", len(columns)),
			fmt.Sprintf("give from 2 to %d columns of numbers beside the barcodes", maxFeatureValues/len(s.Barcodes)))
	}
	features, lines := dataset.NewDense(len(s.Barcodes), len(columns)), make([]int, len(s.Barcodes))
	for i, row := range t.rows {
		spot := found.spots[i]
		if spot < 0 {
			continue
		}
		if lines[spot] != 0 {
			return features, nil, file.Problem(row.Line, fmt.Sprintf("spot %s is also on line %d", s.Barcodes[spot], lines[spot]), "keep one row per spot")
		}
		lines[spot] = row.Line
		if err := readNumbers(features.Row(spot), file, row, columns, t.width); err != nil {
			return features, nil, err
		}
	}
	if found.found < len(s.Barcodes) {
		r.note("%d spots have no row", len(s.Barcodes)-found.found)
	}
	return features, r.notes, nil
}

func readNumbers(into []float32, file input.File, row table.Row, columns []int, width int) error {
	if slices.ContainsFunc(row.Cells[min(width, len(row.Cells)):], func(cell string) bool { return cell != "" }) {
		return file.Problem(row.Line, "the row has more cells than the others", "give every spot the same features")
	}
	for k, column := range columns {
		value, err := strconv.ParseFloat(strings.Replace(row.Cell(column), ",", ".", 1), 32)
		if err != nil || !(math.Abs(value) < 1e15) {
			return file.Problem(row.Line, fmt.Sprintf("column %d holds %.40q, which is no usable number", column+1, row.Cell(column)), "keep only barcodes and finite numbers")
		}
		into[k] = float32(value)
	}
	return nil
}
