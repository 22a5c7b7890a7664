package joint

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
)

// linked is how many spots of an adjacent section a spot is linked to.
const linked = 3

// Section is one sample's places and its own symmetric graph.
type Section struct {
	Points []dataset.Point
	Graph  *dataset.Sparse
	// Stacked says that the section lies on the one before, and in its frame.
	Stacked bool
}

// edges collects a graph over all sections' nodes.
type edges []dataset.Entry

func (e *edges) add(g *dataset.Sparse, firstRow, firstCol int, length func(row int, col int32, stored float32) float32) {
	for i := range g.Rows {
		cols, stored := g.Row(i)
		for k, j := range cols {
			*e = append(*e, dataset.Entry{Row: int32(firstRow + i), Col: int32(firstCol) + j, Value: length(i, j, stored[k])})
		}
	}
}

// graph keeps edges of length zero, which dataset.Compress would drop.
func (e edges) graph(nodes int) *dataset.Sparse {
	slices.SortFunc(e, func(a, b dataset.Entry) int { return int(a.Row-b.Row)<<32 + int(a.Col-b.Col) })
	g := dataset.NewSparse(nodes)
	for node := range nodes {
		for ; len(e) > 0 && int(e[0].Row) == node; e = e[1:] {
			g.Append(e[0].Col, e[0].Value)
		}
		g.EndRow()
	}
	return graph.Symmetrize(g)
}

// own returns the sections' own edges, measured between the points as they are
// now, and where each section's nodes start and the last one's end.
func own(sections []Section) (e edges, starts []int) {
	starts = []int{0}
	for k, s := range sections {
		e.add(s.Graph, starts[k], starts[k], func(i int, j int32, _ float32) float32 {
			return float32(math.Hypot(s.Points[i].X-s.Points[j].X, s.Points[i].Y-s.Points[j].Y))
		})
		starts = append(starts, starts[k]+len(s.Points))
	}
	return e, starts
}

// Separate returns the sections' own graphs as one, with no edge between sections.
func Separate(sections []Section) *dataset.Sparse {
	e, starts := own(sections)
	return e.graph(starts[len(sections)])
}

// Layered adds edges from each spot of the larger of two adjacent sections to its
// three nearest in the other. Sections count as one pitch apart.
func Layered(sections []Section) *dataset.Sparse {
	e, starts := own(sections)
	gap := graph.Pitch(sections[0].Points)
	for k := range len(sections) - 1 {
		from, to := k, k+1
		if len(sections[to].Points) > len(sections[from].Points) {
			from, to = to, from
		}
		near := graph.NearestAmong(sections[from].Points, sections[to].Points, linked)
		// Where one section ends, the other's spots would all be linked to its edge.
		e.add(nearerThan(near, 3*gap), starts[from], starts[to], func(_ int, _ int32, d float32) float32 { return float32(math.Hypot(float64(d), gap)) })
	}
	return e.graph(starts[len(sections)])
}

func nearerThan(g *dataset.Sparse, limit float64) *dataset.Sparse {
	near := dataset.NewSparse(g.Cols)
	for i := range g.Rows {
		cols, distances := g.Row(i)
		for k, d := range distances {
			if float64(d) < limit {
				near.Append(cols[k], d)
			}
		}
		near.EndRow()
	}
	return near
}

// Flat lays the sections in one plane, and links them there by one section's
// rule: a radius on lattices, and otherwise the given number of neighbours.
func Flat(sections []Section, lattice bool, neighbours int) *dataset.Sparse {
	const perSection = 8 // a lattice has at most seven spots within reach of any place
	if !lattice {
		return graph.Symmetrize(graph.Nearest(Points(sections), neighbours))
	}
	return graph.Within(Points(sections), graph.Reach*graph.Pitch(sections[0].Points), perSection*len(sections))
}

// Points returns all sections' points.
func Points(sections []Section) (points []dataset.Point) {
	for _, s := range sections {
		points = append(points, s.Points...)
	}
	return points
}

// Arrange puts all sections in one frame, at the first one's pitch. A run of
// stacked sections moves as one, and lies far from the next, so that no spot's
// neighbours are in a section that it is not stacked with.
func Arrange(sections []Section) (arranged []Section) {
	pitch, left := graph.Pitch(sections[0].Points), 0.0
	for len(sections) > 0 {
		length := 1
		for length < len(sections) && sections[length].Stacked {
			length++
		}
		run := sections[:length]
		low, high, scale := run[0].Points[0], run[0].Points[0], 1.0
		for _, p := range Points(run) {
			low, high = dataset.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, dataset.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
		}
		if own := graph.Pitch(run[0].Points); own > 0 && pitch > 0 {
			scale = pitch / own
		}
		diagonal := scale * math.Hypot(high.X-low.X, high.Y-low.Y)
		if arranged == nil { // the first run keeps its frame
			left, low = low.X-diagonal, dataset.Point{X: low.X}
		}
		for _, s := range run {
			s.Points = slices.Clone(s.Points)
			for i, p := range s.Points {
				s.Points[i] = dataset.Point{X: left + diagonal + scale*(p.X-low.X), Y: scale * (p.Y - low.Y)}
			}
			arranged = append(arranged, s)
		}
		sections, left = sections[length:], left+3*diagonal
	}
	return arranged
}
