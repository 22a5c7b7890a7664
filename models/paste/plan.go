package paste

import (
	"cmp"
	"slices"

	"microtome/dataset"
)

// along is the cost of a plan, or of a change to one.
func along(plan []Match, costs dataset.Dense) (sum float64) {
	for _, m := range plan {
		sum += m.Mass * float64(costs.Row(int(m.First))[m.Second])
	}
	return sum
}

func byPlace(a, b Match) int { return cmp.Or(int(a.First-b.First), int(a.Second-b.Second)) }

// mix returns x·a + y·b without its zeros.
func mix(x float64, a []Match, y float64, b []Match) (sum []Match) {
	for len(a)+len(b) > 0 {
		var m Match
		switch {
		case len(b) == 0 || len(a) > 0 && byPlace(a[0], b[0]) < 0:
			m, a = Match{a[0].First, a[0].Second, x * a[0].Mass}, a[1:]
		case len(a) == 0 || byPlace(a[0], b[0]) > 0:
			m, b = Match{b[0].First, b[0].Second, y * b[0].Mass}, b[1:]
		default:
			m, a, b = Match{a[0].First, a[0].Second, x*a[0].Mass + y*b[0].Mass}, a[1:], b[1:]
		}
		if m.Mass != 0 {
			sum = append(sum, m)
		}
	}
	return sum
}

func withMass(plan []Match, mass float64) []Match {
	total := 0.0
	for _, m := range plan {
		total += m.Mass
	}
	return mix(mass/total, plan, 0, nil)
}

// Renumber gives a plan's points the listed numbers.
func Renumber(plan []Match, first, second []int) {
	for k, m := range plan {
		plan[k] = Match{int32(first[m.First]), int32(second[m.Second]), m.Mass}
	}
	slices.SortFunc(plan, byPlace)
}
