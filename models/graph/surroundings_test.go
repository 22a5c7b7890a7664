package graph_test

import (
	"math"
	"slices"
	"testing"

	"microtome/dataset"
	"microtome/models/graph"
)

func TestSurroundingsAreTwoRingsAndCrossNoGap(t *testing.T) {
	const side = 25
	var points []dataset.Point
	for row := range side {
		for col := range side {
			x := float64(col) + float64(row%2)/2
			if col > 20 {
				x += 0.5 // a tear, too wide for an edge but nearer than the second ring
			}
			points = append(points, dataset.Point{X: x, Y: float64(row) * math.Sqrt(3) / 2})
		}
	}
	lattice, err := graph.Lattice(points)
	if err != nil {
		t.Fatal(err)
	}
	surroundings := graph.Surroundings(lattice)
	got, _ := surroundings.Row(22*side + 10)
	if want, _ := graph.Nearest(points, 18).Row(22*side + 10); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if ends, _ := surroundings.Row(11*side + 20); slices.ContainsFunc(ends, func(end int32) bool { return end%side > 20 }) {
		t.Errorf("%v reach across the tear", ends)
	}
}
