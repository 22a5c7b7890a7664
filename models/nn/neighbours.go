package nn

import (
	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// edgeRows is how many nodes make a range of a loop over their edges.
const edgeRows = 4 * kernel.BlockRows

// Neighbours lists, for each target node, the source nodes that it reads.
type Neighbours struct {
	Pattern
	// reverse has a row for each source; its k-th entry is the pattern's entry[k].
	reverse *dataset.Sparse
	entry   []int32
}

// NewNeighbours prepares a matrix of targets by sources, whose values are ignored.
func NewNeighbours(lists *dataset.Sparse) *Neighbours {
	n := &Neighbours{Pattern: NewPattern(lists), reverse: lists.Transpose(), entry: make([]int32, len(lists.Index))}
	filled := make([]int, lists.Cols)
	for entry, j := range lists.Index {
		n.entry[n.reverse.Start[j]+filled[j]] = int32(entry)
		filled[j]++
	}
	return n
}

// edges returns the range of entries that belongs to targets lo to hi-1.
func (n *Neighbours) edges(lo, hi int) (first, end int) {
	return n.matrix.Start[lo], n.matrix.Start[hi]
}

// dots sets, for each edge of targets lo to hi-1, the product of its ends' rows.
func (n *Neighbours) dots(out []float32, targets, sources dataset.Dense, lo, hi int) {
	first, end := n.edges(lo, hi)
	kernel.PairDots(out[first:end], targets, sources, n.row[first:end], n.matrix.Index[first:end])
}

// gather sets the rows of c, which are the targets from top on, to start plus their sources' weighted sum.
func (n *Neighbours) gather(c dataset.Dense, top int, weights []float32, sources, start dataset.Dense) {
	matrix := *n.matrix
	matrix.Value = weights
	kernel.SparseMulRows(c, &matrix, top, sources, start)
}

// scatter is the adjoint of gather: it adds to each source's row of c its targets' weighted sum.
func (n *Neighbours) scatter(c dataset.Dense, weights []float32, targets dataset.Dense) {
	reverse := n.reverse
	parallel.For(reverse.Rows, edgeRows, func(lo, hi int) {
		for k := reverse.Start[lo]; k < reverse.Start[hi]; k++ {
			reverse.Value[k] = weights[n.entry[k]]
		}
		kernel.SparseMulRows(c.RowRange(lo, hi), reverse, lo, targets, c.RowRange(lo, hi))
	})
}
