// Package transport solves the linear transport problem exactly, by the network
// simplex method.
//
// Masses are integers, so marginals hold without rounding. The simplex pivots
// among a short list of arcs, and a pass over all costs then adds those that
// would still improve the plan. A Solver keeps its basis and its list, so solving
// again for similar costs takes few pivots.
package transport

import (
	"cmp"
	"math"
	"slices"

	"microtome/dataset"
)

// Flow is the mass that goes from one row to one column.
type Flow struct {
	Row, Col int32
	Mass     int64
}

// Solver moves fixed supplies, one for each row, to fixed demands.
type Solver struct {
	supply, demand []int64
	// unit is the number of the tree's units in one of the caller's. Each row gets
	// one more, and the last column takes those, so that no basis is degenerate
	// and the simplex cannot cycle (Orden 1956).
	unit int64
	tree
	arcs []arc
	// tolerance is the least gain per unit of mass that is worth a pivot.
	tolerance float64
}

// New returns a solver for positive masses with equal totals. The total times
// twice the number of rows must fit in an int64.
func New(supply, demand []int64) *Solver {
	unit := int64(2*len(supply) + 1)
	if mass := total(supply); mass != total(demand) || mass >= math.MaxInt64/unit || min(slices.Min(supply), slices.Min(demand)) <= 0 {
		panic("transport: masses must be positive, with equal totals that do not overflow")
	}
	return &Solver{supply: supply, demand: demand, unit: unit}
}

// Solve returns a cheapest plan for finite costs, in order of row and column. It
// is a vertex, with fewer flows than there are rows and columns.
func (s *Solver) Solve(cost dataset.Dense) []Flow {
	flows, _ := s.Improve(cost, math.MaxInt)
	return flows
}

// Improve is Solve with at most the given number of passes over the costs. It
// reports whether the last pass proved the plan cheapest.
func (s *Solver) Improve(cost dataset.Dense, passes int) (flows []Flow, optimal bool) {
	if cost.Rows != len(s.supply) || cost.Cols != len(s.demand) {
		panic("transport: the costs do not match the masses")
	}
	if s.nodes == nil {
		s.start(cost)
	}
	s.reprice(cost)
	s.descend()
	for ; passes > 0 && !optimal; passes-- {
		better := s.cheapestArcs(cost, s.potential, -s.tolerance, addedPerRow)
		if optimal = len(better) == 0; !optimal {
			s.admit(better)
			s.descend()
		}
	}
	return s.flows(), optimal
}

func (s *Solver) flows() []Flow {
	flows := make([]Flow, 0, len(s.nodes))
	for child, n := range s.nodes {
		if mass := (n.flow + s.unit/2) / s.unit; mass > 0 {
			row, col := s.ends(int32(child))
			flows = append(flows, Flow{row, col, mass})
		}
	}
	slices.SortFunc(flows, func(a, b Flow) int { return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col)) })
	return flows
}

func total(masses []int64) (sum int64) {
	for _, mass := range masses {
		sum += mass
	}
	return sum
}
