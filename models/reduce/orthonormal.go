package reduce

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
)

// basis is a tall matrix q, and a spare of its shape for products to land in.
type basis struct {
	q, spare dataset.Dense
	// draws counts the random numbers used. Their stream is fixed, so that
	// components do not depend on a run's seed.
	draws uint64
}

func randomBasis(rows, cols int) *basis {
	b := &basis{q: dataset.NewDense(rows, cols), spare: dataset.NewDense(rows, cols)}
	for k := range b.q.Data {
		b.q.Data[k] = b.draw()
	}
	return b
}

func (b *basis) draw() float32 {
	b.draws++
	return float32(int32(random.Stream(0).At(b.draws)>>32)) / (1 << 31)
}

func (b *basis) swap() { b.q, b.spare = b.spare, b.q }

// orthonormalize makes each column of q a unit vector orthogonal to those before
// it, by Cholesky QR: two matrix products a pass. Squaring q in float32 hides
// whatever is under a hundredth of a column's length, so passes repeat until one
// starts from columns that are well apart. Columns that stay dependent, because q
// lacks rank, are replaced by random ones.
func (b *basis) orthonormalize() {
	const (
		wellApart = 0.05
		patience  = 4
	)
	gram := dataset.NewDense(b.q.Cols, b.q.Cols)
	for pass := 1; pass <= 5*patience; pass++ {
		kernel.Gram(gram, b.q)
		inverse, pivots := inverseCholesky(gram)
		kernel.MulTB(b.spare, b.q, inverse)
		b.swap()
		if floats.Min(pivots) > wellApart {
			return
		}
		for j, pivot := range pivots {
			if gram.Row(j)[j] < vanishing || pivot < leastPivot && pass%patience == 0 {
				for i := range b.q.Rows {
					b.q.Row(i)[j] = b.draw()
				}
			}
		}
	}
}

const (
	// A smaller pivot is mostly rounding error.
	leastPivot = 1e-4
	// A column of smaller squared length has underflowed.
	vanishing = 1e-30
)

// inverseCholesky returns L⁻¹ for gram = L·Lᵀ, and the pivots: the share of each
// column's squared length that earlier columns do not explain. A column under
// leastPivot is not used to explain later ones.
func inverseCholesky(gram dataset.Dense) (inverse dataset.Dense, pivots []float64) {
	n := gram.Rows
	inverse, pivots = dataset.NewDense(n, n), make([]float64, n)
	lower, solved := make([]float64, n*n), make([]float64, n*n)
	for i := range n {
		squared := float64(gram.Row(i)[i])
		if squared < vanishing {
			continue
		}
		row, solution := lower[i*n:][:i+1], solved[i*n:][:i+1]
		solution[i] = 1
		for j := range i {
			if pivots[j] >= leastPivot {
				row[j] = (float64(gram.Row(i)[j]) - floats.Dot(row[:j], lower[j*n:][:j])) / lower[j*n+j]
				floats.AddScaled(solution[:j+1], -row[j], solved[j*n:][:j+1])
			}
		}
		pivots[i] = 1 - floats.Dot(row[:i], row[:i])/squared
		row[i] = math.Sqrt(squared * max(pivots[i], leastPivot))
		for j := range solution {
			solution[j] /= row[i]
			inverse.Row(i)[j] = float32(solution[j])
		}
	}
	return inverse, pivots
}
