package h5ad

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/hdf5"
	"microtome/parallel"
)

// Frame is a table with named rows: obs, var, or a table in uns.
type Frame struct {
	Index   []string
	Columns []dataset.Column
}

// column returns the first of the named columns that exists, in any letter case.
func (f Frame) column(names ...string) (dataset.Column, bool) {
	for _, name := range names {
		for _, column := range f.Columns {
			if strings.EqualFold(column.Name, name) {
				return column, true
			}
		}
	}
	return dataset.Column{}, false
}

var errOtherEncoding = errors.New("not a column of numbers, text or categories")

func (r *reader) readFrame(path string) (frame Frame, err error) {
	group, err := r.root.Get(path)
	if err != nil {
		return frame, err
	}
	index, indexErr := attribute(group, "_index")
	order, orderErr := attribute(group, "column-order")
	if err := cmp.Or(indexErr, orderErr); err != nil {
		return frame, err
	}
	names := slices.Concat(append(index, "_index")[:1], slices.Compact(order))
	columns, errs := make([]dataset.Column, len(names)), make([]error, len(names))
	parallel.For(len(names), 1, func(i, _ int) {
		columns[i], errs[i] = readColumn(group, names[i])
		columns[i].Name = names[i]
	})
	frame.Index = columns[0].Strings()
	for i, column := range columns {
		switch n := len(column.Text) + len(column.Numbers); {
		case i > 0 && errors.Is(errs[i], errOtherEncoding):
			r.note("%s/%s is left out: it is %v", path, column.Name, errOtherEncoding)
		case errs[i] != nil:
			return frame, errs[i]
		case n != len(frame.Index):
			return frame, fmt.Errorf("%s/%s has %d values for %d rows", path, column.Name, n, len(frame.Index))
		case i > 0:
			frame.Columns = append(frame.Columns, column)
		}
	}
	return frame, nil
}

func readColumn(frame *hdf5.Object, name string) (dataset.Column, error) {
	o, err := frame.Get(name)
	switch {
	case err != nil:
		return dataset.Column{}, err
	case o.Has("codes"):
		categories, err := o.Get("categories")
		if err != nil {
			return dataset.Column{}, err
		}
		return readCategorical(o, "codes", categories)
	case o.Has("mask"):
		return readNullable(o)
	}
	reference, err := o.Attr("categories") // as anndata 0.7 wrote them
	if errors.Is(err, hdf5.ErrNotFound) {
		return readArray(o, "")
	}
	if err == nil {
		reference, err = reference.Follow()
	}
	if err != nil {
		return dataset.Column{}, err
	}
	return readCategorical(o, "", reference)
}

func readArray(parent *hdf5.Object, path string) (column dataset.Column, err error) {
	o, err := parent.Get(path)
	if err != nil {
		return column, err
	}
	if len(o.Shape()) > 1 {
		return column, fmt.Errorf("%s: %w", o.Path(), errOtherEncoding)
	}
	switch o.Class() {
	case hdf5.Integer, hdf5.Float:
		column.Numbers, err = hdf5.Read[float64](o, "")
		// Long ids, such as MERSCOPE's, lose digits as floats.
		if o.Class() == hdf5.Float || !slices.ContainsFunc(column.Numbers, func(v float64) bool { return math.Abs(v) >= 1<<53 }) {
			return column, err
		}
		column.Numbers = nil
	case hdf5.String, hdf5.Bool, hdf5.Enum:
	default:
		return column, fmt.Errorf("%s: %w", o.Path(), errOtherEncoding)
	}
	column.Text, err = hdf5.Strings(o, "")
	for i := 0; o.Class() == hdf5.Bool && i < len(column.Text); i++ {
		column.Text[i] = boolText[column.Text[i] == "TRUE"]
	}
	return column, err
}

var boolText = map[bool]string{false: "False", true: "True"}

func readCategorical(parent *hdf5.Object, codesPath string, dictionary *hdf5.Object) (dataset.Column, error) {
	valuesPath := ""
	if dictionary.IsGroup() { // nullable, though a category is never missing
		valuesPath = "values"
	}
	categories, namesErr := readArray(dictionary, valuesPath)
	codes, codesErr := hdf5.Read[int32](parent, codesPath)
	if err := cmp.Or(namesErr, codesErr); err != nil {
		return dataset.Column{}, err
	}
	names, text := categories.Strings(), make([]string, len(codes))
	for i, code := range codes {
		if int(code) >= len(names) {
			return dataset.Column{}, fmt.Errorf("%s has the code %d, but %d categories", parent.Path(), code, len(names))
		}
		if code >= 0 {
			text[i] = names[code]
		}
	}
	return dataset.Column{Text: text}, nil
}

func readNullable(o *hdf5.Object) (dataset.Column, error) {
	column, valuesErr := readArray(o, "values")
	mask, maskErr := hdf5.Read[uint8](o, "mask")
	if err := cmp.Or(valuesErr, maskErr); err != nil {
		return column, err
	}
	if len(mask) != len(column.Text)+len(column.Numbers) {
		return column, fmt.Errorf("%s has a mask and values of different lengths", o.Path())
	}
	for i, missing := range mask {
		switch {
		case missing == 0:
		case column.Numbers != nil:
			column.Numbers[i] = math.NaN()
		default:
			column.Text[i] = ""
		}
	}
	return column, nil
}
