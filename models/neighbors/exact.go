package neighbors

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// A block of scores stays in the second-level cache.
const blockQueries, blockRows = 96, 512

// exact returns the k nearest other rows of each listed row, with squared distances.
func exact(x dataset.Dense, queries []int32, k int) Lists {
	// (q, 1)·(-2y, |y|²) is |q-y|² less a constant for each query.
	targets := dataset.NewDense(x.Cols+1, x.Rows)
	for i := range x.Rows {
		row := x.Row(i)
		for j, v := range row {
			targets.Row(j)[i] = -2 * v
		}
		targets.Row(x.Cols)[i] = kernel.Dot(row, row)
	}
	found := emptyLists(len(queries), k)
	parallel.For(len(queries), blockQueries, func(lo, hi int) {
		block := dataset.NewDense(hi-lo, x.Cols+1)
		for q, i := range queries[lo:hi] {
			copy(block.Row(q), x.Row(int(i)))
			block.Row(q)[x.Cols] = 1
		}
		buffer := make([]float32, block.Rows*blockRows)
		for left := 0; left < x.Rows; left += blockRows {
			scores := dataset.DenseOf(block.Rows, min(blockRows, x.Rows-left), buffer)
			kernel.Mul(scores, block, targets.ColRange(left, left+scores.Cols))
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
