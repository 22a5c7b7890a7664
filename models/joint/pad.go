package joint

import (
	"cmp"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
)

// Padded is a stack with unobserved nodes added after its spots.
type Padded struct {
	Points []dataset.Point
	// Depth counts sections from zero; a node between two has a half.
	Depth []float64
	Graph *dataset.Sparse
}

// Pad adds a node at the midpoint of each edge of g, which is Separate or Layered,
// and links every node to its nearest in space, where sections lie gap apart.
func Pad(sections []Section, g *dataset.Sparse, gap float64) Padded {
	p := Padded{Points: Points(sections)}
	// A node's height is its point's x, so that padding heights pads them in step.
	var heights []dataset.Point
	for k, s := range sections {
		heights = append(heights, slices.Repeat([]dataset.Point{{X: float64(k)}}, len(s.Points))...)
	}
	p.Points = graph.Pad(p.Points, g)
	levels := make([][]int, 2*len(sections)-1)
	for node, height := range graph.Pad(heights, g) {
		p.Depth = append(p.Depth, height.X)
		levels[int(2*height.X)] = append(levels[int(2*height.X)], node)
	}
	if gap == 0 {
		p.Graph = graph.Symmetrize(graph.Nearest(p.Points, graph.PaddedNeighbours))
		return p
	}
	var e edges
	for level := range levels {
		e = append(e, nearestInSpace(p.Points, levels, level, gap/2)...)
	}
	p.Graph = e.graph(len(p.Points))
	return p
}

// nearestInSpace links the nodes of one level to their nearest, which it seeks
// as far as the next section on either side.
func nearestInSpace(points []dataset.Point, levels [][]int, level int, rise float64) (e edges) {
	nodes := levels[level]
	found := make([]edges, len(nodes))
	for other := max(0, level-2); other <= min(len(levels)-1, level+2); other++ {
		if len(nodes) == 0 || len(levels[other]) == 0 {
			continue
		}
		near := graph.NearestAmong(dataset.Pick(points, nodes), dataset.Pick(points, levels[other]), graph.PaddedNeighbours+1)
		for i, node := range nodes {
			cols, distances := near.Row(i)
			for k, j := range cols {
				if to := levels[other][j]; to != node {
					length := math.Hypot(float64(distances[k]), rise*float64(other-level))
					found[i] = append(found[i], dataset.Entry{Row: int32(node), Col: int32(to), Value: float32(length)})
				}
			}
			slices.SortStableFunc(found[i], func(a, b dataset.Entry) int { return cmp.Compare(a.Value, b.Value) })
			found[i] = found[i][:min(len(found[i]), graph.PaddedNeighbours)]
		}
	}
	return slices.Concat(found...)
}
