package paste

import (
	"math"
	"math/cmplx"

	"microtome/dataset"
)

// Transform is an affine map: x' = t[0]·(x, y, 1) and y' = t[1]·(x, y, 1).
type Transform [2][3]float64

// Identity moves nothing.
func Identity() Transform { return Transform{{1, 0, 0}, {0, 1, 0}} }

// Apply returns the moved points.
func (t Transform) Apply(points []dataset.Point) []dataset.Point {
	moved := make([]dataset.Point, len(points))
	for i, p := range points {
		moved[i] = dataset.Point{X: t[0][0]*p.X + t[0][1]*p.Y + t[0][2], Y: t[1][0]*p.X + t[1][1]*p.Y + t[1][2]}
	}
	return moved
}

// After returns the map that applies u and then t.
func (t Transform) After(u Transform) (both Transform) {
	for i, row := range t {
		for j := range row {
			both[i][j] = row[0]*u[0][j] + row[1]*u[1][j]
		}
		both[i][2] += row[2]
	}
	return both
}

// Mirrored reports whether t turns a section over, which negates y before it rotates.
func (t Transform) Mirrored() bool { return t[0][0]*t[1][1] < t[0][1]*t[1][0] }

// Degrees is the rotation from the x axis towards the y axis, from -180 to 180.
func (t Transform) Degrees() float64 { return math.Atan2(t[1][0], t[0][0]) * 180 / math.Pi }

// Scale is the factor by which t stretches lengths.
func (t Transform) Scale() float64 { return math.Hypot(t[0][0], t[1][0]) }

// motion is a rigid map of the complex plane: mirror, turn, then shift.
type motion struct {
	mirror      bool
	turn, shift complex128
}

func (m motion) apply(z complex128) complex128 {
	if m.mirror {
		z = cmplx.Conj(z)
	}
	return m.turn*z + m.shift
}

func (m motion) applyAll(points []complex128) []complex128 {
	moved := make([]complex128, len(points))
	for i, z := range points {
		moved[i] = m.apply(z)
	}
	return moved
}

// procrustes returns the motion of b that brings matched points closest, in
// squares weighted by mass. In the plane, the SVD comes down to two sums: the
// longer says whether to mirror, and its direction is the turn.
func procrustes(plan []Match, a, b []complex128) motion {
	var mass, meanA, meanB, upright, mirrored complex128
	for _, m := range plan {
		w := complex(m.Mass, 0)
		mass, meanA, meanB = mass+w, meanA+w*a[m.First], meanB+w*b[m.Second]
	}
	meanA, meanB = meanA/mass, meanB/mass
	for _, m := range plan {
		to, from := complex(m.Mass, 0)*(a[m.First]-meanA), b[m.Second]-meanB
		upright, mirrored = upright+to*cmplx.Conj(from), mirrored+to*from
	}
	best := motion{turn: cmplx.Rect(1, cmplx.Phase(upright))}
	if cmplx.Abs(mirrored) > cmplx.Abs(upright) {
		best = motion{mirror: true, turn: cmplx.Rect(1, cmplx.Phase(mirrored))}
	}
	best.shift = meanA - best.apply(meanB)
	return best
}

// residual is the root mean square distance between matched points once b is moved.
func (m motion) residual(plan []Match, a, b []complex128) float64 {
	var sum, mass float64
	for _, match := range plan {
		sum, mass = sum+match.Mass*squared(a[match.First]-m.apply(b[match.Second])), mass+match.Mass
	}
	return math.Sqrt(sum / mass)
}

func squared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func length(z complex128) float64 { return math.Sqrt(squared(z)) }
