package neighbors

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
)

// blobs returns rows scattered around some centres.
func blobs(rows, cols, centres int) dataset.Dense {
	rng := random.Stream(1).Rand()
	x := dataset.NewDense(rows, cols)
	for i := range rows {
		centre := random.Stream(rng.IntN(centres))
		for j := range cols {
			x.Row(i)[j] = float32(rng.NormFloat64()) + float32(centre.At(uint64(j))%4)
		}
	}
	return x
}

func TestMatchesScanpy(t *testing.T) {
	want := testenv.Fixture[struct {
		X     dataset.Dense
		Lists Lists
		Graph *dataset.Sparse
	}](t, "scanpy.json")
	got, err := Find(want.X, DefaultK, 1)
	if err != nil {
		t.Fatal(err)
	}
	near := cmpopts.EquateApprox(0, 2e-5)
	if diff := cmp.Diff(want.Lists, got, near); diff != "" {
		t.Errorf("neighbours (-scikit-learn +ours):\n%s", diff)
	}
	if diff := cmp.Diff(want.Graph, got.Connectivities(), near); diff != "" {
		t.Errorf("connectivities (-scanpy +ours):\n%s", diff)
	}
}

func TestExactWithRepeatedRowsFarFromTheOrigin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := dataset.NewDense(rapid.IntRange(2, 60).Draw(t, "rows"), rapid.IntRange(1, 4).Draw(t, "cols"))
		for i := range x.Data {
			x.Data[i] = float32(100_000 + rapid.IntRange(0, 3).Draw(t, "value"))
		}
		lists, err := Find(x, rapid.IntRange(1, 20).Draw(t, "k"), 1)
		if err != nil {
			t.Fatal(err)
		}
		for i := range x.Rows {
			var all []float32
			for j := range x.Rows {
				squared := 0.0
				for c, v := range x.Row(j) {
					squared += math.Pow(float64(v-x.Row(i)[c]), 2)
				}
				all = append(all, float32(math.Sqrt(squared)))
			}
			slices.Sort(all)
			index, distance := lists.Row(i)
			if slices.Contains(index, int32(i)) || !cmp.Equal(all[1:lists.K+1], distance, cmpopts.EquateApprox(0, 1e-4)) {
				t.Fatalf("row %d has neighbours %v at %v; all distances are %v", i, index, distance, all)
			}
		}
		graph := lists.Connectivities()
		if !cmp.Equal(graph, graph.Transpose()) || !(slices.Min(graph.Value) > 0 && slices.Max(graph.Value) <= 1) {
			t.Fatalf("connectivities are not symmetric and in (0, 1]: %v", graph)
		}
	})
}

func TestApproximateRecall(t *testing.T) {
	repeated := blobs(3000, 20, 5)
	clear(repeated.Data[:2000*20])
	for name, c := range map[string]struct {
		x dataset.Dense
		k int
	}{
		"clusters":      {blobs(10_000, 20, 30), DefaultK},
		"pure noise":    {blobs(4000, 100, 1), DefaultK},
		"one neighbour": {blobs(3000, 30, 3), 1},
		"repeated rows": {repeated, DefaultK},
	} {
		t.Run(name, func(t *testing.T) {
			got, ok := approximate(c.x, c.k, 200, 1)
			if !ok {
				t.Fatal("the search gave up")
			}
			want, hits := exact(c.x, allRows(c.x.Rows), c.k), 0
			for i := range got.Rows {
				index, distance := got.Row(i)
				trueIndex, trueDistance := want.Row(i)
				for n, j := range index {
					if int(j) == i || slices.Contains(index[:n], j) {
						t.Fatalf("row %d has neighbours %v", i, index)
					}
					if slices.Contains(trueIndex, j) || distance[n] == trueDistance[c.k-1] {
						hits++
					}
				}
			}
			if recall := float64(hits) / float64(len(want.Index)); recall < 0.95 {
				t.Errorf("recall is %.3f", recall)
			}
		})
	}
}

func TestSameOnAnyThreads(t *testing.T) {
	x := blobs(5000, 20, 10)
	testenv.SameOnAnyThreads(t, func() []Lists {
		found, _ := approximate(x, DefaultK, 200, 1)
		return []Lists{exact(x, allRows(500), DefaultK), found}
	})
}

func TestApproximateGivesUpRatherThanMissNeighbours(t *testing.T) {
	if _, ok := approximate(blobs(4000, 100, 1), DefaultK, 21, 1); ok {
		t.Error("narrow lists were taken to be enough for pure noise")
	}
}

func TestRefusesUnusableEmbeddings(t *testing.T) {
	for _, values := range [][]float32{{1}, {1, float32(math.NaN())}, {1, float32(math.Inf(-1))}, {1, 1e30}} {
		if _, err := Find(dataset.DenseOf(len(values), 1, values), DefaultK, 1); err == nil {
			t.Errorf("accepted %v", values)
		}
	}
}
