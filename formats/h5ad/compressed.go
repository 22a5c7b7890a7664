package h5ad

import (
	"cmp"
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/formats/hdf5"
	"microtome/parallel"
)

// ReadCompressed reads the arrays data, indices and indptr in a group, as anndata
// and 10x store them. Indices may be in any order, and repeated ones are summed.
func ReadCompressed(group *hdf5.Object, rows, cols int) (*dataset.Sparse, error) {
	m := &dataset.Sparse{Rows: rows, Cols: cols}
	var errs [3]error
	parallel.For(len(errs), 1, func(part, _ int) {
		switch part {
		case 0:
			m.Index, errs[part] = hdf5.Read[int32](group, "indices")
		case 1:
			m.Value, errs[part] = hdf5.Read[float32](group, "data")
		default:
			m.Start, errs[part] = hdf5.Read[int](group, "indptr")
		}
	})
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if len(m.Start) != rows+1 || m.Start[0] != 0 || !slices.IsSorted(m.Start) || m.Start[rows] > min(len(m.Index), len(m.Value)) {
		return nil, fmt.Errorf("%s/indptr does not fit the matrix's shape and values", group.Path())
	}
	m.Index, m.Value = m.Index[:m.Start[rows]], m.Value[:m.Start[rows]]

	if inside := m.Tidy(); !inside {
		return nil, fmt.Errorf("%s/indices has a value outside 0 to %d", group.Path(), cols-1)
	}
	return m, nil
}
