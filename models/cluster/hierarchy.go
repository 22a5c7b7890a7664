package cluster

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

// hierarchyRows is the most rows that agglomeration takes, as in mclust: its time grows with their square.
const hierarchyRows = 2000

// agglomerate returns mclust's default start: model-based agglomeration (Fraley
// 1998) of the scaled SVD of the standardised rows (Scrucca and Raftery 2015).
//
// mclust's criterion for its model VVV is Σ n·ln(|W/n| + (tr W + α)/n) over
// groups of n rows with scatter W. The transform makes variances small, so from
// three columns up the determinant is lost beside the trace; it is left out here.
func agglomerate(x dataset.Dense, k int) []int {
	pca, err := reduce.DensePCA(x, reduce.Options{Components: x.Cols, Scale: true})
	if err != nil {
		return make([]int, x.Rows) // the rows are all alike
	}
	z, alpha := pca.Scores, 0.0
	for j, variance := range pca.Variance {
		alpha += math.Sqrt(variance) * float64(z.Rows-1) / float64(z.Rows*z.Cols)
		if variance > 0 {
			factor := float32(math.Pow(variance, -0.25))
			for i := range z.Rows {
				z.Row(i)[j] *= factor
			}
		}
	}
	h := newHierarchy(z, alpha)
	for len(h.live) > k {
		h.merge(h.cheapest())
	}
	labels := make([]int, x.Rows)
	for label, g := range h.live {
		for _, row := range h.groups[g].rows {
			labels[row] = label
		}
	}
	return labels
}

type group struct {
	rows          []int32
	scatter, term float64
	// born is the number of merges up to this group's last.
	born int
	// partner is the best to merge with among the groups that were older when this
	// one last looked, after seen merges. If the partner has changed since, cost is
	// still a lower bound, and every younger group has looked at this one.
	partner int32
	cost    float64
	seen    int
}

type hierarchy struct {
	// centres has the mean of each live group.
	centres dataset.Dense
	groups  []group
	// live lists the groups that remain, oldest first.
	live    []int32
	alpha   float64
	merges  int
	squared []float32
}

func newHierarchy(z dataset.Dense, alpha float64) *hierarchy {
	h := &hierarchy{centres: z, groups: make([]group, z.Rows), alpha: alpha, squared: make([]float32, z.Rows)}
	for i := range int32(z.Rows) {
		h.groups[i] = group{rows: []int32{i}, term: h.term(1, 0)}
		h.live = append(h.live, i)
		h.look(int(i))
	}
	return h
}

func (h *hierarchy) term(n, scatter float64) float64 { return n * math.Log((scatter+h.alpha)/n) }

// joined returns the size and scatter of two groups together, given the squared distance between their centres.
func joined(a, b *group, squared float32) (n, scatter float64) {
	na, nb := float64(len(a.rows)), float64(len(b.rows))
	return na + nb, a.scatter + b.scatter + float64(squared)*na*nb/(na+nb)
}

// look finds the best partner of the group at this place in live, among those before it.
func (h *hierarchy) look(place int) {
	g, older := &h.groups[h.live[place]], h.live[:place]
	g.cost, g.seen = math.Inf(1), h.merges
	kernel.SquaredDistances(h.squared[:place], h.centres.Row(int(h.live[place])), h.centres, older)
	// Among single rows the nearest is the cheapest, which spares most logarithms.
	nearestSingle := float32(math.Inf(1))
	for k, i := range older {
		other := &h.groups[i]
		if len(other.rows) == 1 {
			if h.squared[k] >= nearestSingle {
				continue
			}
			nearestSingle = h.squared[k]
		}
		if cost := h.term(joined(g, other, h.squared[k])) - g.term - other.term; cost < g.cost {
			g.partner, g.cost = i, cost
		}
	}
}

// cheapest returns the group whose merge with its partner costs least of all.
func (h *hierarchy) cheapest() int32 {
	for {
		place, least := 0, math.Inf(1)
		for k, i := range h.live {
			if cost := h.groups[i].cost; cost < least {
				place, least = k, cost
			}
		}
		if g := &h.groups[h.live[place]]; h.groups[g.partner].born <= g.seen {
			return h.live[place]
		}
		h.look(place)
	}
}

func (h *hierarchy) merge(i int32) {
	g := &h.groups[i]
	j, other := g.partner, &h.groups[g.partner]
	centre := h.centres.Row(int(i))
	kernel.SquaredDistances(h.squared[:1], centre, h.centres, []int32{j})
	n, scatter := joined(g, other, h.squared[0])
	share := float32(float64(len(other.rows)) / n)
	for c, v := range h.centres.Row(int(j)) {
		centre[c] += share * (v - centre[c])
	}
	h.merges++
	g.rows, g.scatter, g.term = append(g.rows, other.rows...), scatter, h.term(n, scatter)
	g.born, other.born, other.rows = h.merges, h.merges, nil
	h.live = append(slices.DeleteFunc(h.live, func(k int32) bool { return k == i || k == j }), i)
	h.look(len(h.live) - 1)
}
