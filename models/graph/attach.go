package graph

import "microtome/dataset"

// Attach returns the symmetric graph g of the points with a node added for each
// place. A place links to as many of the nearest points as a point does on
// average, and never to another place, so that none is cut off from the points.
func Attach(g *dataset.Sparse, points, places []dataset.Point) *dataset.Sparse {
	degree := max(1, (len(g.Index)+g.Rows/2)/g.Rows)
	return Symmetrize(dataset.Above(g.Rows+len(places), []*dataset.Sparse{g, NearestAmong(places, points, degree)}))
}
