package graph

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"microtome/dataset"
)

func TestAttachLinksPlacesToPointsAlone(t *testing.T) {
	points := []dataset.Point{{X: 0}, {X: 1}, {X: 2}, {X: 3}}
	g := Attach(Within(points, 1.1, 4), points, []dataset.Point{{X: 10}, {X: 10.5}})
	want := []float32{
		0, 1, 0, 0, 0, 0,
		1, 0, 1, 0, 0, 0,
		0, 1, 0, 1, 8, 8.5,
		0, 0, 1, 0, 7, 7.5,
		0, 0, 8, 7, 0, 0,
		0, 0, 8.5, 7.5, 0, 0,
	}
	if diff := cmp.Diff(want, g.ToDense().Data); diff != "" {
		t.Error(diff)
	}
}
