package transport

import (
	"math"

	"microtome/dataset"
)

const (
	// A problem with more nodes than smallest starts from the prices of a sample,
	// which has one node in every thinning.
	smallest, thinning = 200, 4
	// firstPerRow arcs of each row make the first list.
	firstPerRow = 12
)

// start builds the first basis and list of arcs.
func (s *Solver) start(cost dataset.Dense) {
	potential := make([]float64, cost.Rows+cost.Cols)
	if len(potential) > smallest {
		s.guessPrices(potential[cost.Rows:], cost)
	}
	s.tree = newTree(cost.Rows, cost.Cols, s.greedy(cost, potential[cost.Rows:]))
	s.admit(s.cheapestArcs(cost, potential, math.Inf(1), firstPerRow))
}

// guessPrices solves a sample of the problem, and gives each column the least
// potential at which no sampled row would gain by it.
func (s *Solver) guessPrices(prices []float64, cost dataset.Dense) {
	draws := (cost.Rows + cost.Cols) / (2 * thinning)
	rows, supply := sample(s.supply, draws)
	cols, demand := sample(s.demand, draws)
	few := dataset.NewDense(len(rows), len(cols))
	for k, i := range rows {
		copy(few.Row(k), dataset.Pick(cost.Row(i), cols))
	}
	small := New(supply, demand)
	small.Solve(few)
	for k, i := range rows {
		for j, c := range cost.Row(i) {
			if price := small.potential[k] - float64(c); k == 0 || price > prices[j] {
				prices[j] = price
			}
		}
	}
}

// sample draws at even steps of the running mass, and returns what it hit and how often.
func sample(masses []int64, draws int) (hit []int, times []int64) {
	step, running, drawn := float64(total(masses))/float64(draws), int64(0), int64(0)
	for i, mass := range masses {
		running += mass
		if due := int64(float64(running)/step + 0.5); due > drawn {
			hit, times, drawn = append(hit, i), append(times, due-drawn), due
		}
	}
	return hit, times
}

// greedy lets each row in turn fill the cheapest columns that have room. Every
// arc but the last exhausts exactly one of its ends, so they form a spanning tree.
func (s *Solver) greedy(cost dataset.Dense, prices []float64) []Flow {
	room, open := make([]int64, cost.Cols), make([]int32, cost.Cols)
	for j, demand := range s.demand {
		room[j], open[j] = demand*s.unit, int32(j)
	}
	room[cost.Cols-1] += int64(cost.Rows)
	arcs := make([]Flow, 0, cost.Rows+cost.Cols)
	for i, supply := range s.supply {
		row := cost.Row(i)
		for left := supply*s.unit + 1; left > 0; {
			best, least := 0, math.Inf(1)
			for k, j := range open {
				if price := float64(row[j]) + prices[j]; price < least {
					best, least = k, price
				}
			}
			j := open[best]
			mass := min(left, room[j])
			arcs, left = append(arcs, Flow{int32(i), j, mass}), left-mass
			if room[j] -= mass; room[j] == 0 {
				open = append(open[:best], open[best+1:]...)
			}
		}
	}
	return arcs
}
