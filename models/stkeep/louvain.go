package stkeep

import (
	"slices"

	"microtome/dataset"
	"microtome/models/community"
	"microtome/models/graph"
	"microtome/models/random"
	"microtome/parallel"
)

// Seurat's defaults.
const (
	sharedNeighbours = 20
	leastOverlap     = 1.0 / 15
	louvainStarts    = 10
)

// Resolution is Seurat's default.
const Resolution = 0.8

// mostFollowers keeps the graph sparse where rows coincide: a row that more than
// this many count among their neighbours says nothing about any two of them.
const mostFollowers = 1000

// Louvain partitions the rows of an embedding on their shared-neighbour graph, as
// Seurat does. With a count above zero it looks for another resolution, that gives
// that many groups, and failing that returns the closest that it met.
func Louvain(x dataset.Dense, count int, resolution float64, seed random.Stream) (community.Partition, error) {
	nearest, err := nearestRows(x, sharedNeighbours, seed.Sub(0))
	if err != nil {
		return community.Partition{}, err
	}
	g, starts := sharedNeighbourGraph(nearest), make([]community.Partition, louvainStarts)
	first := 0
	if count > 0 {
		starts[0], _ = community.Louvain.WithCount(g, count, seed.Sub(1))
		resolution, first = starts[0].Resolution, 1
	}
	scores := make([]float64, len(starts))
	parallel.For(len(starts), 1, func(k, _ int) {
		if k >= first {
			starts[k] = community.Louvain.AtResolution(g, resolution, seed.Sub(2+k))
		}
		scores[k] = modularity(g, starts[k])
	})
	kept := 0
	for k, start := range starts {
		if scores[k] > scores[kept] && (count <= 0 || start.Count == starts[0].Count) {
			kept = k
		}
	}
	return starts[kept], nil
}

// sharedNeighbourGraph weighs each pair of rows by the Jaccard index of their neighbourhoods.
func sharedNeighbourGraph(nearest *dataset.Sparse) *dataset.Sparse {
	const blocks = 16
	n, followers := nearest.Rows, nearest.Transpose()
	grain := (n + blocks - 1) / blocks
	parts := make([]*dataset.Sparse, (n+grain-1)/grain)
	parallel.For(n, grain, func(lo, hi int) {
		part, shared := dataset.NewSparse(n), make([]uint8, n)
		var met []int32
		for i := lo; i < hi; i++ {
			own, _ := nearest.Row(i)
			met = met[:0]
			for _, neighbour := range own {
				if others, _ := followers.Row(int(neighbour)); len(others) <= mostFollowers {
					for _, j := range others {
						if shared[j]++; shared[j] == 1 {
							met = append(met, j)
						}
					}
				}
			}
			overlap := func(j int32) float32 { return float32(shared[j]) / float32(2*len(own)-int(shared[j])) }
			linked := slices.DeleteFunc(slices.Clone(met), func(j int32) bool { return int(j) == i || overlap(j) < leastOverlap })
			slices.Sort(linked)
			for _, j := range linked {
				part.Append(j, overlap(j))
			}
			for _, j := range own {
				// A row without edges would be a group of its own; this way it joins its neighbours'.
				if len(linked) == 0 && int(j) != i {
					part.Append(j, leastOverlap/sharedNeighbours)
				}
			}
			part.EndRow()
			for _, j := range met {
				shared[j] = 0
			}
		}
		parts[lo/grain] = part
	})
	return graph.Symmetrize(dataset.Above(n, parts))
}

func modularity(g *dataset.Sparse, p community.Partition) float64 {
	var inside, total float64
	strengths := make([]float64, p.Count)
	for i, label := range p.Labels {
		others, weights := g.Row(i)
		for k, j := range others {
			weight := float64(weights[k])
			strengths[label], total = strengths[label]+weight, total+weight
			if p.Labels[j] == label {
				inside += weight
			}
		}
	}
	for _, strength := range strengths {
		inside -= p.Resolution * strength * strength / total
	}
	return inside / total
}
