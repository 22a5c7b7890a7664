package neighbors

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// A block of scores stays in the second-level cache.
const blockQueries, blockRows = kernel.BlockRows, 512

// exact returns the k nearest other rows of each listed row, with squared distances.
func exact(x dataset.Dense, queries []int32, k int) Lists {
	// |y|² - 2q·y is |q-y|² less a constant for each query.
	targets, norms := make([]kernel.Panels, (x.Rows+blockRows-1)/blockRows), make([]float32, x.Rows)
	parallel.For(x.Rows, blockRows, func(lo, hi int) {
		targets[lo/blockRows].PackT(x.RowRange(lo, hi))
		for i := lo; i < hi; i++ {
			norms[i] = kernel.Dot(x.Row(i), x.Row(i))
		}
	})
	found := emptyLists(len(queries), k)
	parallel.For(len(queries), blockQueries, func(lo, hi int) {
		block := dataset.NewDense(hi-lo, x.Cols)
		for q, i := range queries[lo:hi] {
			kernel.Axpy(block.Row(q), -2, x.Row(int(i)))
		}
		buffer := make([]float32, block.Rows*blockRows)
		for left := 0; left < x.Rows; left += blockRows {
			scores := dataset.DenseOf(block.Rows, min(blockRows, x.Rows-left), buffer)
			targets[left/blockRows].Mul(scores, block, kernel.Repeat(norms[left:][:scores.Cols], block.Rows))
			for q, i := range queries[lo:hi] {
				if self := int(i) - left; self >= 0 && self < scores.Cols {
					scores.Row(q)[self] = math.MaxFloat32
				}
				index, distance := found.Row(lo + q)
				keepLowest(index, distance, scores.Row(q), left)
			}
		}
		for q, i := range queries[lo:hi] {
			index, distance := found.Row(lo + q)
			kernel.SquaredDistances(distance, x.Row(int(i)), x, index)
			for n := range index { // rounding may have swapped close neighbours
				insert(index[:n+1], distance[:n+1], index[n], distance[n])
			}
		}
	})
	return found
}

// keepLowest offers a list the scores of the rows from first onwards.
func keepLowest(index []int32, distance, scores []float32, first int) {
	worst := distance[len(distance)-1]
	for j, score := range scores {
		if score < worst {
			insert(index, distance, int32(first+j), score)
			worst = distance[len(distance)-1]
		}
	}
}
