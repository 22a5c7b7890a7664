package domains

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

// groups are the statistics of a partition under one shared covariance.
type groups struct {
	sizes []float64
	means [][]float64
	// scatter is the sum of squares and products within groups, by rows.
	scatter []float64
}

func groupsOf(x dataset.Dense, labels []int) groups {
	k, d := slices.Max(labels)+1, x.Cols
	g := groups{sizes: make([]float64, k), means: make([][]float64, k), scatter: make([]float64, d*d)}
	for label := range k {
		g.means[label] = make([]float64, d)
	}
	for i, label := range labels {
		g.sizes[label]++
		for j, value := range x.Row(i) {
			g.means[label][j] += float64(value)
		}
	}
	for label, size := range g.sizes {
		floats.Scale(1/max(size, 1), g.means[label])
	}
	residuals, gram := dataset.NewDense(x.Rows, d), dataset.NewDense(d, d)
	for i, label := range labels {
		for j, value := range x.Row(i) {
			residuals.Row(i)[j] = value - float32(g.means[label][j])
		}
	}
	kernel.Gram(gram, residuals)
	for at, value := range gram.Data {
		g.scatter[at] = float64(value)
	}
	return g
}

func (g groups) clone() groups {
	c := groups{slices.Clone(g.sizes), make([][]float64, len(g.means)), slices.Clone(g.scatter)}
	for label, mean := range g.means {
		c.means[label] = slices.Clone(mean)
	}
	return c
}

// whitening returns the map to where distances are Mahalanobis's, and the means there.
func (g groups) whitening() (transform, means dataset.Dense) {
	d := len(g.means[0])
	values, vectors := reduce.Eigen(g.scatter, d)
	transform, means = dataset.NewDense(d, d), dataset.NewDense(len(g.means), d)
	for axis, value := range values {
		variance := max(value, 1e-6*values[0], 1e-20) / floats.Sum(g.sizes)
		vector := vectors[axis*d:][:d]
		floats.Scale(1/math.Sqrt(variance), vector)
		for j, weight := range vector {
			transform.Row(axis)[j] = float32(weight)
		}
		for label, mean := range g.means {
			means.Row(label)[axis] = float32(floats.Dot(vector, mean))
		}
	}
	return transform, means
}

// absorb empties one group into another.
func (g groups) absorb(into, from int) {
	gap := floats.SubTo(make([]float64, len(g.means[into])), g.means[from], g.means[into])
	share := g.sizes[from] / (g.sizes[into] + g.sizes[from])
	for j, value := range gap {
		floats.AddScaled(g.scatter[j*len(gap):][:len(gap)], g.sizes[into]*share*value, gap)
	}
	floats.AddScaled(g.means[into], share, gap)
	g.sizes[into], g.sizes[from] = g.sizes[into]+g.sizes[from], 0
}
