package paste

import (
	"math"
	"math/cmplx"

	"microtome/dataset"
)

// bonus is what a point scores for lying on the other section at all, so that outlines count too.
const bonus = 0.2

// field scores rigid motions of the second section by the covariance of the
// contrasts that they bring together.
type field struct {
	a, b pattern
	// first and second are the sections' contrasts, blurred.
	first  *raster
	second dataset.Dense
}

func newField(patterns [2]pattern) *field {
	a, b := patterns[0], patterns[1]
	return &field{a, b, newRaster(a.points, a.contrast, a.spacing, blur), b.smooth(b.contrast, blur)}
}

func (f *field) score(m motion) (sum float64) {
	for j, z := range f.b.points {
		under := f.first.at(m.apply(z))
		score := float32(bonus) * min(under[density], 1)
		for c, v := range f.second.Row(j) {
			score += v * under[c]
		}
		sum += float64(score)
	}
	return sum
}

// agreement is the correlation of the contrasts where the sections overlap.
func (f *field) agreement(m motion) float64 {
	var both, first, second float64
	for j, z := range f.b.points {
		if under := f.first.at(m.apply(z)); under[density] > 0.5 {
			for c, v := range f.second.Row(j) {
				a, b := float64(under[c]/under[density]), float64(v)
				both, first, second = both+a*b, first+a*a, second+b*b
			}
		}
	}
	return both / math.Sqrt(first*second+1e-12)
}

// pose is a scored motion.
type pose struct {
	motion
	score float64
}

// climb improves a motion by compass search, halving its steps from one length to another, in spacings.
func (f *field) climb(m motion, longest, shortest float64) pose {
	best, radius := pose{m, f.score(m)}, max(diameter(f.b.points)/3, 1)
	for step := longest * f.a.spacing; step >= shortest*f.a.spacing; {
		turn, from := cmplx.Rect(1, step/radius), best
		for _, move := range [][2]complex128{{1, 1}, {1, -1}, {1, 1i}, {1, -1i}, {turn, 0}, {1 / turn, 0}} {
			tried := motion{m.mirror, best.turn * move[0], best.shift + move[1]*complex(step, 0)}
			if score := f.score(tried); score > best.score {
				best = pose{tried, score}
			}
		}
		if best == from {
			step /= 2
		}
	}
	return best
}
