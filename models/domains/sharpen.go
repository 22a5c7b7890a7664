package domains

import (
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/kernel"
	"microtome/parallel"
)

var (
	// cohesion is the log-odds by which a spot favours the domain of all its neighbours over that of none.
	Cohesion float32 = 10
	Sweeps           = 4
)

// sharpen moves the borders, which smoothing has blurred, to where the spots'
// own profiles put them: a few mean-field sweeps of a Potts model.
func sharpen(profile dataset.Dense, g *dataset.Sparse, labels []int) []int {
	transform, means := groupsOf(profile, labels).whitening()
	k := means.Rows
	weights, evidence := dataset.NewDense(k, profile.Cols), dataset.NewDense(profile.Rows, k)
	kernel.Mul(weights, means, transform)
	kernel.MulTB(evidence, profile, weights)
	offsets := make([]float32, k)
	for c := range offsets {
		offsets[c] = -kernel.Dot(means.Row(c), means.Row(c)) / 2
	}

	belief, around, mean := dataset.NewDense(profile.Rows, k), dataset.NewDense(profile.Rows, k), graph.Mean(graph.WithLoops(g))
	for i, label := range labels {
		belief.Row(i)[label] = 1
	}
	sharpened := slices.Clone(labels)
	for range Sweeps {
		kernel.SparseMul(around, mean, belief)
		parallel.For(profile.Rows, 512, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				row := belief.Row(i)
				for c, share := range around.Row(i) {
					row[c] = evidence.Row(i)[c] + offsets[c] + Cohesion*share
					if share < 0.05 { // borders move, but no island appears
						row[c] -= 1e6
					}
				}
				sharpened[i] = softmax(row)
			}
		})
	}
	return sharpened
}

// softmax turns scores into probabilities, and returns the place of the highest.
func softmax(row []float32) int {
	top := slices.Max(row)
	best := slices.Index(row, top)
	for c := range row {
		row[c] -= top
	}
	kernel.Exp(row, row)
	var total float32
	for _, value := range row {
		total += value
	}
	kernel.Scale(row, 1/total, row)
	return best
}
