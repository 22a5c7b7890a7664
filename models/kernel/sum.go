package kernel

import (
	"slices"
	"sync"

	"microtome/dataset"
	"microtome/parallel"
)

const (
	// sumRows is the most rows that one call of SumOverRows's body gets.
	sumRows = 20 * tileRows
	// maxParts bounds both the threads that a sum can use and its memory.
	maxParts = 16
)

// Part is one thread's share of a sum over rows.
type Part struct {
	// Panels is scratch space.
	Panels  Panels
	scratch []float32
	sum     []float32
	taken   int
	first   bool
}

// Scratch returns a matrix with arbitrary contents, which the next call reuses.
func (p *Part) Scratch(rows, cols int) dataset.Dense {
	p.scratch = slices.Grow(p.scratch[:0], rows*cols)
	return dataset.DenseOf(rows, cols, p.scratch)
}

// Next takes the next rows·cols values of the partial sum, as the result of a
// product, and returns them with the start that the product needs.
func (p *Part) Next(rows, cols int) (result, start dataset.Dense) {
	result = dataset.DenseOf(rows, cols, p.sum[p.taken:])
	p.taken += rows * cols
	if p.first {
		return result, dataset.Dense{}
	}
	return result, result
}

// AddProductTA takes the next values of the partial sum and adds aᵀ·b to them.
// halfZero describes a, as for Panels.
func (p *Part) AddProductTA(a, b dataset.Dense, halfZero bool) {
	result, start := p.Next(a.Cols, b.Cols)
	p.Panels.HalfZero = halfZero
	p.Panels.Pack(b)
	p.Panels.MulTA(result, a, start)
}

var rowOfOnes = dataset.SparseOf(Repeat(slices.Repeat([]float32{1}, sumRows), 1))

// AddColumnSums takes the next values of the partial sum and adds every row of a block to them.
func (p *Part) AddColumnSums(m dataset.Dense) {
	result, start := p.Next(1, m.Cols)
	ones := dataset.Sparse{Rows: 1, Cols: m.Rows, Start: []int{0, m.Rows}, Index: rowOfOnes.Index, Value: rowOfOnes.Value}
	SparseMulRows(result, &ones, 0, m, start)
}

var (
	spareParts = sync.Pool{New: func() any { return new(Part) }}
	spareSums  = sync.Pool{New: func() any { return new([]float32) }}
)

// SumOverRows adds to total the terms that body computes, in parallel, for
// blocks of rows. Every call of body fills the whole of total's length through
// Part.Next. The blocks and the order of additions depend on rows alone.
func SumOverRows(total []float32, rows int, body func(part *Part, lo, hi int)) {
	if rows == 0 {
		return
	}
	blocks := (rows + sumRows - 1) / sumRows
	parts := min(roundUp(blocks, 2), maxParts, rows)
	blocks = roundUp(blocks, parts)

	buffer := spareSums.Get().(*[]float32)
	defer spareSums.Put(buffer)
	stride := roundUp(len(total), columnUnit)
	*buffer = slices.Grow((*buffer)[:0], parts*stride)[:parts*stride]
	sums := dataset.Dense{Rows: parts, Cols: len(total), Stride: stride, Data: *buffer}

	parallel.For(blocks, blocks/parts, func(first, end int) {
		part := spareParts.Get().(*Part)
		defer spareParts.Put(part)
		part.sum, part.Panels.HalfZero = sums.Row(first*parts/blocks), false
		for block := first; block < end; block++ {
			part.taken, part.first = 0, block == first
			body(part, block*rows/blocks, (block+1)*rows/blocks)
			requireShape(part.taken == len(total))
		}
	})
	AddRows(total, sums)
}

// AddRows adds every row of m to total, from the top down.
func AddRows(total []float32, m dataset.Dense) {
	parallel.For(len(total), 4096, func(lo, hi int) {
		for i := range m.Rows {
			Axpy(total[lo:hi], 1, m.Row(i)[lo:hi])
		}
	})
}
