package neighbors

import (
	"math"

	"microtome/dataset"
	"microtome/parallel"
)

// Connectivities returns UMAP's fuzzy graph (McInnes, Healy and Melville 2018)
// as scanpy computes it: symmetric, with weights in (0, 1] and no self-loops.
func (l Lists) Connectivities() *dataset.Sparse {
	directed := &dataset.Sparse{
		Rows: l.Rows, Cols: l.Rows,
		Start: make([]int, l.Rows+1), Index: l.Index, Value: make([]float32, len(l.Index)),
	}
	parallel.For(l.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			directed.Start[i+1] = (i + 1) * l.K
			_, distance := l.Row(i)
			memberships(directed.Value[i*l.K:][:l.K], distance)
		}
	})
	incoming := directed.Transpose()
	return fuzzyUnion(incoming.Transpose(), incoming)
}

// memberships sets weight = exp(-(distance-rho)/sigma), where rho is the least
// positive distance and sigma makes the weights add up to log2(neighbours+1).
func memberships(weight, distance []float32) {
	var rho, total float64
	for _, d := range distance {
		total += float64(d)
		if rho == 0 {
			rho = float64(d)
		}
	}
	size := float64(len(distance) + 1)
	// The sum is convex and falling in rate = 1/sigma, so Newton's steps rise
	// from zero towards the root without passing it.
	rate, highest := 0.0, 1e3*size/max(total, math.SmallestNonzeroFloat32)
	for {
		excess, slope := -math.Log2(size), 0.0
		for n, d := range distance {
			beyond := max(0, float64(d)-rho)
			w := math.Exp(-beyond * rate)
			weight[n] = float32(w)
			excess, slope = excess+w, slope+w*beyond
		}
		if excess < 1e-5 || rate == highest {
			return
		}
		rate = min(rate+excess/slope, highest)
	}
}

// fuzzyUnion returns a + b - a∘b.
func fuzzyUnion(a, b *dataset.Sparse) *dataset.Sparse {
	union := dataset.NewSparse(a.Cols)
	most := len(a.Index) + len(b.Index)
	union.Index, union.Value = make([]int32, 0, most), make([]float32, 0, most)
	for i := range a.Rows {
		aCols, aValues := a.Row(i)
		bCols, bValues := b.Row(i)
		for p, q := 0, 0; p < len(aCols) || q < len(bCols); {
			fromA := q == len(bCols) || p < len(aCols) && aCols[p] <= bCols[q]
			fromB := p == len(aCols) || q < len(bCols) && bCols[q] <= aCols[p]
			var col int32
			var u, v float64
			if fromA {
				col, u = aCols[p], float64(aValues[p])
				p++
			}
			if fromB {
				col, v = bCols[q], float64(bValues[q])
				q++
			}
			if u+v > 0 {
				union.Append(col, float32(u+v-u*v))
			}
		}
		union.EndRow()
	}
	return union
}
