package h5ad

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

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

	var outside, untidy atomic.Bool
	parallel.For(rows, 256, func(lo, hi int) {
		var scratch []uint64
		for i := lo; i < hi; i++ {
			index, values := m.Row(i)
			if !tidy(index, values) {
				scratch = sortRow(index, values, scratch[:0])
				if !tidy(index, values) {
					untidy.Store(true)
				}
			}
			if len(index) > 0 && (index[0] < 0 || int(index[len(index)-1]) >= cols) {
				outside.Store(true)
			}
		}
	})
	if outside.Load() {
		return nil, fmt.Errorf("%s/indices has a value outside 0 to %d", group.Path(), cols-1)
	}
	if untidy.Load() {
		compact(m)
	}
	return m, nil
}

// tidy reports whether a row ascends strictly and stores no zero.
func tidy(index []int32, values []float32) bool {
	last := int32(-1)
	for k, value := range values[:len(index)] {
		if index[k] <= last || value == 0 {
			return false
		}
		last = index[k]
	}
	return true
}

func sortRow(index []int32, values []float32, pairs []uint64) []uint64 {
	slices.Reverse(index) // 10x software writes descending order
	slices.Reverse(values)
	if slices.IsSorted(index) {
		return pairs
	}
	for k, col := range index {
		pairs = append(pairs, uint64(uint32(col))<<32|uint64(math.Float32bits(values[k])))
	}
	slices.Sort(pairs)
	for k, pair := range pairs {
		index[k], values[k] = int32(min(pair>>32, math.MaxInt32)), math.Float32frombits(uint32(pair))
	}
	return pairs
}

// compact sums the repeats in sorted rows, and drops zeros.
func compact(m *dataset.Sparse) {
	from, to := 0, 0
	for i := range m.Rows {
		for end := m.Start[i+1]; from < end; {
			col, sum := m.Index[from], float32(0)
			for ; from < end && m.Index[from] == col; from++ {
				sum += m.Value[from]
			}
			if sum != 0 {
				m.Index[to], m.Value[to] = col, sum
				to++
			}
		}
		m.Start[i+1] = to
	}
	m.Index, m.Value = m.Index[:to], m.Value[:to]
}
