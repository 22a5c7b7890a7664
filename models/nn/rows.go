package nn

import (
	"microtome/models/kernel"
	"microtome/parallel"
)

// Rows returns the listed rows of x, which must be ascending.
func (t *Tape) Rows(x *Tensor, rows []int) *Tensor {
	if len(rows) == x.Value.Rows {
		return x
	}
	y := t.record(len(rows), x.Value.Cols, func(y *Tensor) {
		gradient := t.sinkOf(x).zeroed()
		for k, i := range rows {
			kernel.Axpy(gradient.Row(i), 1, y.gradient.Row(k))
		}
	}, x)
	for k, i := range rows {
		copy(y.Value.Row(k), x.Value.Row(i))
	}
	return y
}

// Noise returns a fresh sample of standard normal values.
func (t *Tape) Noise(rows, cols int) *Tensor {
	y, stream := t.record(rows, cols, nil), t.draw()
	parallel.For(rows*cols, 1<<13, func(lo, hi int) {
		rng := stream.Sub(lo).Rand()
		for i := lo; i < hi; i++ {
			y.Value.Data[i] = float32(rng.NormFloat64())
		}
	})
	return y
}
