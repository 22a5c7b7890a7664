package graph

import (
	"cmp"
	"slices"

	"microtome/dataset"
	"microtome/parallel"
)

// twoRings is the number of spots within two steps on a hexagonal lattice.
const twoRings = 18

// Surroundings returns the directed graph from each node to those nearest to it
// along at most two edges of g: up to 18, or twice the mean degree if that is
// more, but at most a third of the nodes. Unlike Nearest it never crosses a gap
// that g respects.
func Surroundings(g *dataset.Sparse) *dataset.Sparse {
	type path struct {
		end    int32
		length float32
	}
	const grain = 512
	limit := min(max(twoRings, 2*len(g.Index)/max(1, g.Rows)), g.Rows/3)
	blocks := make([]*dataset.Sparse, (g.Rows+grain-1)/grain)
	parallel.For(g.Rows, grain, func(lo, hi int) {
		block, place := dataset.NewSparse(g.Cols), map[int32]int{}
		var paths []path
		reach := func(end int32, length float32) {
			if at, seen := place[end]; seen {
				paths[at].length = min(paths[at].length, length)
				return
			}
			place[end], paths = len(paths), append(paths, path{end, length})
		}
		for i := lo; i < hi; i++ {
			clear(place)
			paths = paths[:0]
			neighbours, distances := g.Row(i)
			for k, j := range neighbours {
				reach(j, distances[k])
				further, beyond := g.Row(int(j))
				for l, end := range further {
					if int(end) != i {
						reach(end, distances[k]+beyond[l])
					}
				}
			}
			slices.SortFunc(paths, func(a, b path) int { return cmp.Or(cmp.Compare(a.length, b.length), cmp.Compare(a.end, b.end)) })
			nearest := paths[:min(limit, len(paths))]
			slices.SortFunc(nearest, func(a, b path) int { return cmp.Compare(a.end, b.end) })
			for _, p := range nearest {
				block.Append(p.end, p.length)
			}
			block.EndRow()
		}
		blocks[lo/grain] = block
	})

	all := dataset.NewSparse(g.Cols)
	for _, block := range blocks {
		for i := range block.Rows {
			ends, lengths := block.Row(i)
			all.Index, all.Value = append(all.Index, ends...), append(all.Value, lengths...)
			all.EndRow()
		}
	}
	return all
}
