package joint

import (
	"slices"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/models/reduce"
	"microtome/parallel"
)

const (
	// Spots are grouped into states by this many principal components.
	stateFeatures = 20
	mostStates    = 24
	// A state needs this many spots from each section, on average.
	spotsPerState = 40
	// A section's shift within a state is drawn towards its overall shift as if by this many spots.
	prior  = 30.0
	rounds = 4
	// The states are found on a sample, with no fewer than leastSampled spots of a section.
	sampledSpots, leastSampled = 4000, 400
)

// Correct removes the differences between sections from their features.
// sections gives each row's section.
//
// Centring each section would take a difference in composition for a technical
// one. So, as in Harmony (Korsunsky et al. 2019), spots are grouped into states,
// and each section is moved to the others within each state. Unlike Harmony,
// nothing pushes states to mix: one that few sections have stays apart.
func Correct(x dataset.Dense, sections []int) (dataset.Dense, error) {
	count := slices.Max(sections) + 1
	pca, err := reduce.DensePCA(x, reduce.Options{Components: stateFeatures})
	if err != nil {
		return dataset.Dense{}, err
	}
	leading := pca.Scores
	few, from := sampleOf(leading, sections, count)
	states := min(mostStates, max(1, few.Rows/(count*spotsPerState)))
	state := make([]int, few.Rows)
	// Only the overall shifts decide the states, so a state cannot drift into another.
	for range rounds {
		shifts, _ := newTally(few, from, state).fit()
		if state, err = cluster.KMeans(less(few, shifts, from), states, 1); err != nil {
			return dataset.Dense{}, err
		}
	}
	shifts, _ := newTally(few, from, state).fit()
	centres := newTally(less(few, shifts, from), make([]int, few.Rows), state).means
	state = nearestCentres(less(leading, shifts, sections), centres)

	all := newTally(x, sections, state)
	shifts, left := all.fit()
	for part, size := range all.sizes {
		kernel.Combine(left.Row(part), size/(size+prior), left.Row(part), 1, shifts.Row(part/all.states))
	}
	for i := range state {
		state[i] = all.part(sections[i], state[i])
	}
	return less(x, left, state), nil
}

// sampleOf draws equally from every section, so that a large one does not decide the states.
func sampleOf(x dataset.Dense, sections []int, count int) (dataset.Dense, []int) {
	quota, taken := max(sampledSpots/count, leastSampled), make([]int, count)
	rows := slices.DeleteFunc(random.Stream(1).Rand().Perm(x.Rows), func(i int) bool {
		taken[sections[i]]++
		return taken[sections[i]] > quota
	})
	return x.SelectRows(rows), dataset.Pick(sections, rows)
}

// less returns each row of x less its own row of shifts.
func less(x, shifts dataset.Dense, own []int) dataset.Dense {
	shifted := dataset.NewDense(x.Rows, x.Cols)
	for i, k := range own {
		kernel.Combine(shifted.Row(i), 1, x.Row(i), -1, shifts.Row(k))
	}
	return shifted
}

func nearestCentres(x, centres dataset.Dense) []int {
	nearest, all := make([]int, x.Rows), make([]int32, centres.Rows)
	for k := range all {
		all[k] = int32(k)
	}
	parallel.For(x.Rows, 1024, func(lo, hi int) {
		distances := make([]float32, centres.Rows)
		for i := lo; i < hi; i++ {
			kernel.SquaredDistances(distances, x.Row(i), centres, all)
			nearest[i] = slices.Index(distances, slices.Min(distances))
		}
	})
	return nearest
}

// tally holds the size and the mean of each section's part of each state.
type tally struct {
	sections, states int
	sizes            []float32
	means            dataset.Dense
}

func newTally(x dataset.Dense, section, state []int) tally {
	t := tally{sections: slices.Max(section) + 1, states: slices.Max(state) + 1}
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
