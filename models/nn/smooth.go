package nn

import (
	"slices"

	"microtome/models/kernel"
	"microtome/parallel"
)

// elementGrain is how many elements make a range of an elementwise loop.
const elementGrain = 1 << 14

// ELU applies the exponential linear unit, with alpha one.
func (t *Tape) ELU(x *Tensor) *Tensor { return t.elementwise(x, kernel.ELU, kernel.ELUBackward) }

// Tanh applies the hyperbolic tangent.
func (t *Tape) Tanh(x *Tensor) *Tensor { return t.elementwise(x, kernel.Tanh, kernel.TanhBackward) }

func (t *Tape) elementwise(x *Tensor, forward, backward func(y, x []float32)) *Tensor {
	y := t.record(x.Value.Rows, x.Value.Cols, func(y *Tensor) {
		parallel.For(len(y.Value.Data), elementGrain, func(lo, hi int) { backward(y.gradient.Data[lo:hi], y.Value.Data[lo:hi]) })
		t.handOver(x, &y.gradient)
	}, x)
	parallel.For(len(y.Value.Data), elementGrain, func(lo, hi int) { forward(y.Value.Data[lo:hi], x.Value.Data[lo:hi]) })
	return y
}

var ones = slices.Repeat([]float32{1}, elementGrain)

// Drop sets a share of x's elements to zero, and scales up the rest.
func (t *Tape) Drop(x *Tensor, share float64) *Tensor {
	if share == 0 {
		return x
	}
	dropout := kernel.Rectifier{Dropout: share, Key: uint32(t.draw())}
	masked := func(to, from []float32) {
		parallel.For(len(to), elementGrain, func(lo, hi int) {
			dropout.Apply(to[lo:hi], ones[:hi-lo], lo)
			kernel.Multiply(to[lo:hi], from[lo:hi])
		})
	}
	y := t.record(x.Value.Rows, x.Value.Cols, func(y *Tensor) {
		gradient := t.arena.get(x.Value.Rows, x.Value.Cols)
		masked(gradient.Data, y.gradient.Data)
		t.handOver(x, &gradient)
	}, x)
	masked(y.Value.Data, x.Value.Data)
	return y
}
