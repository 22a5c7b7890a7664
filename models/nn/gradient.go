package nn

import (
	"microtome/dataset"
	"microtome/models/kernel"
)

// sink is where one operation adds its share of a tensor's gradient.
type sink struct {
	gradient dataset.Dense
	// empty means that the share is the first, and overwrites arbitrary contents.
	empty bool
}

func (t *Tape) sinkOf(x *Tensor) sink {
	empty := x.gradient.Rows == 0
	if empty {
		x.gradient = t.arena.get(x.Value.Rows, x.Value.Cols)
	}
	return sink{x.gradient, empty}
}

// addProduct adds a·b to the rows from top on.
func (s sink) addProduct(top int, a dataset.Dense, b *kernel.Panels) {
	rows := s.gradient.RowRange(top, top+a.Rows)
	if s.empty {
		b.Mul(rows, a, dataset.Dense{})
	} else {
		b.Mul(rows, a, rows)
	}
}

// addScaled adds scale·m to the rows from top on.
func (s sink) addScaled(top int, scale float32, m dataset.Dense) {
	if rows := s.gradient.RowRange(top, top+m.Rows).Data; s.empty {
		kernel.Scale(rows, scale, m.Data)
	} else {
		kernel.Axpy(rows, scale, m.Data)
	}
}

// zeroed returns the gradient, ready for scattered additions.
func (s sink) zeroed() dataset.Dense {
	if s.empty {
		clear(s.gradient.Data)
	}
	return s.gradient
}

// handOver adds m, which came from the arena, to the gradient of x and takes it from the caller.
func (t *Tape) handOver(x *Tensor, m *dataset.Dense) {
	if x.gradient.Rows == 0 {
		x.gradient, *m = *m, dataset.Dense{}
		return
	}
	kernel.AddRows(x.gradient.Data, dataset.DenseOf(1, len(m.Data), m.Data))
	t.arena.put(m)
}
