package nn

import (
	"math/bits"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

// linkParts is how many threads can share a link loss; each needs a gradient of its own.
const linkParts = 4

// Links is a symmetric graph, as something to predict.
type Links struct {
	graph *dataset.Sparse
	// edges holds each edge once, which leaves their mean loss as it is.
	edges pairs
	// others holds the sampled non-edges. Their first nodes are spread evenly
	// and never change, so that only the second are read out of order.
	others pairs
}

type pairs struct{ first, second []int32 }

// NewLinks prepares a symmetric graph without a diagonal. Each loss samples as
// many non-edges as the graph has directed edges and nodes.
func NewLinks(graph *dataset.Sparse) *Links {
	l := &Links{graph: graph}
	var withStrangers []int32
	for i := range graph.Rows {
		neighbours, _ := graph.Row(i)
		for _, j := range neighbours {
			if int(j) > i {
				l.edges.first, l.edges.second = append(l.edges.first, int32(i)), append(l.edges.second, j)
			}
		}
		if len(neighbours)+1 < graph.Rows {
			withStrangers = append(withStrangers, int32(i))
		}
	}
	if len(withStrangers) > 0 {
		samples := len(graph.Index) + graph.Rows
		l.others = pairs{make([]int32, samples), make([]int32, samples)}
		for k := range samples {
			l.others.first[k] = withStrangers[k*len(withStrangers)/samples]
		}
	}
	return l
}

// PredictLinks adds weight times the mean cross-entropy of the edges plus that
// of freshly drawn non-edges, the logit of a pair being the product of its rows of u.
func (t *Tape) PredictLinks(u *Tensor, links *Links, weight float64) {
	rows, cols, stream := u.Value.Rows, u.Value.Cols, t.draw()
	shares := t.arena.get(linkParts, rows*cols)
	var losses [linkParts]float64
	parallel.For(linkParts, 1, func(part, _ int) {
		gradient, others := dataset.DenseOf(rows, cols, shares.Row(part)), links.others.part(part)
		clear(gradient.Data)
		links.redraw(others, stream.Sub(part))
		losses[part] = links.edges.part(part).loss(gradient, u.Value, true, weight/float64(len(links.edges.first))) +
			others.loss(gradient, u.Value, false, weight/float64(len(links.others.first)))
	})
	for _, loss := range losses {
		t.loss += loss
	}
	kernel.AddRows(t.sinkOf(u).zeroed().Data, shares)
	t.arena.put(&shares)
}

func (p pairs) part(part int) pairs {
	lo, hi := part*len(p.first)/linkParts, (part+1)*len(p.first)/linkParts
	return pairs{p.first[lo:hi], p.second[lo:hi]}
}

func (l *Links) redraw(others pairs, stream random.Stream) {
	var draws uint64
	for k, i := range others.first {
		neighbours, _ := l.graph.Row(int(i))
		j := i
		for j == i || slices.Contains(neighbours, j) {
			node, _ := bits.Mul64(stream.At(draws), uint64(l.graph.Rows))
			j, draws = int32(node), draws+1
		}
		others.second[k] = j
	}
}

// loss returns weight times the pairs' summed cross-entropy, and adds its gradient.
func (p pairs) loss(gradient, u dataset.Dense, linked bool, weight float64) (loss float64) {
	const batch = 512
	logits, slopes := make([]float32, batch), make([]float32, batch)
	for lo := 0; lo < len(p.first); lo += batch {
		n := min(batch, len(p.first)-lo)
		kernel.PairDots(logits[:n], u, u, p.first[lo:], p.second[lo:])
		loss += logistic(slopes[:n], logits[:n], linked, weight)
		kernel.PairScatter(gradient, u, p.first[lo:], p.second[lo:], slopes[:n])
	}
	return loss
}
