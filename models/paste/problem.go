package paste

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/transport"
)

// problem is a fused Gromov-Wasserstein problem that fits in memory.
type problem struct {
	a, b       cloud
	expression dataset.Dense
	// scale takes the clouds' distances to the objective's.
	alpha, overlap, scale float64
}

// weight is that of distances when expression has weight one.
func (p problem) weight() float64 { return p.alpha / (1 - p.alpha) * p.scale * p.scale }

// linearProblem returns a solver and room for its costs. For a partial plan, one
// more row and column take up the unmatched mass, at no cost.
func (p problem) linearProblem() (*transport.Solver, dataset.Dense) {
	supply, demand, whole := p.a.masses, p.b.masses, p.a.mass()
	if spare := min(int64(math.Round((1-p.overlap)*float64(whole))), whole-1); spare > 0 {
		supply, demand = append(slices.Clip(supply), spare), append(slices.Clip(demand), spare)
	}
	return transport.New(supply, demand), dataset.NewDense(len(supply), len(demand))
}

// inner views the costs between real points.
func (p problem) inner(costs dataset.Dense) dataset.Dense {
	return costs.RowRange(0, len(p.a.points)).ColRange(0, len(p.b.points))
}

// forbid keeps the spare row from serving the spare column, by a cost that no
// exchange can repay: bound is at least the size of any other.
func (p problem) forbid(costs dataset.Dense, bound float64) {
	if costs.Rows > len(p.a.points) {
		costs.Data[len(costs.Data)-1] = float32(4 * bound)
	}
}

// matched drops the spare row and column from flows.
func (p problem) matched(flows []transport.Flow) []transport.Flow {
	return slices.DeleteFunc(flows, func(f transport.Flow) bool {
		return int(f.Row) == len(p.a.points) || int(f.Col) == len(p.b.points)
	})
}

func matchesOf(flows []transport.Flow, whole int64) []Match {
	plan := make([]Match, len(flows))
	for k, f := range flows {
		plan[k] = Match{f.Row, f.Col, float64(f.Mass) / float64(whole)}
	}
	return plan
}

// byPosition returns the cheapest plan by the distance between centred positions.
func (p problem) byPosition() []Match {
	solver, costs := p.linearProblem()
	for i, a := range p.a.points {
		for j, b := range p.b.points {
			costs.Row(i)[j] = float32(length(a - b))
		}
	}
	p.forbid(costs, largest(costs))
	return matchesOf(p.matched(solver.Solve(costs)), p.a.mass())
}

// byMotion joins the points that a motion brings together, or the nearest if there are none.
func (p problem) byMotion(m motion) (plan []Match) {
	near := graph.NearestAmong(asPoints(p.a.points), asPoints(m.applyAll(p.b.points)), 1)
	reach := max(float32(2*spacingOf(p.b.points)), slices.Min(near.Value))
	for i, j := range near.Index {
		if near.Value[i] <= reach {
			plan = append(plan, Match{int32(i), j, 1})
		}
	}
	return plan
}
