// Package umap lays out a neighbour graph in two or three dimensions (McInnes,
// Healy and Melville 2018), with scanpy's default settings.
package umap

import (
	"fmt"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/random"
	"microtome/models/reduce"
)

// Layout returns dims coordinates, 2 or 3, for each row of the embedding x.
// graph holds the connectivities of x, from package neighbors.
func Layout(x dataset.Dense, graph *dataset.Sparse, dims int, seed random.Stream) (dataset.Dense, error) {
	if dims != 2 && dims != 3 {
		return dataset.Dense{}, fmt.Errorf("a UMAP has 2 or 3 dimensions, not %d", dims)
	}
	points, err := start(x, dims, seed.Sub(0))
	if err != nil {
		return dataset.Dense{}, fmt.Errorf("starting the UMAP: %w", err)
	}
	epochs := 500
	if x.Rows > 10_000 {
		epochs = 200
	}
	layout := dataset.NewDense(x.Rows, dims)
	for i, p := range optimize(points, graph, epochs, seed.Sub(1)) {
		copy(layout.Row(i), p[:])
	}
	return layout, nil
}

// start spreads the leading principal components over 0 to 10. Unlike a spectral
// start, this keeps its meaning when the graph falls into pieces.
func start(x dataset.Dense, dims int, seed random.Stream) ([]point, error) {
	pca, err := reduce.DensePCA(x, reduce.Options{Components: dims})
	if err != nil {
		return nil, err
	}
	points, rng := make([]point, x.Rows), seed.Rand()
	for axis := range pca.Scores.Cols {
		for i, v := range unitRange(pca.Scores, axis) {
			points[i][axis] = 10 * v
		}
	}
	for i := range points {
		for axis := range dims { // no force could part points that coincide
			points[i][axis] += 0.01 * rng.Float32()
		}
	}
	return points, nil
}

// Colors maps the axes of a three-dimensional layout to red, green and blue, so
// that places which are alike get like colours.
func Colors(layout dataset.Dense) [][3]uint8 {
	colors := make([][3]uint8, layout.Rows)
	for channel := range 3 {
		for i, v := range unitRange(layout, channel) {
			colors[i][channel] = uint8(math.Round(255 * float64(v)))
		}
	}
	return colors
}

// unitRange returns a column scaled to lie between 0 and 1. The outer 0.5% at
// each end are clipped, so that a few far points cannot squeeze all the others.
func unitRange(m dataset.Dense, col int) []float32 {
	values := m.ColRange(col, col+1).Clone().Data
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	tail := len(sorted) / 200
	low, high := sorted[tail], sorted[len(sorted)-1-tail]
	for i, v := range values {
		values[i] = 0.5
		if high > low {
			values[i] = (min(max(v, low), high) - low) / (high - low)
		}
	}
	return values
}
