package nn

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Attend returns each target's mean of its neighbours among the sources, weighted
// by softmax(LReLU(a·[target, source])) (Veličković et al. 2018). leak is the
// slope below zero. A target with no neighbours gets zeros.
func (t *Tape) Attend(targets, sources, a *Tensor, n *Neighbours, leak float32) *Tensor {
	width, edges := sources.Value.Cols, len(n.row)
	own, theirs := t.scores(targets, a.Value.Data[:width]), t.scores(sources, a.Value.Data[width:])
	weights := t.record(edges, 1, nil).Value.Data
	slope := func(i int, j int32) float32 {
		// Signs are as good as random, so a branch would be mispredicted.
		return [2]float32{1, leak}[math.Float32bits(own[i]+theirs[j])>>31]
	}

	y := t.record(targets.Value.Rows, width, func(y *Tensor) {
		atEdge, atOwn, atTheirs := t.arena.get(edges, 1), t.arena.zeros(len(own), 1), t.arena.zeros(len(theirs), 1)
		parallel.For(len(own), edgeRows, func(lo, hi int) {
			n.dots(atEdge.Data, y.gradient, sources.Value, lo, hi)
			for i := lo; i < hi; i++ {
				mean := kernel.Dot(y.gradient.Row(i), y.Value.Row(i))
				for entry, end := n.edges(i, i+1); entry < end; entry++ {
					atEdge.Data[entry] = weights[entry] * (atEdge.Data[entry] - mean) * slope(i, n.matrix.Index[entry])
					atOwn.Data[i] += atEdge.Data[entry]
				}
			}
		})
		for entry, j := range n.matrix.Index {
			atTheirs.Data[j] += atEdge.Data[entry]
		}
		t.arena.put(&atEdge)
		t.backThroughScores(targets, a, 0, &atOwn)
		t.backThroughScores(sources, a, width, &atTheirs)
		n.scatter(t.sinkOf(sources).gradient, weights, y.gradient)
	}, targets, sources, a)

	parallel.For(len(own), edgeRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			first, end := n.edges(i, i+1)
			largest := float32(-math.MaxFloat32)
			for entry := first; entry < end; entry++ {
				j := n.matrix.Index[entry]
				weights[entry] = (own[i] + theirs[j]) * slope(i, j)
				largest = max(largest, weights[entry])
			}
			shift(weights[first:end], weights[first:end], -largest)
		}
		first, end := n.edges(lo, hi)
		kernel.Exp(weights[first:end], weights[first:end])
		for i := lo; i < hi; i++ {
			first, end := n.edges(i, i+1)
			kernel.Scale(weights[first:end], 1/sum(weights[first:end]), weights[first:end])
		}
		n.gather(y.Value.RowRange(lo, hi), lo, weights, sources.Value, dataset.Dense{})
	})
	return y
}

// scores returns the product of each row of x with a.
func (t *Tape) scores(x *Tensor, a []float32) []float32 {
	scores := t.record(x.Value.Rows, 1, nil).Value.Data
	parallel.For(len(scores), 4*edgeRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			scores[i] = kernel.Dot(a, x.Value.Row(i))
		}
	})
	return scores
}

// backThroughScores takes over the gradient at the scores that used a from left on.
func (t *Tape) backThroughScores(x, a *Tensor, left int, gradient *dataset.Dense) {
	defer t.arena.put(gradient)
	width, input := x.Value.Cols, t.sinkOf(x)
	vector := t.pack(a.Value.ColRange(left, left+width), false)
	kernel.SumOverRows(t.sinkOf(a).zeroed().Data[left:][:width], x.Value.Rows, func(part *kernel.Part, lo, hi int) {
		input.addProduct(lo, gradient.RowRange(lo, hi), vector)
		part.AddProductTA(gradient.RowRange(lo, hi), x.Value.RowRange(lo, hi), false)
	})
}
