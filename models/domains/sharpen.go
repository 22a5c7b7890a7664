package domains

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/kernel"
	"microtome/parallel"
)

const (
	// cohesion is the log-odds by which a spot favours the domain of all its neighbours over that of none.
	cohesion = 10
	sweeps   = 4
	// A spot cannot join a domain that holds less of its neighbourhood, so borders move but no island appears.
	leastPresence = 0.05
)

// sharpen moves the borders, which smoothing has blurred, to where the spots'
// own profiles put them: a few mean-field sweeps of a Potts model.
func sharpen(profile dataset.Dense, g *dataset.Sparse, labels []int) []int {
	before := groupsOf(profile, labels)
	transform, means := before.whitening()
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
	for range sweeps {
		kernel.SparseMul(around, mean, belief)
		parallel.For(profile.Rows, 512, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				row, least := belief.Row(i), min(leastPresence, slices.Max(around.Row(i)))
				for c, share := range around.Row(i) {
					row[c] = evidence.Row(i)[c] + offsets[c] + cohesion*share
					if share < least {
						row[c] = -math.MaxFloat32
					}
				}
				sharpened[i] = softmax(row)
			}
		})
	}
	restoreEroded(sharpened, labels, before.sizes)
	return sharpened
}

// restoreEroded gives back its spots to a domain that has lost over half of them,
// as a thin one can to its neighbours' cohesion.
func restoreEroded(sharpened, labels []int, sizes []float64) {
	kept := make([]float64, len(sizes))
	for i, label := range labels {
		if sharpened[i] == label {
			kept[label]++
		}
	}
	for i, label := range labels {
		if kept[label] < sizes[label]/2 {
			sharpened[i] = label
		}
	}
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
