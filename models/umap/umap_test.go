package umap

import (
	"math"
	"slices"
	"testing"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/kernel"
	"microtome/models/neighbors"
	"microtome/models/random"
)

type fixture struct {
	X               dataset.Dense
	FirstTwoColumns float64
	Reached         map[int]float64
}

func nearest(t *testing.T, x dataset.Dense) neighbors.Lists {
	t.Helper()
	lists, err := neighbors.Find(x, neighbors.DefaultK, 1)
	if err != nil {
		t.Fatal(err)
	}
	return lists
}

func layOut(t *testing.T, x dataset.Dense, dims int, seed random.Stream) dataset.Dense {
	t.Helper()
	layout, err := Layout(x, nearest(t, x).Connectivities(), dims, seed)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

// trustworthiness falls from 1 as neighbours in the layout rank farther away in x.
func trustworthiness(t *testing.T, x, layout dataset.Dense) float64 {
	t.Helper()
	lists, all, distances := nearest(t, layout), make([]int32, x.Rows), make([]float32, x.Rows)
	for i := range all {
		all[i] = int32(i)
	}
	excess := 0
	for i := range x.Rows {
		kernel.SquaredDistances(distances, x.Row(i), x, all)
		sorted := slices.Sorted(slices.Values(distances))
		index, _ := lists.Row(i)
		for _, j := range index {
			rank, _ := slices.BinarySearch(sorted, distances[j])
			excess += max(0, rank-lists.K)
		}
	}
	return 1 - 2*float64(excess)/float64(x.Rows*lists.K*(2*x.Rows-3*lists.K-1))
}

func TestTrustworthinessIsLevelWithUMAPLearn(t *testing.T) {
	f := testenv.Fixture[fixture](t, "umap.json")
	if got := trustworthiness(t, f.X, f.X.ColRange(0, 2)); math.Abs(got-f.FirstTwoColumns) > 1e-3 {
		t.Fatalf("the measure gives %.4f where scikit-learn's gives %.4f", got, f.FirstTwoColumns)
	}
	for _, dims := range []int{2, 3} {
		got := 0.0
		for seed := range random.Stream(3) {
			got += trustworthiness(t, f.X, layOut(t, f.X, dims, seed)) / 3
		}
		t.Logf("%d dimensions: %.4f, umap-learn %.4f", dims, got, f.Reached[dims])
		// In the plane, the fixture's roll unfolds a little less well than from a spectral start.
		if got < f.Reached[dims]-0.005 {
			t.Fail()
		}
	}
}

func TestSameOnAnyThreads(t *testing.T) {
	x := testenv.Fixture[fixture](t, "umap.json").X
	testenv.SameOnAnyThreads(t, func() dataset.Dense { return layOut(t, x, 3, 1) })
}

func TestDegenerateEmbeddingsGiveDistinctFinitePoints(t *testing.T) {
	mostlyZeros := dataset.NewDense(400, 5)
	mostlyZeros.Data[0] = 1
	for name, x := range map[string]dataset.Dense{
		"two rows":      dataset.DenseOf(2, 3, []float32{1, 2, 3, 4, 5, 6}),
		"one column":    dataset.DenseOf(5, 1, []float32{1, 2, 3, 4, 50}),
		"repeated rows": mostlyZeros,
	} {
		for _, dims := range []int{2, 3} {
			layout := layOut(t, x, dims, 1)
			low, high, closest := slices.Min(layout.Data), slices.Max(layout.Data), slices.Min(nearest(t, layout).Distance)
			if !(low > -100 && high < 100 && closest > 0) {
				t.Errorf("%s in %d dimensions: from %g to %g, closest pair %g", name, dims, low, high, closest)
			}
		}
	}
}

func TestColorsIgnoreAFarPoint(t *testing.T) {
	layout := dataset.NewDense(258, 3)
	for i := range layout.Rows {
		copy(layout.Row(i), []float32{float32(i), -float32(i), 7})
	}
	layout.Row(257)[0] = 1e6
	colors := Colors(layout)
	for i, want := range map[int][3]uint8{0: {0, 255, 128}, 101: {100, 155, 128}, 257: {255, 0, 128}} {
		if colors[i] != want {
			t.Errorf("row %d is %v, want %v", i, colors[i], want)
		}
	}
}
