package paste

import (
	"cmp"
	"math"
	"slices"
)

// cloud is a section whose spots are pooled in compact groups, or each alone.
type cloud struct {
	groups [][]int
	points []complex128
	// masses are whole numbers, with the same total in both sections of a pair.
	masses []int64
}

// pool divides points of the given mass into count groups.
func pool(points []complex128, count int, mass int64) cloud {
	return cloud{points: points, masses: slices.Repeat([]int64{mass}, len(points))}.coarse(count)
}

// coarse pools the cloud's points further. The result's groups list those points.
func (c cloud) coarse(count int) cloud {
	pooled := cloud{groups: divide(c.points, min(count, len(c.points)))}
	for _, group := range pooled.groups {
		var sum complex128
		var mass int64
		for _, i := range group {
			sum, mass = sum+c.points[i], mass+c.masses[i]
		}
		pooled.points = append(pooled.points, sum/complex(float64(len(group)), 0))
		pooled.masses = append(pooled.masses, mass)
	}
	return pooled
}

func (c cloud) mass() (sum int64) {
	for _, mass := range c.masses {
		sum += mass
	}
	return sum
}

// divide cuts points across their longer side, again and again, into count
// groups of nearly equal size. Groups that are close in the list are close in space.
func divide(points []complex128, count int) (groups [][]int) {
	var cut func(members []int, count int)
	cut = func(members []int, count int) {
		if count == 1 {
			groups = append(groups, members)
			return
		}
		low, high := points[members[0]], points[members[0]]
		for _, i := range members {
			low, high = enclose(low, high, points[i])
		}
		along := func(i int) float64 { return real(points[i]) }
		if extent := high - low; imag(extent) > real(extent) {
			along = func(i int) float64 { return imag(points[i]) }
		}
		slices.SortFunc(members, func(i, j int) int { return cmp.Or(cmp.Compare(along(i), along(j)), i-j) })
		middle := len(members) * (count / 2) / count
		cut(members[:middle], count/2)
		cut(members[middle:], count-count/2)
	}
	members := make([]int, len(points))
	for i := range members {
		members[i] = i
	}
	cut(members, count)
	return groups
}

// enclose grows a box to hold z.
func enclose(low, high, z complex128) (complex128, complex128) {
	return complex(min(real(low), real(z)), min(imag(low), imag(z))), complex(max(real(high), real(z)), max(imag(high), imag(z)))
}

// hull returns the corners of the convex hull, anticlockwise (Andrew's monotone chain).
func hull(points []complex128) (corners []complex128) {
	sorted := slices.Clone(points)
	slices.SortFunc(sorted, func(a, b complex128) int {
		return cmp.Or(cmp.Compare(real(a), real(b)), cmp.Compare(imag(a), imag(b)))
	})
	for range 2 {
		start := len(corners)
		for _, z := range sorted {
			for n := len(corners); n >= start+2 && leftOf(corners[n-2], corners[n-1], z) <= 0; n-- {
				corners = corners[:n-1]
			}
			corners = append(corners, z)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(sorted)
	}
	return corners
}

// leftOf is positive if z lies to the left of the line from a to b.
func leftOf(a, b, z complex128) float64 { return real(b-a)*imag(z-a) - imag(b-a)*real(z-a) }

func diameter(points []complex128) (longest float64) {
	corners := hull(points)
	for i, a := range corners {
		for _, b := range corners[:i] {
			longest = max(longest, squared(a-b))
		}
	}
	return math.Sqrt(longest)
}
