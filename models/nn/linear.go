package nn

import (
	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Linear returns x·W + b, activated block by block while it is cached.
func (t *Tape) Linear(x *Tensor, l Layer, kind Activation) *Tensor {
	act := t.activation(kind)
	y := t.record(x.Value.Rows, l.outputs(), func(y *Tensor) {
		t.backThroughLayer(x, l, y, func(_ *kernel.Part, lo, hi int) dataset.Dense { return act.backward(y, lo, hi) })
	}, x, l.Tensor)

	weights := &t.panels[0]
	weights.Pack(l.weights())
	parallel.For(x.Value.Rows, blockRows(l), func(lo, hi int) {
		weights.Mul(y.Value.RowRange(lo, hi), x.Value.RowRange(lo, hi), l.biasRows(hi-lo))
		act.forward(y, lo, hi)
	})
	return y
}

// blockRows makes a block of a small layer worth the handing out.
func blockRows(l Layer) int {
	return kernel.BlockRows * max(1, 8192/len(l.Value.Data))
}

// backThroughLayer adds to the gradients of l and x in one pass over the rows.
// product returns a block of the gradient at x·W; after it, the same rows of
// y's gradient must be those at the bias.
func (t *Tape) backThroughLayer(x *Tensor, l Layer, y *Tensor, product func(part *kernel.Part, lo, hi int) dataset.Dense) {
	var input sink
	transposed := &t.panels[0]
	if t.learns(x) {
		input = t.sinkOf(x)
		transposed.PackT(l.weights())
	}
	var total []float32
	if t.learns(l.Tensor) {
		total = l.gradient.Data
	}
	kernel.SumOverRows(total, x.Value.Rows, func(part *kernel.Part, lo, hi int) {
		gradient := product(part, lo, hi)
		if total != nil {
			part.Panels.Pack(gradient)
			weights, start := part.Next(l.inputs(), l.outputs())
			part.Panels.MulTA(weights, x.Value.RowRange(lo, hi), start)
			bias, start := part.Next(1, l.outputs())
			kernel.ColumnSums(bias, y.gradient.RowRange(lo, hi), start)
		}
		if t.learns(x) {
			input.addProduct(lo, gradient, transposed)
		}
	})
}

// Rectify applies the Rectified activation alone, so that one product can
// serve several dropout masks.
func (t *Tape) Rectify(x *Tensor) *Tensor {
	act := t.activation(Rectified)
	y := t.record(x.Value.Rows, x.Value.Cols, func(y *Tensor) {
		parallel.For(x.Value.Rows, kernel.BlockRows, func(lo, hi int) { act.backward(y, lo, hi) })
		t.handOver(x, &y.gradient)
	}, x)
	parallel.For(len(x.Value.Data), 1<<14, func(lo, hi int) { act.Apply(y.Value.Data[lo:hi], x.Value.Data[lo:hi], lo) })
	return y
}
