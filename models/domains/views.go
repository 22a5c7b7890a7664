package domains

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/parallel"
)

// tailLimit bounds a smoothed column, in robust standard deviations.
var TailLimit = 3.0
var Widths = []int{12, 18, 26}
var Scales = []int{0, 1}

// view is one way of smoothing and truncating the profile. Members see
// different ones, so that their consensus hangs on neither choice.
type view = dataset.Dense

func newViews(profile dataset.Dense, near, far *dataset.Sparse) []view {
	var views []view
	for _, scale := range Scales {
		var smoothed dataset.Dense
		switch scale {
		case 0:
			smoothed = graph.Average(far, profile)
		case 1:
			smoothed = graph.Average(near, graph.Average(near, profile))
		case 2:
			smoothed = graph.Average(near, profile)
		case 3:
			smoothed = graph.Average(near, graph.Average(far, profile))
		}
		limitTails(smoothed)
		for _, width := range Widths {
			views = append(views, smoothed.ColRange(0, min(width, profile.Cols)).Clone())
		}
	}
	return views
}

// limitTails squeezes each column about its median, so that a hot spot or a
// steep gradient cannot use up the components.
func limitTails(x dataset.Dense) {
	const normalMAD = 0.6745
	parallel.For(x.Cols, 1, func(j, _ int) {
		column := make([]float64, x.Rows)
		for i := range column {
			column[i] = float64(x.Row(i)[j])
		}
		centre := median(column)
		for i := range column {
			column[i] = math.Abs(column[i] - centre)
		}
		limit := TailLimit * median(column) / normalMAD
		if limit == 0 {
			return
		}
		for i := range x.Rows {
			x.Row(i)[j] = float32(limit * math.Tanh((float64(x.Row(i)[j])-centre)/limit))
		}
	})
}

// median sorts the values.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
