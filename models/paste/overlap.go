package paste

import (
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/parallel"
)

const (
	leastOverlap = 0.05
	// PASTE matches sections whole if their outlines share more than this.
	nearlyWhole = 0.8
)

// covering lists the points of each section that lie within reach of the other.
func covering(a, b []complex128, reach float64) (rows, cols []int) {
	within := func(own, other []complex128) (listed []int) {
		for i, distance := range graph.NearestAmong(asPoints(own), asPoints(other), 1).Value {
			if float64(distance) <= reach {
				listed = append(listed, i)
			}
		}
		return listed
	}
	return within(a, b), within(b, a)
}

// scanOverlap is PASTE2's estimate, on a coarse copy. Matched spots are most
// scattered at half the true overlap, so it is twice the overlap at which they are.
func (p problem) scanOverlap(placed motion) float64 {
	const levels, scannedPoints = 20, 600
	coarse := p
	coarse.a, coarse.b = p.a.coarse(scannedPoints), p.b.coarse(scannedPoints)
	// One point stands for each group: their mean would lack the noise that scatters matches.
	coarse.expression = dataset.NewDense(len(coarse.a.groups), len(coarse.b.groups))
	for r, row := range coarse.a.groups {
		for c, col := range coarse.b.groups {
			coarse.expression.Row(r)[c] = p.expression.Row(row[len(row)/2])[col[len(col)/2]]
		}
	}
	start := coarse.byMotion(placed)
	overlapAt := func(level int) float64 { return min(float64(level+1)/levels, 0.99) }
	scores := [2][]float64{make([]float64, levels), make([]float64, levels)}
	parallel.For(levels, 1, func(level, _ int) {
		trial := coarse
		trial.overlap = overlapAt(level)
		first, second := make([]bool, len(trial.a.points)), make([]bool, len(trial.b.points))
		for _, m := range trial.solve(start).plan {
			first[m.First], second[m.Second] = true, true
		}
		scores[0][level], scores[1][level] = scatter(trial.a.points, first), scatter(trial.b.points, second)
	})
	level := min(slices.Index(scores[0], slices.Max(scores[0])), slices.Index(scores[1], slices.Max(scores[1])))
	return min(2*overlapAt(level), 1)
}

// scatter is the share of edges that join a marked point to an unmarked one,
// among the four nearest of the points within the marked ones' convex hull.
func scatter(points []complex128, marked []bool) float64 {
	var chosen, inside []complex128
	for i, z := range points {
		if marked[i] {
			chosen = append(chosen, z)
		}
	}
	corners, marks := hull(chosen), []bool{}
	if len(corners) < 3 {
		return 0
	}
	for i, z := range points {
		within := true
		for k, corner := range corners {
			within = within && leftOf(corner, corners[(k+1)%len(corners)], z) > -1e-9
		}
		if within {
			inside, marks = append(inside, z), append(marks, marked[i])
		}
	}
	edges, mixed := graph.Symmetrize(graph.Nearest(asPoints(inside), 4)), 0
	for i := range edges.Rows {
		others, _ := edges.Row(i)
		for _, j := range others {
			if marks[i] != marks[j] {
				mixed++
			}
		}
	}
	return float64(mixed) / float64(len(edges.Index))
}
