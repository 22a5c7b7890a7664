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

	// outer is [W; b]·Wᵀ. Packed with its sign turned, it yields -∂H/s from X·Wᵀ - b·Wᵀ.
	transposed, inner, outer := &t.panels[0], &t.panels[1], t.arena.get(width+1, width)
	defer t.arena.put(&outer)
	transposed.PackT(l.weights())
	parallel.For(width+1, kernel.BlockRows, func(lo, hi int) {
		rows := outer.RowRange(lo, hi)
		transposed.Mul(rows, l.Value.RowRange(lo, hi), dataset.Dense{})
		kernel.Scale(rows.Data, -1, rows.Data)
	})
	inner.Pack(outer.RowRange(0, width))

	// The rows of moments hold Σ s·HᵀH, then Xᵀ·U and the column sums of U = Σ s·H.
	moments := t.arena.get(width+x.Cols+1, width)
	defer t.arena.put(&moments)
	clear(moments.Data)
	kernel.SumOverRows(moments.Data, x.Rows, func(part *kernel.Part, lo, hi int) {
		n := hi - lo
		scratch := part.Scratch(2*n, width)
		shared, own := scratch.RowRange(0, n), scratch.RowRange(n, 2*n)
		transposed.Mul(shared, x.RowRange(lo, hi), kernel.Repeat(outer.Row(width), n))
		for k, attempt := range attempts {
			inner.Mul(own, attempt.Hidden.Value.RowRange(lo, hi), shared)
			sinks[k].addScaled(lo, -scales[k], own)
		}

		gram, start := part.Next(width, width)
		for k, attempt := range attempts {
			h := attempt.Hidden.Value.RowRange(lo, hi)
			kernel.Scale(own.Data, scales[k], h.Data)
			sink{shared, k == 0}.addScaled(0, 1, own)
			part.Panels.Pack(own)
			part.Panels.MulTAUpper(gram, h, start)
			start = gram
		}
		part.Panels.Pack(shared)
		cross, start := part.Next(x.Cols, width)
		part.Panels.MulTA(cross, x.RowRange(lo, hi), start)
		sums, start := part.Next(1, width)
		kernel.ColumnSums(sums, shared, start)
	})
	t.finishReconstruction(target, l, moments, scaleSum)
}

// finishReconstruction turns the moments into the layer's gradient and the loss.
func (t *Tape) finishReconstruction(target Target, l Layer, moments dataset.Dense, scaleSum float32) {
	width, outputs := l.inputs(), l.outputs()
	gram, cross, sums := moments.RowRange(0, width), moments.RowRange(width, width+outputs), moments.Row(width+outputs)
	kernel.Mirror(gram)

	// With Ĥ = [H 1] and Ŵ = [W; b], the gradient is A·Ŵ - B for A = Σ s·ĤᵀĤ and
	// B = Σ s·Ĥᵀ·X, and twice the loss is Ŵ·(A·Ŵ - 2B) + Σ s·|X|².
	a, b, gradient := t.arena.get(width+1, width+1), t.arena.get(width+1, outputs), t.arena.get(width+1, outputs)
	defer t.arena.put(&a)
	defer t.arena.put(&b)
	parallel.For(width, kernel.BlockRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(a.Row(i), gram.Row(i))
			a.Row(i)[width] = sums[i]
			for j, row := 0, b.Row(i); j < outputs; j++ {
				row[j] = cross.Data[j*width+i]
			}
		}
	})
	copy(a.Row(width), sums)
	a.Row(width)[width] = scaleSum * float32(target.x.Rows)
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
