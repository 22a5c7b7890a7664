// Package frame reads a table with a row per spot, as text or Parquet, and
// joins it to a matrix by barcode.
package frame

import (
	"math"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/input"
	"microtome/formats/table"
)

// Layout is what the caller knows of the table beforehand.
type Layout struct {
	// IDs are columns that stay text though they look like numbers. So does an unnamed first column.
	IDs []string
	// Others are more names that the header may hold.
	Others []string
	// Unnamed, if set, names the columns of a table that has no header, or refuses it with nil.
	Unnamed func(width int) []string
}

// Frame is a table by columns, each of them numbers if all its cells are.
type Frame struct {
	table.Heading
	Columns []dataset.Column
	// notNumbers holds, for each column of text, the problem with its first cell that is no number.
	notNumbers []error
}

// Read reads a whole table.
func Read(file input.File, layout Layout) (*Frame, error) {
	if file.Begins("PAR1") {
		return readParquet(file)
	}
	r, err := table.Open(file, table.Layout{Columns: slices.Concat(layout.IDs, layout.Others), Headerless: layout.Unnamed != nil})
	if err != nil {
		return nil, err
	}
	if r.Header == nil {
		if r.Header = layout.Unnamed(r.Width); r.Header == nil {
			return nil, file.Problem(0, "the table has no header that names its columns", "start it with one such as "+strings.Join(slices.Concat(layout.IDs[:1], layout.Others[:2]), ","))
		}
	}
	f := newFrame(r.Heading)
	for _, name := range append([]string{""}, layout.IDs...) {
		if column := r.Column(name); column >= 0 {
			f.Columns[column].Text = []string{}
		}
	}
	rows := 0
	for row, err := range r.Rows() {
		if rows++; err == nil && rows > input.MaxSpots {
			err = file.CheckShape(rows, 0, 0)
		}
		if err == nil {
			err = r.CheckWidth(row)
		}
		if err != nil {
			return nil, err
		}
		for column := range f.Columns {
			f.add(r, row, column)
		}
	}
	return f, nil
}

func newFrame(heading table.Heading) *Frame {
	f := &Frame{Heading: heading, notNumbers: make([]error, len(heading.Header))}
	for _, name := range heading.Header {
		f.Columns = append(f.Columns, dataset.Column{Name: name})
	}
	return f
}

func (f *Frame) add(r *table.Reader, row table.Row, column int) {
	to, cell := &f.Columns[column], row.Cell(column)
	if to.Text == nil {
		value, err := r.Number(row, column)
		// Beyond 2^53 a number would lose digits, so it must be an id.
		if err == nil && (math.Abs(value) < 1<<53 || strings.Trim(cell, "0123456789") != "" || cell == "") {
			to.Numbers = append(to.Numbers, value)
			return
		}
		to.Text, to.Numbers, f.notNumbers[column] = to.Strings(), nil, err
	}
	// A copy lets go of the row's text; runs of one value share theirs.
	switch last := len(to.Text) - 1; {
	case table.IsMissing(cell):
		cell = ""
	case last >= 0 && to.Text[last] == cell:
		cell = to.Text[last]
	default:
		cell = strings.Clone(cell)
	}
	to.Text = append(to.Text, cell)
}

// Text returns the first of the named columns, as text.
func (f *Frame) Text(names ...string) ([]string, error) {
	column, err := f.Require(names...)
	if err != nil {
		return nil, err
	}
	return f.Columns[column].Strings(), nil
}

// Numbers returns the first of the named columns, which must hold numbers.
func (f *Frame) Numbers(names ...string) ([]float64, error) {
	column, err := f.Require(names...)
	switch {
	case err != nil:
		return nil, err
	case f.notNumbers[column] != nil:
		return nil, f.notNumbers[column]
	case f.Columns[column].Text != nil:
		return nil, f.File.Problem(0, "the column "+f.Header[column]+" holds text", "store it as numbers")
	}
	return f.Columns[column].Numbers, nil
}
