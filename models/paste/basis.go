package paste

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/reduce"
	"microtome/parallel"
)

// With two more columns for partial plans, the gradient is a product of depth 128.
const landmarks = 126

// basis factors the distances within a section as F·diag(signs)·Fᵀ, by
// interpolating between landmarks (Nyström's method). That is exact between
// landmarks, and elsewhere blurs only distances shorter than their spacing.
type basis struct {
	landmarks []complex128
	// mix takes a point's distances to the landmarks to its row of F.
	mix   dataset.Dense
	signs []float64
}

func newBasis(points []complex128) basis {
	b := basis{landmarks: pool(points, landmarks, 1).points}
	n := len(b.landmarks)
	among := make([]float64, 0, n*n)
	for _, p := range b.landmarks {
		for _, q := range b.landmarks {
			among = append(among, length(p-q))
		}
	}
	values, vectors := reduce.Eigen(among, n)
	b.mix = dataset.NewDense(n, n)
	for k, value := range values {
		b.signs = append(b.signs, math.Copysign(1, value))
		if math.Abs(value) > 1e-6*values[0] { // else landmarks coincide
			for l, v := range vectors[k*n:][:n] {
				b.mix.Row(l)[k] = float32(v / math.Sqrt(math.Abs(value)))
			}
		}
	}
	return b
}

// features returns the rows of F for any points.
func (b basis) features(points []complex128) dataset.Dense {
	f := dataset.NewDense(len(points), len(b.signs))
	var mix kernel.Panels
	mix.Pack(b.mix)
	parallel.For(len(points), kernel.BlockRows, func(lo, hi int) {
		distances := dataset.NewDense(hi-lo, len(b.landmarks))
		for i, p := range points[lo:hi] {
			for l, q := range b.landmarks {
				distances.Row(i)[l] = float32(length(p - q))
			}
		}
		mix.Mul(f.RowRange(lo, hi), distances, dataset.Dense{})
	})
	return f
}

// moments sum mass, mass times position, and mass times squared length.
type moments struct {
	mass, square float64
	centre       complex128
}

func (m *moments) add(z complex128, mass float64) {
	m.mass, m.centre, m.square = m.mass+mass, m.centre+complex(mass, 0)*z, m.square+mass*squared(z)
}

func (m *moments) addScaled(step float64, other moments) {
	m.mass, m.centre, m.square = m.mass+step*other.mass, m.centre+complex(step, 0)*other.centre, m.square+step*other.square
}

// from is the sum of mass times squared distance from z.
func (m moments) from(z complex128) float64 {
	return m.mass*squared(z) - 2*(real(z)*real(m.centre)+imag(z)*imag(m.centre)) + m.square
}

// spread is the sum over all pairs of their masses times their squared distance.
func (m moments) spread() float64 { return 2 * (m.mass*m.square - squared(m.centre)) }
