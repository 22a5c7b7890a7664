package frame

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"

	"microtome/dataset"
	"microtome/formats/input"
	"microtome/formats/table"
	"microtome/parallel"
)

func readParquet(file input.File) (*Frame, error) {
	file, err := file.Plain()
	if err != nil {
		return nil, err
	}
	var opened *parquet.File
	err = guarded(file, func() (err error) {
		opened, err = parquet.OpenFile(file, file.Size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err
	})
	if err != nil {
		return nil, err
	}
	rows := int(opened.NumRows())
	if err := file.CheckShape(rows, 0, 0); err != nil {
		return nil, err
	}
	heading := table.Heading{File: file}
	var leaves []*parquet.Column
	for _, column := range opened.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			heading.Header, leaves = append(heading.Header, column.Name()), append(leaves, column)
		}
	}
	f, faults := newFrame(heading), make([]error, len(leaves))
	parallel.For(len(leaves), 1, func(i, _ int) {
		faults[i] = guarded(file, func() error { return readColumn(leaves[i], rows, &f.Columns[i]) })
	})
	for _, err := range faults {
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

// guarded turns the library's errors, and its panics on damaged files, into a problem.
func guarded(file input.File, read func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
		if err != nil {
			err = file.Problem(0, fmt.Sprintf("the Parquet data is cut short or damaged (%v)", err), "copy or download the file again")
		}
	}()
	return read()
}

func readColumn(column *parquet.Column, rows int, to *dataset.Column) error {
	pages := column.Pages()
	defer pages.Close()
	kind, values := column.Type().Kind(), make([]parquet.Value, 1024)
	for len(to.Text)+len(to.Numbers) < rows {
		page, err := pages.ReadPage()
		if err != nil {
			return err
		}
		for reader := page.Values(); err == nil; {
			var n int
			n, err = reader.ReadValues(values)
			for _, value := range values[:n] {
				if kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
					to.Text = append(to.Text, string(value.ByteArray()))
				} else {
					to.Numbers = append(to.Numbers, number(value))
				}
			}
			if len(to.Text)+len(to.Numbers) > rows {
				err = fmt.Errorf("%s has more than %d values", to.Name, rows)
			}
		}
		if parquet.Release(page); !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

func number(value parquet.Value) float64 {
	switch value.Kind() {
	case parquet.Double:
		return value.Double()
	case parquet.Float:
		return float64(value.Float())
	case parquet.Int32, parquet.Boolean:
		return float64(value.Int32())
	case parquet.Int64:
		return float64(value.Int64())
	default:
		return math.NaN()
	}
}
