package joint

import (
	"slices"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/kernel"
	"microtome/parallel"
)

const (
	// Spots are grouped into states by this many leading features.
	stateFeatures = 20
	mostStates    = 24
	// A state needs this many spots from each section, on average.
	spotsPerState = 40
	// A section's shift within a state is drawn towards its overall shift as if by this many spots.
	prior  = 30.0
	rounds = 4
)

// Correct removes the differences between sections from principal components.
// sections gives each row's section.
//
// Centring each section would take a difference in composition for a technical
// one. So, as in Harmony (Korsunsky et al. 2019), spots are grouped into states,
// and each section is moved to the others within each state. Unlike Harmony,
// nothing pushes states to mix: one that few sections have stays apart.
func Correct(x dataset.Dense, sections []int) (dataset.Dense, error) {
	count := slices.Max(sections) + 1
	states := min(mostStates, max(1, x.Rows/(count*spotsPerState)))
	leading := x.ColRange(0, min(stateFeatures, x.Cols))
	state := make([]int, x.Rows)
	for range rounds {
		// Only the overall shifts decide the states, so a state cannot drift into another.
		shifted := newTally(leading, sections, state).apply(leading, false)
		var err error
		if state, err = cluster.KMeans(shifted, states, 1); err != nil {
			return dataset.Dense{}, err
		}
	}
	return newTally(x, sections, state).apply(x, true), nil
}

// tally holds the size and the mean of each section's part of each state.
type tally struct {
	section, state   []int
	sections, states int
	sizes            []float32
	means            dataset.Dense
}

func newTally(x dataset.Dense, section, state []int) tally {
	t := tally{section: section, state: state, sections: slices.Max(section) + 1, states: slices.Max(state) + 1}
	t.sizes, t.means = make([]float32, t.sections*t.states), dataset.NewDense(t.sections*t.states, x.Cols)
	for i := range x.Rows {
		part := t.part(section[i], state[i])
		t.sizes[part]++
		kernel.Combine(t.means.Row(part), 1-1/t.sizes[part], t.means.Row(part), 1/t.sizes[part], x.Row(i))
	}
	return t
}

func (t tally) part(section, state int) int { return section*t.states + state }

// fit models each part's mean as its state's centre plus its section's shift, by
// least squares, and returns the shifts and what is left of each part.
func (t tally) fit() (shifts, left dataset.Dense) {
	const sweeps = 30
	shifts, left = dataset.NewDense(t.sections, t.means.Cols), t.means.Clone()
	mean := make([]float32, left.Cols)
	// centre takes the weighted mean out of count parts.
	centre := func(first, stride, count int) {
		total := float32(0)
		clear(mean)
		for part := first; part < first+stride*count; part += stride {
			total += t.sizes[part]
			kernel.Axpy(mean, t.sizes[part], left.Row(part))
		}
		kernel.Scale(mean, 1/max(total, 1), mean)
		for part := first; part < first+stride*count; part += stride {
			kernel.Axpy(left.Row(part), -1, mean)
		}
	}
	for range sweeps {
		for state := range t.states {
			centre(state, t.states, t.sections)
		}
		for section := range t.sections {
			centre(t.part(section, 0), 1, t.states)
			kernel.Axpy(shifts.Row(section), 1, mean)
		}
	}
	return shifts, left
}

// apply subtracts each section's shift from x, and if asked its own within each state.
func (t tally) apply(x dataset.Dense, withinStates bool) dataset.Dense {
	shifts, left := t.fit()
	corrected := dataset.NewDense(x.Rows, x.Cols)
	parallel.For(x.Rows, 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			kernel.Combine(corrected.Row(i), 1, x.Row(i), -1, shifts.Row(t.section[i]))
			if part := t.part(t.section[i], t.state[i]); withinStates {
				kernel.Axpy(corrected.Row(i), -t.sizes[part]/(t.sizes[part]+prior), left.Row(part))
			}
		}
	})
	return corrected
}
