package paste

import (
	"math"
	"math/cmplx"
	"slices"

	"microtome/dataset"
	"microtome/models/transport"
	"microtome/parallel"
)

const (
	tileSpots = 400
	// Each sweep cuts its tiles at another angle, so that mass can cross the last one's borders.
	sweeps = 4
)

// refine takes a solution between groups to a plan between their spots, and
// returns it with its cost in expression. It cuts the first section into tiles
// and solves each exactly, against the mass that the plan so far gives it
// (domain decomposition; Bonafini and Schmitzer 2021). Time and memory are
// linear in the spots.
func (s solution) refine(a, b []complex128, c cost) (plan []Match, linear float64) {
	fine, whole := newGeometry(s.bases, a, b), s.a.mass()
	flows, current := spread(s.vertex, s.a, s.b), s.summary
	for sweep := range sweeps {
		left, right := fine.slopes(current, s.weight())
		byRow, turned := make([][]transport.Flow, len(a)), make([]complex128, len(a))
		for _, f := range flows {
			byRow[f.Row] = append(byRow[f.Row], f)
		}
		for i, z := range a {
			turned[i] = z * cmplx.Rect(1, float64(sweep)*math.Pi/2*math.Phi)
		}
		tiles := divide(turned, min(len(a), 1+max(len(a), len(b))/tileSpots))
		solved, costs := make([][]transport.Flow, len(tiles)), make([]float64, len(tiles))
		parallel.For(len(tiles), 1, func(t, _ int) {
			solved[t], costs[t] = solveTile(slices.Concat(dataset.Pick(byRow, tiles[t])...), c, left, right)
		})
		flows, linear = slices.Concat(solved...), 0
		for _, cost := range costs {
			linear += cost / float64(whole)
		}
		plan = matchesOf(flows, whole)
		slices.SortFunc(plan, byPlace)
		current = fine.summarise(plan)
	}
	return plan, linear
}

// spread shares each flow between two groups among their spots, filling one after another.
func spread(flows []transport.Flow, a, b cloud) (fine []transport.Flow) {
	sent, received := make([]int64, len(a.groups)), make([]int64, len(b.groups))
	next := func(c cloud, group int32, used int64) (spot int32, room int64) {
		each := c.masses[group] / int64(len(c.groups[group]))
		return int32(c.groups[group][used/each]), each - used%each
	}
	for _, f := range flows {
		for f.Mass > 0 {
			row, supply := next(a, f.Row, sent[f.Row])
			col, demand := next(b, f.Col, received[f.Col])
			mass := min(f.Mass, supply, demand)
			fine = append(fine, transport.Flow{Row: row, Col: col, Mass: mass})
			f.Mass, sent[f.Row], received[f.Col] = f.Mass-mass, sent[f.Row]+mass, received[f.Col]+mass
		}
	}
	return fine
}

// solveTile returns the best flows with the same marginals as those given, and their cost in expression.
func solveTile(flows []transport.Flow, c cost, left, right dataset.Dense) (better []transport.Flow, linear float64) {
	if len(flows) == 0 {
		return nil, 0
	}
	var rows, cols ends
	for _, f := range flows {
		rows.add(f.Row, f.Mass)
		cols.add(f.Col, f.Mass)
	}
	expression := c.between(slices.Collect(slices.Chunk(rows.spots, 1)), slices.Collect(slices.Chunk(cols.spots, 1)))
	gradient := dataset.NewDense(expression.Rows, expression.Cols)
	addProduct(gradient, expression, left.SelectRows(rows.spots), right.SelectRows(cols.spots))
	better = transport.New(rows.masses, cols.masses).Solve(gradient)
	for k, f := range better {
		linear += float64(f.Mass) * float64(expression.Row(int(f.Row))[f.Col])
		better[k].Row, better[k].Col = int32(rows.spots[f.Row]), int32(cols.spots[f.Col])
	}
	return better, linear
}

// ends lists the spots on one side of some flows, with their masses.
type ends struct {
	spots  []int
	masses []int64
	place  map[int32]int
}

func (e *ends) add(spot int32, mass int64) {
	if e.place == nil {
		e.place = map[int32]int{}
	}
	if _, seen := e.place[spot]; !seen {
		e.place[spot], e.spots, e.masses = len(e.spots), append(e.spots, int(spot)), append(e.masses, 0)
	}
	e.masses[e.place[spot]] += mass
}
