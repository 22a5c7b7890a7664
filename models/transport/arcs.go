package transport

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/parallel"
)

const (
	// addedPerRow arcs of a row of average mass join the list in one pass.
	addedPerRow = 4
	// keptPerNode bounds the list, which keeps the arcs of least reduced cost.
	keptPerNode = 8
	// searched arcs are compared for each pivot.
	searched = 128
)

// arc is a candidate for the basis, between two nodes.
type arc struct {
	row, col int32
	cost     float32
}

func (a arc) reduced(potential []float64) float64 {
	return float64(a.cost) - potential[a.row] + potential[a.col]
}

// reprice takes on new costs.
func (s *Solver) reprice(cost dataset.Dense) {
	for k := range s.arcs {
		a := &s.arcs[k]
		a.cost = cost.Row(int(a.row))[a.col-s.rows]
	}
	largest := 0.0
	s.potential[s.root] = 0
	for at := s.next[s.root]; at != s.root; at = s.next[at] {
		row, col := s.ends(at)
		step := float64(cost.Row(int(row))[col])
		if at != row {
			step = -step
		}
		s.potential[at] = s.potential[s.nodes[at].parent] + step
		largest = max(largest, math.Abs(s.potential[at]), math.Abs(step))
	}
	s.tolerance = 1e-11 * largest
}

// descend pivots until no listed arc improves the plan, taking the best of each block in turn.
func (s *Solver) descend() {
	potential := s.potential
	for lo, fruitless := 0, 0; fruitless < len(s.arcs); {
		block := s.arcs[lo:min(lo+searched, len(s.arcs))]
		best, least := none, -s.tolerance
		for k, a := range block {
			if reduced := a.reduced(potential); reduced < least {
				best, least = k, reduced
			}
		}
		if fruitless += len(block); best != none {
			s.pivot(block[best].row, block[best].col, least)
			fruitless = 0
		}
		lo = (lo + len(block)) % len(s.arcs)
	}
}

// admit adds arcs to the list, dropping the dearest of those there if it is full.
func (s *Solver) admit(arcs []arc) {
	if kept := keptPerNode * len(s.nodes); len(s.arcs) > kept+kept/2 {
		const sampled = 512
		costs := make([]float64, sampled)
		for k := range costs {
			costs[k] = s.arcs[k*len(s.arcs)/sampled].reduced(s.potential)
		}
		slices.Sort(costs)
		limit := max(costs[sampled*kept/len(s.arcs)], s.tolerance)
		s.arcs = slices.DeleteFunc(s.arcs, func(a arc) bool { return a.reduced(s.potential) > limit })
	}
	// Scattering them gives each block arcs from everywhere.
	for _, a := range arcs {
		place := int(uint64(len(s.arcs)) * 0x9e3779b97f4a7c15 >> 33 % uint64(len(s.arcs)+1))
		s.arcs = append(s.arcs, a)
		s.arcs[place], s.arcs[len(s.arcs)-1] = a, s.arcs[place]
	}
}

type offer struct {
	col   int32
	price float64
}

// cheapestArcs returns each row's cheapest arcs among those whose reduced cost
// is below limit: perRow of them, or more for a row that must fill many columns.
func (s *Solver) cheapestArcs(cost dataset.Dense, potential []float64, limit float64, perRow int) []arc {
	const grain = 64
	share := float64(total(s.demand)) / float64(cost.Cols)
	parts := make([][]arc, (cost.Rows+grain-1)/grain)
	parallel.For(cost.Rows, grain, func(lo, hi int) {
		var offers []offer
		for i := lo; i < hi; i++ {
			row, quota := cost.Row(i), perRow*max(1, int(float64(s.supply[i])/share))
			offers = cheapest(offers[:0], row, potential[cost.Rows:], potential[i]+limit, quota)
			for _, o := range offers {
				parts[lo/grain] = append(parts[lo/grain], arc{int32(i), o.col + int32(cost.Rows), row[o.col]})
			}
		}
	})
	return slices.Concat(parts...)
}

// cheapest appends to offers at most quota columns, those of least price below limit.
func cheapest(offers []offer, costs []float32, potential []float64, limit float64, quota int) []offer {
	for j := firstBelow(costs, potential, 0, limit); j < len(costs); j = firstBelow(costs, potential, j+1, limit) {
		o := offer{int32(j), float64(costs[j]) + potential[j]}
		if len(offers) < quota {
			offers = append(offers, o)
		}
		k := len(offers) - 1
		for ; k > 0 && offers[k-1].price > o.price; k-- {
			offers[k] = offers[k-1]
		}
		if offers[k] = o; len(offers) == quota {
			limit = offers[quota-1].price
		}
	}
	return offers
}

func firstBelow(costs []float32, potential []float64, j int, limit float64) int {
	potential = potential[:len(costs)]
	for ; j+4 <= len(costs); j += 4 {
		c, p := costs[j:j+4:j+4], potential[j:j+4:j+4]
		if float64(c[0])+p[0] < limit || float64(c[1])+p[1] < limit || float64(c[2])+p[2] < limit || float64(c[3])+p[3] < limit {
			break
		}
	}
	for j < len(costs) && float64(costs[j])+potential[j] >= limit {
		j++
	}
	return j
}
