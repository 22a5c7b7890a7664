package nn

import (
	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Signals is what a section's ligand-receptor signalling depends on.
type Signals struct {
	// Ligands and Receptors are spots by pairs, with values in [0, 1].
	Ligands, Receptors dataset.Dense
	// Senders lists, for each spot, at least one whose ligands reach it.
	Senders *dataset.Sparse
}

// NewSignalParameters returns stKeep's six scalars for each pair, laid out for kernel.Signal.
func (t *Tape) NewSignalParameters(pairs int) *Tensor {
	p, rng := t.NewParameter(kernel.SignalParameters, pairs), t.draw().Rand()
	for k := range pairs {
		for _, slope := range []int{kernel.LigandSlope, kernel.ReceptorSlope} {
			p.Value.Row(slope)[k], p.Value.Row(slope + 1)[k] = rng.Float32(), 0.01*rng.Float32()
		}
	}
	t.fillNormal(p.Value.RowRange(kernel.ReceptorAttention, kernel.SignalParameters).Data, 3)
	return p
}

// ConstrainSignal brings the parameters back to where a signal needs both its
// ligand and its receptor, and rises with each. Left free, a slope that starts
// small can change sign, which silences its pair or inverts it.
func ConstrainSignal(parameters *Tensor) {
	const leastSlope = 0.25
	for _, row := range []int{kernel.LigandSlope, kernel.ReceptorSlope} {
		slopes, offsets := parameters.Value.Row(row), parameters.Value.Row(row+1)
		for k := range slopes {
			slopes[k] = max(slopes[k], leastSlope)
			offsets[k] = min(max(offsets[k], -slopes[k]/4), 0)
		}
	}
}

// Signal returns the strength of each pair at each spot, as kernel.Signal defines it.
func (t *Tape) Signal(s Signals, parameters *Tensor) *Tensor {
	spots, pairs := s.Receptors.Rows, s.Receptors.Cols
	y := t.record(spots, pairs, func(y *Tensor) {
		kernel.SumOverRows(parameters.gradient.Data, spots, func(part *kernel.Part, lo, hi int) {
			sums, start := part.Next(kernel.SignalParameters, pairs)
			if start.Rows == 0 {
				clear(sums.Data)
			}
			for i := lo; i < hi; i++ {
				senders, _ := s.Senders.Row(i)
				kernel.SignalBackward(sums, y.gradient.Row(i), y.Value.Row(i), s.Receptors.Row(i), s.Ligands, senders, parameters.Value)
			}
		})
	}, parameters)
	parallel.For(spots, kernel.BlockRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			senders, _ := s.Senders.Row(i)
			kernel.Signal(y.Value.Row(i), s.Receptors.Row(i), s.Ligands, senders, parameters.Value)
		}
	})
	return y
}
