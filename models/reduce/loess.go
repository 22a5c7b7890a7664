package reduce

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/mat"

	"microtome/parallel"
)

// loessKnots is how many places are fitted by rank, and as many again by value.
const loessKnots = 100

// loess returns the local quadratic regression of y on x, with tricube weights
// over a share span of the points (Cleveland and Devlin 1988). As in R, it is
// fitted at some knots and interpolated between them.
func loess(x, y []float64, span float64) []float64 {
	if len(x) == 0 {
		return nil
	}
	sorted := slices.Sorted(slices.Values(x))
	last := len(x) - 1
	var knots []float64
	for k := range loessKnots {
		knots = append(knots, sorted[k*last/(loessKnots-1)], sorted[0]+(sorted[last]-sorted[0])*float64(k)/loessKnots)
	}
	slices.Sort(knots)
	knots = slices.Compact(knots)

	// In a small panel, a window must still hold more points than a parabola can pass through.
	window, values := min(len(x), max(int(span*float64(len(x))), 20)), make([]float64, len(knots))
	parallel.For(len(knots), 8, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			at := knots[k]
			left := sort.Search(len(x)-window, func(i int) bool { return at-sorted[i] <= sorted[i+window]-at })
			values[k] = localFit(x, y, at, max(at-sorted[left], sorted[left+window-1]-at))
		}
	})
	if len(knots) == 1 {
		return slices.Repeat(values, len(x))
	}
	var curve interp.PiecewiseLinear
	_ = curve.Fit(knots, values) // it always returns nil
	fitted := make([]float64, len(x))
	for i, at := range x {
		fitted[i] = curve.Predict(at)
	}
	return fitted
}

// localFit returns the value at its centre of the weighted parabola through the points within radius.
func localFit(x, y []float64, centre, radius float64) float64 {
	radius = radius*1.0001 + 1e-9 // tied points on the rim may be all that there are
	var powers [5]float64
	var moments [3]float64
	for i := range x {
		if d := (x[i] - centre) / radius; math.Abs(d) < 1 {
			w := 1 - math.Abs(d*d*d)
			w = w * w * w
			moments = [3]float64{moments[0] + w*y[i], moments[1] + w*d*y[i], moments[2] + w*d*d*y[i]}
			for p := range powers {
				powers[p], w = powers[p]+w, w*d
			}
		}
	}
	// The ridge leaves a mean or a line where there are too few distinct points for a parabola.
	ridge := 1e-9 * powers[0]
	normal := mat.NewDense(3, 3, []float64{
		powers[0], powers[1], powers[2],
		powers[1], powers[2] + ridge, powers[3],
		powers[2], powers[3], powers[4] + ridge,
	})
	var fit mat.VecDense
	if fit.SolveVec(normal, mat.NewVecDense(3, moments[:])) != nil {
		return moments[0] / powers[0]
	}
	return fit.AtVec(0)
}
