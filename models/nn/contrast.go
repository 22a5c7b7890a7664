package nn

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
)

// Contrast describes a contrastive loss among the same nodes.
type Contrast struct {
	// Positives gives each node one at least.
	Positives *Neighbours
	// Temperature must exceed 0.02, or the exponentials overflow.
	Temperature float64
	// Negatives is the most nodes that an anchor is compared with. With more nodes
	// than that, a fresh sample stands for them in each loss, which makes it linear.
	Negatives int
}

// Contrast adds weight times the mean over i of ln(Z_i/Q_i), where Z_i sums
// exp(a_i·b_j/τ) over all j, and Q_i over i's positives. Rows have length one.
//
// No n×n matrix is formed. With E the exponentials of a block of anchors, one
// product E·[B 1] gives both their Z and their push away from the negatives.
func (t *Tape) Contrast(a, b *Tensor, c Contrast, weight float64) {
	rows, width := a.Value.Rows, a.Value.Cols
	others := t.drawNegatives(b.Value, c.Negatives)
	// Positives count exactly, so the sample stands only for the rest.
	stands := float32(rows) / float32(len(others.nodes))
	sharpness, scale := float32(1/c.Temperature), float32(weight/float64(rows)/c.Temperature)

	atA, atOthers, atEdge := t.arena.get(rows, width), t.arena.zeros(len(others.nodes), width), t.arena.get(len(c.Positives.row), 1)
	losses := make([]float64, rows)
	kernel.SumOverRows(atOthers.Data, rows, func(part *kernel.Part, lo, hi int) {
		n := hi - lo
		scratch := part.Scratch(n, 2*width+1+len(others.nodes)).Data
		anchors, sums, all := dataset.DenseOf(n, width, scratch), dataset.DenseOf(n, width+1, scratch[n*width:]), scratch[n*(2*width+1):]
		kernel.Scale(anchors.Data, sharpness, a.Value.RowRange(lo, hi).Data)
		others.compare(sums, all, anchors, c.Positives, lo)

		first, end := c.Positives.edges(lo, hi)
		c.Positives.dots(atEdge.Data, a.Value, b.Value, lo, hi)
		kernel.Scale(atEdge.Data[first:end], sharpness, atEdge.Data[first:end])
		kernel.Exp(atEdge.Data[first:end], atEdge.Data[first:end])
		for i := range n {
			first, end := c.Positives.edges(lo+i, lo+i+1)
			positives := atEdge.Data[first:end]
			near, far := sum(positives), stands*sums.Row(i)[width]
			losses[lo+i] = math.Log1p(float64(far / near))
			push := scale / (near + far)
			kernel.Scale(positives, -push*(far/near), positives)
			kernel.Scale(atA.Row(lo+i), push*stands, sums.Row(i)[:width])
			kernel.Scale(anchors.Row(i), push*stands, a.Value.Row(lo+i))
		}
		c.Positives.gather(atA.RowRange(lo, hi), lo, atEdge.Data, b.Value, atA.RowRange(lo, hi))

		part.Panels.Pack(anchors)
		for k := range others.chunks {
			e := others.block(all, n, k)
			result, start := part.Next(e.Cols, width)
			part.Panels.MulTA(result, e, start)
		}
	})
	for _, loss := range losses {
		t.loss += weight / float64(rows) * loss
	}
	t.handOver(a, &atA)
	atB := t.sinkOf(b).zeroed()
	c.Positives.scatter(atB, atEdge.Data, a.Value)
	for k, node := range others.nodes {
		kernel.Axpy(atB.Row(node), 1, atOthers.Row(k))
	}
	t.arena.put(&atOthers)
	t.arena.put(&atEdge)
}
