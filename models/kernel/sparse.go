package kernel

import (
	"microtome/dataset"
	"microtome/parallel"
)

// zeros is the start of a sparse product that has none.
var zeros [256]float32

// SparseMul sets c = s·b.
func SparseMul(c dataset.Dense, s *dataset.Sparse, b dataset.Dense) {
	requireShape(c.Rows == s.Rows)
	parallel.For(s.Rows, BlockRows, func(lo, hi int) {
		SparseMulRows(c.RowRange(lo, hi), s, lo, b, dataset.Dense{})
	})
}

// SparseMulRows sets c = start + s·b for the c.Rows rows of s from top on, on
// the caller's goroutine. start is as for Panels. The indices of s are trusted.
func SparseMulRows(c dataset.Dense, s *dataset.Sparse, top int, b, start dataset.Dense) {
	requireShape(c.Cols == b.Cols && s.Cols == b.Rows)
	requireShape(start.Rows == 0 || start.Rows == c.Rows && start.Cols == c.Cols)
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	width := roundUp(evenShare(c.Cols, active.sparseWidth), active.lanes)
	for left := 0; left < c.Cols; left += width {
		initial := zeros[:]
		if start.Rows > 0 {
			initial = start.Data[left:]
		}
		active.sparseRows(c.Data[left:], c.Stride, initial, start.Stride,
			s.Start[top:top+c.Rows+1], s.Index, s.Value, b.Data[min(left, len(b.Data)):], b.Stride, min(width, c.Cols-left))
	}
}
