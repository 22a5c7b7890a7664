package paste

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

const (
	coarsePoints = 300
	angles       = 72
	// The best few orientations of the coarse copy are tried on the whole.
	finalists = 8
	// Turns that differ by less than this many radians are one orientation.
	sameTurn = math.Pi / 6
)

// place finds the best motion among all rotations and mirror images, or the best
// near the given orientation.
func (f *field) place(asMounted bool) (motion, Quality) {
	starts := []motion{{turn: 1}}
	if !asMounted {
		starts = f.orientations()
	}
	poses := make([]pose, len(starts))
	parallel.For(len(starts), 1, func(k, _ int) { poses[k] = f.climb(starts[k], 2, 0.5) })
	poses = distinct(poses)
	best := f.climb(poses[0].motion, 0.25, 0.01).motion
	quality := Quality{Agreement: f.agreement(best), Margin: 1}
	if len(poses) > 1 {
		rival := quality.Agreement * poses[1].score / max(poses[0].score, 1e-9)
		quality.Margin = (quality.Agreement - rival) / max(1-rival, 1e-9)
	}
	return best, quality
}

// distinct returns the best pose of each orientation, the best first.
func distinct(poses []pose) (kept []pose) {
	slices.SortStableFunc(poses, func(p, q pose) int { return cmp.Compare(q.score, p.score) })
	for _, p := range poses {
		same := func(q pose) bool { return p.mirror == q.mirror && math.Abs(cmplx.Phase(p.turn/q.turn)) < sameTurn }
		if !slices.ContainsFunc(kept, same) {
			kept = append(kept, p)
		}
	}
	return kept
}

// ballot is a coarse copy of both sections, with the likeness between their points.
type ballot struct {
	a, b     []complex128
	likeness dataset.Dense
	// Shifts of up to reach are counted, in square cells.
	reach, cell float64
}

// orientations returns the motions that suit a coarse copy best.
func (f *field) orientations() (best []motion) {
	const mostColumns = 200
	coarse := func(p pattern) cloud { return p.coarse(min(coarsePoints, 50+len(p.points)/4)) }
	a, b := coarse(f.a), coarse(f.b)
	votes := ballot{a: a.points, b: b.points, likeness: dataset.NewDense(len(a.points), len(b.points))}
	kernel.MulTB(votes.likeness, a.means(dataset.Beside(f.a.broad, f.a.contrast)), b.means(dataset.Beside(f.b.broad, f.b.contrast)))
	for _, z := range slices.Concat(a.points, b.points) {
		votes.reach = max(votes.reach, 2*length(z)+1)
	}
	votes.cell = max(spacingOf(a.points), 2*votes.reach/mostColumns)
	poses := make([]pose, 2*angles)
	parallel.For(len(poses), 1, func(k, _ int) {
		poses[k] = votes.count(motion{mirror: k >= angles, turn: cmplx.Rect(1, 2*math.Pi*float64(k)/angles)})
	})
	poses = distinct(poses)
	for _, p := range poses[:min(finalists, len(poses))] {
		best = append(best, p.motion)
	}
	return best
}

// count finds the best shift for one orientation: every two points vote, by
// their likeness, for the shift that would join them.
func (v ballot) count(m motion) pose {
	columns, corner, cell := int(2*v.reach/v.cell)+3, complex(-v.reach, -v.reach), complex(v.cell, 0)
	moved := make([]complex128, len(v.b))
	for j, z := range v.b {
		moved[j] = (m.apply(z) + corner) / cell
	}
	votes := make([]float64, columns*columns)
	for i, z := range v.a {
		z /= cell
		for j, likeness := range v.likeness.Row(i) {
			x, y := real(z-moved[j]), imag(z-moved[j])
			k, vote := int(y)*columns+int(x), float64(likeness)+2*bonus
			right, upper := x-float64(int(x)), vote*(y-float64(int(y)))
			votes[k] += (vote - upper) * (1 - right)
			votes[k+1] += (vote - upper) * right
			votes[k+columns] += upper * (1 - right)
			votes[k+columns+1] += upper * right
		}
	}
	k := slices.Index(votes, slices.Max(votes))
	m.shift = corner + complex(float64(k%columns), float64(k/columns))*cell
	return pose{m, votes[k]}
}
