package cluster

import (
	"math"
	"testing"

	"microtome/dataset"
	"microtome/models/random"
)

func TestWorthOfAKnownPartition(t *testing.T) {
	// The scatter falls from 104 to 4, and chance is one column over four rows.
	got := Worth(dataset.DenseOf(4, 1, []float32{0, 2, 10, 12}), []int{0, 0, 1, 1})
	if want := math.Log2(26) - 0.25/math.Ln2 - 1; math.Abs(got-want) > 1e-4 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWorthPeaksAtTheTrueCount(t *testing.T) {
	const rows, groups = 600, 4
	x, rng := dataset.NewDense(rows, 9), random.Stream(1).Rand()
	for i := range rows {
		for j := range 8 { // the last column is constant
			x.Row(i)[j] = float32(rng.NormFloat64())
		}
		x.Row(i)[i*groups/rows] += 4
	}
	worth := func(group func(i int) int) float64 {
		labels := make([]int, rows)
		for i := range labels {
			labels[i] = group(i)
		}
		return Worth(x, labels)
	}
	right := worth(func(i int) int { return i * groups / rows })
	merged := worth(func(i int) int { return min(i*groups/rows, groups-2) })
	split := worth(func(i int) int { return i * 2 * groups / rows })
	if !(right > merged && right > split && merged > 0) {
		t.Errorf("the true partition is worth %v, a merged one %v, and a split one %v", right, merged, split)
	}
}
