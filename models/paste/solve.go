package paste

import (
	"math"

	"microtome/dataset"
	"microtome/models/transport"
)

const (
	mostSteps = 200
	// The descent stops at a step that gains less than this share of the objective.
	tolerance = 1e-6
)

// solution is a plan between a problem's clouds.
type solution struct {
	problem
	geometry
	plan []Match
	summary
	// linear is the plan's cost in expression.
	linear float64
	steps  int
	// vertex is the last solution of the linear problem.
	vertex []transport.Flow
}

// solve descends by conditional gradient. The start, which need not be feasible,
// only gives the first gradient.
//
// While the plan is still moving, a vertex that is nearly the best does as well
// as the best, so the simplex is run to its end only once the descent stalls.
func (p problem) solve(start []Match) solution {
	s := solution{problem: p, geometry: newGeometry([2]basis{newBasis(p.a.points), newBasis(p.b.points)}, p.a.points, p.b.points)}
	s.summary = s.summarise(withMass(start, p.overlap))
	solver, gradient := p.linearProblem()
	reach := max(diameter(p.a.points), diameter(p.b.points))
	p.forbid(gradient, largest(p.expression)+4*p.weight()*reach*reach)
	for stalled := true; s.steps < mostSteps; s.steps++ {
		left, right := s.slopes(s.summary, p.weight())
		addProduct(p.inner(gradient), p.expression, left, right)
		passes := 1
		if stalled {
			passes = math.MaxInt
		}
		flows, optimal := solver.Improve(gradient, passes)
		s.vertex = p.matched(flows)
		if stalled = !s.advance(matchesOf(s.vertex, p.a.mass()), gradient); stalled && optimal {
			break
		}
	}
	return s
}

// advance moves to the best plan on the line to a vertex, and reports whether that gained enough to go on.
func (s *solution) advance(vertex []Match, gradient dataset.Dense) bool {
	if s.plan == nil {
		s.plan, s.summary, s.linear = vertex, s.summarise(vertex), along(vertex, s.expression)
		return true
	}
	direction := mix(1, vertex, -1, s.plan)
	if len(direction) == 0 {
		return false
	}
	change := s.summarise(direction)
	slope, curvature, step := along(direction, gradient), s.weight()*s.value(change), 1.0
	if curvature > 0 {
		step = min(1, -slope/(2*curvature))
	}
	gain := -step * (slope + step*curvature)
	if step <= 0 || gain <= 0 {
		return false
	}
	s.addScaled(step, change)
	s.plan = mix(step, vertex, 1-step, s.plan)
	s.linear = along(s.plan, s.expression)
	return gain > tolerance*math.Abs(s.linear+s.weight()*s.value(s.summary))
}
