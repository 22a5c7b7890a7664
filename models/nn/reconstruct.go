package nn

import (
	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Target is a matrix to reconstruct.
type Target struct {
	x          dataset.Dense
	columnSums []float32
	sumSquares float64
}

// NewTarget prepares x, which must not change afterwards.
func NewTarget(x dataset.Dense) Target {
	target := Target{x: x, columnSums: make([]float32, x.Cols)}
	sums := make([]float64, x.Cols)
	for i := range x.Rows {
		for j, value := range x.Row(i) {
			sums[j] += float64(value)
			target.sumSquares += float64(value) * float64(value)
		}
	}
	for j, sum := range sums {
		target.columnSums[j] = float32(sum)
	}
	return target
}

// Attempt is one input of an output layer, with the weight of its error.
type Attempt struct {
	Hidden *Tensor
	Weight float64
}

// Reconstruct adds, for each attempt H, its weight times the mean squared
// error between H·W + b and the target X.
//
// The outputs are never formed. With s = 2·weight/size and R = H·W + b - X,
//
//	∂H = s·R·Wᵀ   = s·(H·(W·Wᵀ) + (b - X)·Wᵀ)
//	∂W = Σ s·Hᵀ·R = (Σ s·HᵀH)·W + (Σ s·H)ᵀ·(b - X)
//
// so the attempts share both products with X, and HᵀH costs half. For two
// attempts from 200 to 300 columns that saves a third of the work.
func (t *Tape) Reconstruct(target Target, l Layer, attempts ...Attempt) {
	x, width := target.x, l.inputs()
	scales, sinks := make([]float32, len(attempts)), make([]sink, len(attempts))
	var scaleSum float32
	for k, attempt := range attempts {
		scales[k], sinks[k] = float32(2*attempt.Weight/float64(x.Rows*x.Cols)), t.sinkOf(attempt.Hidden)
		scaleSum += scales[k]
	}

	// outer is -[W; b]·Wᵀ, so that (X·Wᵀ - b·Wᵀ) + H·outer is -∂H/s.
	outer := t.arena.get(width+1, width)
	defer t.arena.put(&outer)
	t.transposed.HalfZero = false
	t.transposed.PackT(l.weights())
	parallel.For(width+1, kernel.BlockRows, func(lo, hi int) {
		rows := outer.RowRange(lo, hi)
		t.transposed.Mul(rows, l.Value.RowRange(lo, hi), dataset.Dense{})
		kernel.Scale(rows.Data, -1, rows.Data)
	})
	halfZero := attempts[0].Hidden.halfZero
	inner := t.pack(outer.RowRange(0, width), halfZero)

	sums := t.arena.zeros(1, width*(width+x.Cols+1))
	defer t.arena.put(&sums)
	kernel.SumOverRows(sums.Data, x.Rows, func(part *kernel.Part, lo, hi int) {
		n := hi - lo
		scratch := part.Scratch(2*n, width)
		shared, own := scratch.RowRange(0, n), scratch.RowRange(n, 2*n)
		t.transposed.Mul(shared, x.RowRange(lo, hi), kernel.Repeat(outer.Row(width), n))
		for k, attempt := range attempts {
			inner.Mul(own, attempt.Hidden.Value.RowRange(lo, hi), shared)
			sinks[k].addScaled(lo, -scales[k], own)
		}

		// From here on shared holds Σ s·H.
		gram, start := part.Next(width, width)
		part.Panels.HalfZero = halfZero
		for k, attempt := range attempts {
			h := attempt.Hidden.Value.RowRange(lo, hi)
			kernel.Scale(own.Data, scales[k], h.Data)
			sink{shared, k == 0}.addScaled(0, 1, own)
			part.Panels.Pack(own)
			part.Panels.MulTAUpper(gram, h, start)
			start = gram
		}
		part.AddColumnSums(shared)
		part.AddProductTA(shared, x.RowRange(lo, hi), halfZero)
	})
	t.finishReconstruction(target, l, sums.Data, scaleSum)
}

// finishReconstruction turns Σ s·HᵀH, the column sums of Σ s·H, and (Σ s·H)ᵀ·X,
// which follow each other in sums, into the layer's gradient and the loss.
func (t *Tape) finishReconstruction(target Target, l Layer, sums []float32, scaleSum float32) {
	width, outputs := l.inputs(), l.outputs()

	// With Ĥ = [H 1] and Ŵ = [W; b], the gradient is A·Ŵ - B for A = Σ s·ĤᵀĤ and
	// B = Σ s·Ĥᵀ·X, and twice the loss is Ŵ·(A·Ŵ - 2B) + Σ s·|X|².
	a, b, gradient := t.arena.get(width+1, width+1), t.arena.get(width+1, outputs), t.arena.get(width+1, outputs)
	defer t.arena.put(&a)
	defer t.arena.put(&b)
	for i := range width {
		copy(a.Row(i), sums[i*width:][:width])
		a.Row(i)[width] = sums[width*width+i]
	}
	a.Row(width)[width] = scaleSum * float32(target.x.Rows)
	kernel.Mirror(a)
	copy(b.Data, sums[width*(width+1):])
	kernel.Scale(b.Row(width), scaleSum, target.columnSums)

	kernel.Mul(gradient, a, l.Value)
	kernel.Axpy(gradient.Data, -1, b.Data)
	twice := float64(scaleSum) * target.sumSquares
	for i := range gradient.Rows {
		twice += float64(kernel.Dot(l.Value.Row(i), gradient.Row(i))) - float64(kernel.Dot(l.Value.Row(i), b.Row(i)))
	}
	t.loss += twice / 2
	t.handOver(l.Tensor, &gradient)
}
