package cluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"microtome/dataset"
)

// Worth scores a partition so that those into different numbers of groups can be
// compared: each group after the first must halve the determinant of the scatter
// within groups (Wilks 1932; Marriott 1971), beyond what chance would do.
//
// It is in bits, and zero for one group. Smoothing makes any partition of a
// tissue look good, so the rows of x should not be smoothed.
func Worth(x dataset.Dense, labels []int) float64 {
	// With more columns, a few rows can be told apart in any way at all.
	x = x.ColRange(0, min(x.Cols, max(1, x.Rows/5)))
	total, within := scatter(x, make([]int, x.Rows)), scatter(x, labels)
	// Directions in which nothing varies then count for nothing.
	floor := 1e-6*mat.Trace(total)/float64(x.Cols) + math.SmallestNonzeroFloat32
	for j := range x.Cols {
		total.SetSym(j, j, total.At(j, j)+floor)
		within.SetSym(j, j, within.At(j, j)+floor)
	}
	before, _ := mat.LogDet(total)
	after, _ := mat.LogDet(within)
	added, chance := float64(slices.Max(labels)), float64(x.Cols)/float64(x.Rows)
	return (before-after-added*chance)/math.Ln2 - added
}

// scatter sums the products of the rows' deviations from the means of their groups.
func scatter(x dataset.Dense, labels []int) *mat.SymDense {
	groups := slices.Max(labels) + 1
	deviations, means, sizes := mat.NewDense(x.Rows, x.Cols, nil), mat.NewDense(groups, x.Cols, nil), make([]float64, groups)
	for i, label := range labels {
		for j, value := range x.Row(i) {
			deviations.Set(i, j, float64(value))
		}
		floats.Add(means.RawRowView(label), deviations.RawRowView(i))
		sizes[label]++
	}
	for i, label := range labels {
		floats.AddScaled(deviations.RawRowView(i), -1/sizes[label], means.RawRowView(label))
	}
	var sums mat.SymDense
	sums.SymOuterK(1, deviations.T())
	return &sums
}
