// Package graph builds spatial graphs and moves values along them. A graph is
// a square sparse matrix without a diagonal whose values are distances; an
// edge between coinciding points is stored as an explicit zero. Coordinates
// must be finite.
package graph

import (
	"math"

	"microtome/dataset"
	"microtome/parallel"
)

// Nearest returns the directed graph from each point to the k others nearest
// to it, or to all others if there are fewer. Ties go to the lower index.
func Nearest(points []dataset.Point, k int) *dataset.Sparse {
	return nearestWithin(points, k, math.Inf(1))
}

// NearestAmong returns a row for each query with the distances to its k nearest points.
func NearestAmong(queries, points []dataset.Point, k int) *dataset.Sparse {
	sites := sitesOf(queries)
	return newTree(points).neighbours(sites, false, min(k, len(points)), math.Inf(1))
}

// Within returns the symmetric graph of points at most radius apart. Each point
// chooses no more than limit others, nearest first, which bounds the graph
// where points pile up.
func Within(points []dataset.Point, radius float64, limit int) *dataset.Sparse {
	return Symmetrize(nearestWithin(points, limit, radius))
}

func nearestWithin(points []dataset.Point, k int, radius float64) *dataset.Sparse {
	t := newTree(points)
	// In the tree's order, successive queries visit the same memory.
	return t.neighbours(t.sites, true, min(k, len(points)-1), radius)
}

const nobody = math.MaxInt32

// neighbours answers each query in the row of its index. Queries that are the
// tree's own sites do not find themselves.
func (t *tree) neighbours(queries []site, own bool, k int, radius float64) *dataset.Sparse {
	n := len(queries)
	g := &dataset.Sparse{Rows: n, Cols: len(t.sites), Start: make([]int, n+1)}
	if k <= 0 {
		return g
	}
	g.Index, g.Value = make([]int32, n*k), make([]float32, n*k)
	parallel.For(n, 512, func(lo, hi int) {
		best := make([]candidate, k)
		for _, query := range queries[lo:hi] {
			row := int(query.index)
			if !own {
				query.index = nobody
			}
			for i := range best {
				best[i] = candidate{radius * radius, nobody}
			}
			t.search(1, t.sites, &query, best)
			g.Start[row+1] = storeByIndex(g.Index[row*k:][:k], g.Value[row*k:][:k], best)
		}
	})
	end := 0
	for row := range n {
		found := g.Start[row+1]
		copy(g.Index[end:], g.Index[row*k:][:found])
		copy(g.Value[end:], g.Value[row*k:][:found])
		end += found
		g.Start[row+1] = end
	}
	g.Index, g.Value = g.Index[:end], g.Value[:end]
	return g
}

// storeByIndex writes the candidates that were found as a sparse row, and counts them.
func storeByIndex(index []int32, distance []float32, best []candidate) int {
	for found, c := range best {
		if c.index == nobody {
			return found
		}
		i := found
		for ; i > 0 && index[i-1] > c.index; i-- {
			index[i], distance[i] = index[i-1], distance[i-1]
		}
		index[i], distance[i] = c.index, float32(math.Sqrt(c.squared))
	}
	return len(best)
}
