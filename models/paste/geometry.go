package paste

import (
	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// geometry is the quadratic part of the objective, Σ (DA − DB)²·T·T.
type geometry struct {
	bases    [2]basis
	points   [2][]complex128
	features [2]dataset.Dense
}

func newGeometry(bases [2]basis, a, b []complex128) geometry {
	return geometry{bases, [2][]complex128{a, b}, [2]dataset.Dense{bases[0].features(a), bases[1].features(b)}}
}

// summary is all that the quadratic part needs of a plan T, and is linear in T.
type summary struct {
	// core is FAᵀ·T·FB.
	core      []float64
	marginals [2]moments
}

// summarise takes matches in order of their first point.
func (g geometry) summarise(plan []Match) (s summary) {
	fa, fb := g.features[0], g.features[1]
	var rows []int
	t := dataset.NewSparse(fb.Rows)
	for k, m := range plan {
		s.marginals[0].add(g.points[0][m.First], m.Mass)
		s.marginals[1].add(g.points[1][m.Second], m.Mass)
		if t.Append(m.Second, float32(m.Mass)); k+1 == len(plan) || plan[k+1].First != m.First {
			rows = append(rows, int(m.First))
			t.EndRow()
		}
	}
	moved, core := dataset.NewDense(t.Rows, fb.Cols), dataset.NewDense(fa.Cols, fb.Cols)
	kernel.SparseMul(moved, t, fb)
	kernel.MulTA(core, fa.SelectRows(rows), moved)
	for _, v := range core.Data {
		s.core = append(s.core, float64(v))
	}
	return s
}

func (s *summary) addScaled(step float64, other summary) {
	floats.AddScaled(s.core, step, other.core)
	for side := range s.marginals {
		s.marginals[side].addScaled(step, other.marginals[side])
	}
}

func (g geometry) value(s summary) float64 {
	sum, cols := s.marginals[0].spread()+s.marginals[1].spread(), len(g.bases[1].signs)
	for k, v := range s.core {
		sum -= 2 * g.bases[0].signs[k/cols] * g.bases[1].signs[k%cols] * v * v
	}
	return sum
}

// slopes returns left and right such that left·rightᵀ is weight times the gradient at a plan.
func (g geometry) slopes(s summary, weight float64) (left, right dataset.Dense) {
	fa, fb := g.features[0], g.features[1]
	core := dataset.NewDense(fa.Cols, fb.Cols)
	for k, v := range s.core {
		core.Data[k] = float32(-4 * weight * g.bases[0].signs[k/fb.Cols] * g.bases[1].signs[k%fb.Cols] * v)
	}
	left, right = dataset.NewDense(fa.Rows, fb.Cols+2), dataset.NewDense(fb.Rows, fb.Cols+2)
	kernel.Mul(left.ColRange(2, left.Cols), fa, core)
	right.ColRange(2, right.Cols).CopyFrom(fb)
	for side, m := range []dataset.Dense{left, right} {
		for i, z := range g.points[side] {
			m.Row(i)[side], m.Row(i)[1-side] = float32(2*weight*s.marginals[side].from(z)), 1
		}
	}
	return left, right
}

// addProduct sets out = start + left·rightᵀ.
func addProduct(out, start, left, right dataset.Dense) {
	var panels kernel.Panels
	panels.PackT(right)
	parallel.For(left.Rows, 2*kernel.BlockRows, func(lo, hi int) {
		panels.Mul(out.RowRange(lo, hi), left.RowRange(lo, hi), start.RowRange(lo, hi))
	})
}

// distortion is the quadratic part by the true distances. It is exact for plans
// of up to 30,000 matches; in larger ones, evenly spaced matches stand for the rest.
func distortion(plan []Match, a, b []complex128) float64 {
	const grain, mostPairs = 64, 30_000 * 30_000
	type entry struct {
		a, b complex128
		mass float64
	}
	entries := make([]entry, len(plan))
	for k, m := range plan {
		entries[k] = entry{a[m.First], b[m.Second], m.Mass}
	}
	stride := 1 + len(plan)*len(plan)/mostPairs
	sums := make([]float64, (len(plan)+stride-1)/stride)
	parallel.For(len(sums), grain, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			e, sum := entries[k*stride], 0.0
			for _, f := range entries[:k*stride] {
				gap := length(e.a-f.a) - length(e.b-f.b)
				sum += f.mass * gap * gap
			}
			sums[k] = e.mass * sum
		}
	})
	var taken, whole float64
	for k, e := range entries {
		if whole += e.mass; k%stride == 0 {
			taken += e.mass
		}
	}
	return 2 * floats.Sum(sums) * whole / taken
}
