package nn

import (
	"math/bits"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// contrastColumns is how many negatives a block of anchors meets while their similarities are cached.
const contrastColumns = 256

// negatives are the rows that anchors are compared with.
type negatives struct {
	nodes []int
	// place is each node's index in nodes, or -1.
	place  []int32
	chunks []negativeChunk
}

// negativeChunk holds Bᵀ and [B 1] for some of the rows.
type negativeChunk struct{ transposed, extended kernel.Panels }

// drawNegatives picks one row from each of up to most equal runs of b's rows.
func (t *Tape) drawNegatives(b dataset.Dense, most int) negatives {
	count, stream := min(most, b.Rows), t.draw()
	o := negatives{nodes: make([]int, count), place: slices.Repeat([]int32{-1}, b.Rows)}
	for k := range o.nodes {
		lo, hi := k*b.Rows/count, (k+1)*b.Rows/count
		offset, _ := bits.Mul64(stream.At(uint64(k)), uint64(hi-lo))
		o.nodes[k] = lo + int(offset)
		o.place[o.nodes[k]] = int32(k)
	}
	chunks := (count + contrastColumns - 1) / contrastColumns
	t.chunks = slices.Grow(t.chunks[:0], chunks)[:chunks]
	o.chunks = t.chunks
	parallel.For(count, contrastColumns, func(lo, hi int) {
		withScratch(func(scratch *kernel.Part) {
			chunk, rows := &o.chunks[lo/contrastColumns], scratch.Scratch(hi-lo, b.Cols+1)
			for k, node := range o.nodes[lo:hi] {
				copy(rows.Row(k), b.Row(node))
				rows.Row(k)[b.Cols] = 1
			}
			chunk.transposed.PackT(rows.ColRange(0, b.Cols))
			chunk.extended.Pack(rows)
		})
	})
	return o
}

// block views the k-th chunk's part of the exponentials of that many anchors.
func (o negatives) block(all []float32, anchors, k int) dataset.Dense {
	left := k * contrastColumns
	return dataset.DenseOf(anchors, min(contrastColumns, len(o.nodes)-left), all[anchors*left:])
}

// compare fills all with E, the exponentials of the anchors from top on, in which
// their positives are zero, and sets sums to E·[B 1].
func (o negatives) compare(sums dataset.Dense, all []float32, anchors dataset.Dense, positives *Neighbours, top int) {
	var sampled []int
	for entry, end := positives.edges(top, top+anchors.Rows); entry < end; entry++ {
		if o.place[positives.matrix.Index[entry]] >= 0 {
			sampled = append(sampled, entry)
		}
	}
	var start dataset.Dense
	for k := range o.chunks {
		e := o.block(all, anchors.Rows, k)
		o.chunks[k].transposed.Mul(e, anchors, dataset.Dense{})
		kernel.Exp(e.Data, e.Data)
		for _, entry := range sampled {
			if place := int(o.place[positives.matrix.Index[entry]]); place/contrastColumns == k {
				e.Row(int(positives.row[entry]) - top)[place%contrastColumns] = 0
			}
		}
		o.chunks[k].extended.Mul(sums, e, start)
		start = sums
	}
}
