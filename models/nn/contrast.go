package nn

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Contrast describes a contrastive loss among a set of nodes.
type Contrast struct {
	// Positives gives each node one at least.
	Positives *Neighbours
	// Temperature must exceed 0.02, or the exponentials overflow.
	Temperature float64
	// Negatives is the most nodes that one is compared with. More nodes than that
	// are dealt afresh into groups for each loss, and each group stands for all.
	// Time is then linear in the nodes, and memory is square in this number.
	Negatives int
}

// View has a row of length one for each node, and the weight of the losses anchored in it.
type View struct {
	Rows   *Tensor
	Weight float64
}

// Contrast adds, for all views a and b, a's weight times the mean over i of
// ln(Z_i/Q_i). Z_i sums exp(a_i·b_j/τ) over all j, and Q_i over i's positives.
func (t *Tape) Contrast(c Contrast, views ...View) {
	nodes, width := views[0].Rows.Value.Rows, views[0].Rows.Value.Cols
	k := contrastStep{Contrast: c, views: views, group: make([]int32, nodes), losses: make([]float64, nodes)}
	k.atEdges = t.arena.get(len(views)*len(views), len(c.Positives.row))
	defer t.arena.put(&k.atEdges)
	for range views {
		k.gradients = append(k.gradients, t.arena.get(nodes, width))
	}

	groups := make([][]int, (nodes+c.Negatives-1)/c.Negatives)
	for place, node := range t.draw().Rand().Perm(nodes) {
		k.group[node] = int32(place % len(groups))
	}
	for node, group := range k.group {
		groups[group] = append(groups[group], node)
	}
	k.compareWithPositives()
	parallel.For(len(groups), 1, func(group, _ int) {
		s := t.similarities.get()
		defer t.similarities.put(s)
		k.compareWithin(groups[group], s)
	})

	for a := range views {
		for b := range views {
			weights, atA := k.edges(a, b), k.gradients[a]
			parallel.For(nodes, edgeRows, func(lo, hi int) {
				c.Positives.gather(atA.RowRange(lo, hi), lo, weights, views[b].Rows.Value, atA.RowRange(lo, hi))
			})
			c.Positives.scatter(k.gradients[b], weights, views[a].Rows.Value)
		}
	}
	for a, view := range views {
		t.handOver(view.Rows, &k.gradients[a])
	}
	for _, loss := range k.losses {
		t.loss += loss
	}
}

// contrastStep is the state of one call of Contrast.
type contrastStep struct {
	Contrast
	views     []View
	gradients []dataset.Dense
	// group and losses have an entry for each node.
	group  []int32
	losses []float64
	// atEdges holds the positives' exponentials, and later the gradients at their products.
	atEdges dataset.Dense
}

func (k *contrastStep) edges(a, b int) []float32 { return k.atEdges.Row(a*len(k.views) + b) }

func (k *contrastStep) compareWithPositives() {
	parallel.For(len(k.group), edgeRows, func(lo, hi int) {
		first, end := k.Positives.edges(lo, hi)
		for a, anchors := range k.views {
			for b, others := range k.views {
				k.Positives.dots(k.edges(a, b), anchors.Rows.Value, others.Rows.Value, lo, hi)
				e := k.edges(a, b)[first:end]
				kernel.Scale(e, float32(1/k.Temperature), e)
				kernel.Exp(e, e)
			}
		}
	})
}

func (k *contrastStep) compareWithin(nodes []int, s *similarities) {
	factors, stands := s.fill(k.views, nodes, k.Temperature), float32(len(k.group))/float32(len(nodes))
	parallel.For(len(nodes), edgeRows, func(lo, hi int) {
		for a := range k.views {
			for b := range k.views {
				row := factors.Row(b)[a*len(nodes):]
				for place := lo; place < hi; place++ {
					row[place] = k.settle(nodes[place], a, b, row[place], stands)
				}
			}
		}
	})
	s.backward(k.gradients, nodes, factors)
}

// settle adds one node's loss from view a to view b, given its total over its
// group, and returns the gradient at that total's products per unit of exponential.
// Positives count exactly, so the group stands only for the other nodes.
func (k *contrastStep) settle(node, a, b int, total, stands float32) float32 {
	first, end := k.Positives.edges(node, node+1)
	positives, e := k.Positives.matrix.Index[first:end], k.edges(a, b)[first:end]
	var near float32
	for p, j := range positives {
		if near += e[p]; k.group[j] == k.group[node] {
			total -= e[p]
		}
	}
	far, weight := stands*max(total, 0), k.views[a].Weight/float64(len(k.group))
	k.losses[node] += weight * math.Log1p(float64(far/near))
	push := float32(weight/k.Temperature) / (near + far)
	for p, j := range positives {
		if k.group[j] == k.group[node] {
			e[p] *= -push * (far/near + stands)
		} else {
			e[p] *= -push * (far / near)
		}
	}
	return push * stands
}
