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
	y.halfZero, y.gradientHalfZero = kind == Rectified, kind == Rectified

	weights := t.pack(l.weights(), x.halfZero)
	parallel.For(x.Value.Rows, blockRows(l), func(lo, hi int) {
		weights.Mul(y.Value.RowRange(lo, hi), x.Value.RowRange(lo, hi), l.biasRows(hi-lo))
		act.forward(y, lo, hi)
	})
	return y
}

// blockRows makes a block of a small layer worth the handing out.
func blockRows(l Layer) int {
	return kernel.BlockRows * max(1, 20_000/len(l.Value.Data))
}

// backThroughLayer adds to the gradients of l and x in one pass over the rows.
// product returns a block of the gradient at x·W; after it, the same rows of
// y's gradient must be those at the bias.
func (t *Tape) backThroughLayer(x *Tensor, l Layer, y *Tensor, product func(part *kernel.Part, lo, hi int) dataset.Dense) {
	var input sink
	if t.learns(x) {
		input = t.sinkOf(x)
		t.transposed.HalfZero = y.gradientHalfZero
		t.transposed.PackT(l.weights())
	}
	// The kernels are fastest on wide results, so a narrowing layer gets ∂Wᵀ.
	flipped := l.inputs() > l.outputs()
	var sums dataset.Dense
	if t.learns(l.Tensor) {
		sums = t.arena.zeros(l.Value.Rows, l.Value.Cols)
	}
	kernel.SumOverRows(sums.Data, x.Value.Rows, func(part *kernel.Part, lo, hi int) {
		gradient := product(part, lo, hi)
		if t.learns(x) {
			input.addProduct(lo, gradient, &t.transposed)
		}
		if !t.learns(l.Tensor) {
			return
		}
		if flipped {
			part.AddProductTA(gradient, x.Value.RowRange(lo, hi), y.gradientHalfZero)
		} else {
			part.AddProductTA(x.Value.RowRange(lo, hi), gradient, x.halfZero)
		}
		part.AddColumnSums(y.gradient.RowRange(lo, hi))
	})
	switch {
	case !t.learns(l.Tensor):
	case flipped:
		kernel.AddTransposed(l.gradient.RowRange(0, l.inputs()), dataset.DenseOf(l.outputs(), l.inputs(), sums.Data))
		kernel.Axpy(l.gradient.Row(l.inputs()), 1, sums.Row(l.inputs()))
		t.arena.put(&sums)
	default:
		t.handOver(l.Tensor, &sums)
	}
}

// Rectify applies the Rectified activation alone, so that one product can
// serve several dropout masks.
func (t *Tape) Rectify(x *Tensor) *Tensor {
	act := t.activation(Rectified)
	y := t.record(x.Value.Rows, x.Value.Cols, func(y *Tensor) {
		parallel.For(x.Value.Rows, kernel.BlockRows, func(lo, hi int) { act.backward(y, lo, hi) })
		t.handOver(x, &y.gradient)
		x.gradientHalfZero = true
	}, x)
	y.halfZero = true
	parallel.For(len(x.Value.Data), 1<<14, func(lo, hi int) { act.Apply(y.Value.Data[lo:hi], x.Value.Data[lo:hi], lo) })
	return y
}
