package nn

import (
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// wideColumns is the part of a wide layer that one thread packs and multiplies at a time.
const wideColumns = 192

// WideLinear returns x·W + b for a batch of few rows and a large layer, which
// nothing else may use in the same step. Threads share out the weights, not the rows.
func (t *Tape) WideLinear(x *Tensor, l Layer) *Tensor {
	rows := x.Value.Rows
	y := t.record(rows, l.outputs(), func(y *Tensor) {
		if t.learns(x) {
			// As the left factor, the weights need no packing.
			flipped := t.arena.get(l.inputs(), rows)
			kernel.MulTB(flipped, l.weights(), y.gradient)
			kernel.AddTransposed(t.sinkOf(x).zeroed(), flipped)
			t.arena.put(&flipped)
		}
		input, gradient := dataset.Beside(x.Value, kernel.Repeat([]float32{1}, rows)), &l.keptPanels
		gradient.HalfZero = x.halfZero
		gradient.Pack(y.gradient)
		l.lateGradient = func(block dataset.Dense, top int) {
			gradient.MulTA(block, input.ColRange(top, top+block.Rows), dataset.Dense{})
		}
	}, x, l.Tensor)
	parallel.For(l.outputs(), wideColumns, func(lo, hi int) {
		withScratch(func(scratch *kernel.Part) {
			scratch.Panels.HalfZero = x.halfZero
			scratch.Panels.Pack(l.weights().ColRange(lo, hi))
			scratch.Panels.Mul(y.Value.ColRange(lo, hi), x.Value, kernel.Repeat(l.bias()[lo:hi], rows))
		})
	})
	return y
}

// SparseLinear returns x·W + b for a constant x. Nothing else may use the layer in the same step.
func (t *Tape) SparseLinear(x *dataset.Sparse, l Layer) *Tensor {
	y := t.record(x.Rows, l.outputs(), func(y *Tensor) {
		input, gradient := x.Transpose(), y.gradient.Clone()
		for i := range x.Rows {
			input.Append(int32(i), 1)
		}
		input.EndRow()
		l.lateGradient = func(block dataset.Dense, top int) { kernel.SparseMulRows(block, input, top, gradient, dataset.Dense{}) }
	}, l.Tensor)
	parallel.For(x.Rows, kernel.BlockRows/3, func(lo, hi int) {
		kernel.SparseMulRows(y.Value.RowRange(lo, hi), x, lo, l.weights(), l.biasRows(hi-lo))
	})
	return y
}

// Table returns the layer's output for each one-hot input in turn.
func (t *Tape) Table(l Layer) *Tensor {
	identity := &dataset.Sparse{Rows: l.inputs(), Cols: l.inputs(), Start: []int{0}, Value: slices.Repeat([]float32{1}, l.inputs())}
	for i := range l.inputs() {
		identity.Start, identity.Index = append(identity.Start, i+1), append(identity.Index, int32(i))
	}
	return t.SparseLinear(identity, l)
}
