package annotation

import (
	"cmp"
	"fmt"
	"math"

	"microtome/dataset"
	"microtome/formats/input"
	"microtome/formats/table"
)

// Places reads a table of coordinates, with the columns x and y. A place's name
// is from the column id, name or barcode, or else empty. If the table has a column
// sample, only that sample's rows are read. A row of totals is no place.
func Places(file input.File, sample string) (names []string, points []dataset.Point, err error) {
	source, err := table.Open(file, table.Layout{Columns: []string{"x", "y", "id", "name", "barcode", "sample"}})
	if err != nil {
		return nil, nil, err
	}
	xColumn, xErr := source.Require("x")
	yColumn, yErr := source.Require("y")
	if err := cmp.Or(xErr, yErr); err != nil {
		return nil, nil, err
	}
	nameColumn, sampleColumn := source.Column("id", "name", "barcode"), source.Column("sample")
	for row, err := range source.Rows() {
		if err != nil {
			return nil, nil, err
		}
		if sampleColumn >= 0 && row.Cell(sampleColumn) != sample || table.IsTotal(row.Cell(max(0, nameColumn))) {
			continue
		}
		x, xErr := source.Number(row, xColumn)
		y, yErr := source.Number(row, yColumn)
		if err := cmp.Or(source.CheckWidth(row), xErr, yErr); err != nil {
			return nil, nil, err
		}
		if math.IsNaN(x+y) || math.IsInf(x+y, 0) {
			return nil, nil, file.Problem(row.Line, "the place lacks a finite x or y", "fill it in, or remove the row")
		}
		if len(points) == input.MaxSpots {
			return nil, nil, file.Problem(row.Line, fmt.Sprintf("there are more than %d places", input.MaxSpots), "give fewer")
		}
		names, points = append(names, row.Cell(nameColumn)), append(points, dataset.Point{X: x, Y: y})
	}
	return names, points, nil
}
