package stkeep

import (
	"slices"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/graph"
	"microtome/models/random"
	"microtome/models/reduce"
	"microtome/models/stats"
)

// tinyArea is the size below which a separate area is no region of its own.
const tinyArea = 10

// NamedRegions numbers the spots' regions. The spots without a name form one more.
func NamedRegions(names []string) []int {
	regions := stats.Codes(names)
	extra := slices.Max(regions) + 1
	for spot, region := range regions {
		if region < 0 {
			regions[spot] = extra
		}
	}
	return regions
}

// DeriveRegions clusters the codes, averaged in space, into count regions.
func DeriveRegions(codes dataset.Dense, positions []dataset.Point, count int, seed random.Stream) ([]int, error) {
	const neighbours = 18
	return cluster.KMeans(graph.Average(graph.Nearest(positions, neighbours), reduce.UnitRows(codes)), min(count, codes.Rows), seed)
}

// SplitRegions makes each connected area of a region a region of its own. A tiny
// area joins the one that it touches most, unless it is its region's largest.
func SplitRegions(regions []int, positions []dataset.Point) []int {
	g := graph.Symmetrize(graph.Nearest(positions, graphSpots-1))
	area := areasOf(g, regions)
	spots, largest := members(area), slices.Repeat([]int{-1}, slices.Max(regions)+1)
	for a := range spots {
		if kept := &largest[regions[spots[a][0]]]; *kept < 0 || len(spots[a]) > len(spots[*kept]) {
			*kept = a
		}
	}
	// home is the area that each has joined, or -1 while it waits to touch one that stays.
	home := make([]int, len(spots))
	var waiting []int
	for a := range spots {
		if home[a] = a; len(spots[a]) < tinyArea && largest[regions[spots[a][0]]] != a {
			home[a], waiting = -1, append(waiting, a)
		}
	}
	for before := -1; len(waiting) != before; {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(a int) bool {
			home[a] = mostTouched(g, spots[a], func(spot int32) int { return home[area[spot]] })
			return home[a] >= 0
		})
	}
	for _, a := range waiting {
		home[a] = largest[regions[spots[a][0]]]
	}
	return cluster.BySize(dataset.Pick(home, area))
}

// areasOf numbers the connected pieces of the regions.
func areasOf(g *dataset.Sparse, regions []int) []int {
	area, count := slices.Repeat([]int{-1}, len(regions)), 0
	for first := range regions {
		if area[first] >= 0 {
			continue
		}
		area[first] = count
		for open := []int32{int32(first)}; len(open) > 0; {
			neighbours, _ := g.Row(int(open[0]))
			open = open[1:]
			for _, j := range neighbours {
				if area[j] < 0 && regions[j] == regions[first] {
					area[j], open = count, append(open, j)
				}
			}
		}
		count++
	}
	return area
}

// mostTouched returns the commonest group among the spots' neighbours, or -1 if they have none.
func mostTouched(g *dataset.Sparse, spots []int, groupOf func(spot int32) int) int {
	touches, most := map[int]int{}, -1
	for _, spot := range spots {
		neighbours, _ := g.Row(spot)
		for _, j := range neighbours {
			if group := groupOf(j); group >= 0 {
				if touches[group]++; touches[group] > touches[most] {
					most = group
				}
			}
		}
	}
	return most
}
