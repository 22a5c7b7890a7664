package graph

import (
	"cmp"
	"math"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
)

// grid returns side×side spots 200 apart, rotated, and moved by up to jitter pitches.
func grid(side int, hexagonal bool, jitter float64) []dataset.Point {
	var points []dataset.Point
	rng := random.Stream(1).Rand()
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		if hexagonal {
			x, y = x+y/2, y*math.Sqrt(3)/2
		}
		x, y = x+jitter*(2*rng.Float64()-1), y+jitter*(2*rng.Float64()-1)
		points = append(points, dataset.Point{X: 160*x - 120*y, Y: 120*x + 160*y})
	}
	return points
}

func TestNearestMatchesSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Few places, so that ties and duplicates abound.
		points := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) dataset.Point {
			return dataset.Point{X: float64(rapid.IntRange(0, 9).Draw(t, "x")), Y: float64(rapid.IntRange(0, 9).Draw(t, "y"))}
		}), rapid.IntRange(0, 100).Draw(t, "fewest"), 120).Draw(t, "points")
		k := rapid.IntRange(1, 20).Draw(t, "k")
		others, all := Nearest(points, k), NearestAmong(points, points, k)
		for i, p := range points {
			distance := func(j int32) float32 { return float32(math.Hypot(p.X-points[j].X, p.Y-points[j].Y)) }
			var order []int32
			for j := range points {
				order = append(order, int32(j))
			}
			slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(distance(a), distance(b)) })
			for _, g := range []*dataset.Sparse{all, others} {
				got, distances := g.Row(i)
				if want := slices.Sorted(slices.Values(order[:min(k, len(order))])); !slices.Equal(got, want) {
					t.Fatalf("point %d has neighbours %v, want %v", i, got, want)
				}
				for at, j := range got {
					if distances[at] != distance(j) {
						t.Fatalf("edge %d-%d has length %v", i, j, distances[at])
					}
				}
				order = slices.DeleteFunc(order, func(j int32) bool { return int(j) == i })
			}
		}
		if g := Symmetrize(others); !gocmp.Equal(g, g.Transpose(), cmpopts.EquateEmpty()) {
			t.Fatal("not symmetric")
		}
	})
}

func TestLatticeLinksTheFirstRing(t *testing.T) {
	const side = 20
	square, hexagonal := 2*side*(side-1), 2*side*(side-1)+(side-1)*(side-1)
	for name, c := range map[string]struct {
		points []dataset.Point
		edges  int
	}{
		"square":    {grid(side, false, 0), square},
		"jittered":  {grid(side, false, 0.08), square},
		"hexagonal": {grid(side, true, 0.01), hexagonal},
	} {
		g, err := Lattice(c.points)
		if err != nil {
			t.Fatal(err)
		}
		if len(g.Index) != 2*c.edges || !OnLattice(c.points) || math.Abs(Pitch(c.points)-200) > 2 {
			t.Errorf("%s: %d edges, pitch %v, on a lattice: %v", name, len(g.Index)/2, Pitch(c.points), OnLattice(c.points))
		}
		if padded := Pad(c.points, g); len(padded) != len(c.points)+c.edges || math.Abs(Pitch(padded)-100) > 2 {
			t.Errorf("%s: padded to %d nodes at pitch %v", name, len(padded), Pitch(padded))
		}
	}
	if OnLattice(grid(side, false, 3)) {
		t.Error("scattered cells were taken for a lattice")
	}
}

func TestCoincidingPointsHaveNoLattice(t *testing.T) {
	for _, n := range []int{0, 1, 100_000} {
		if _, err := Lattice(make([]dataset.Point, n)); err == nil {
			t.Errorf("%d points at one place gave a graph", n)
		}
	}
}

func TestWeightsOnAPath(t *testing.T) {
	g := Within([]dataset.Point{{X: 0}, {X: 1}, {X: 2}, {X: 9}}, 1, 5)
	r := float32(1 / math.Sqrt(6))
	for name, pair := range map[string][2][]float32{
		"normalised": {Normalized(g).Value, {0.5, r, r, 1.0 / 3, r, r, 0.5, 1}},
		"average":    {Average(g, dataset.DenseOf(4, 1, []float32{2, 4, 9, 7})).Data, {3, 5, 6.5, 7}},
		"subgraph":   {Subgraph(g, []int{1, 2, 3}).ToDense().Data, {0, 1, 0, 1, 0, 0, 0, 0, 0}},
	} {
		if diff := gocmp.Diff(pair[1], pair[0], cmpopts.EquateApprox(1e-6, 0)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestPropagateReachesTheIterationsLimit(t *testing.T) {
	// The last two points are an island with nothing observed.
	points := append(grid(12, true, 0.05), dataset.Point{X: 1e5}, dataset.Point{X: 1e5})
	g := Within(points, 240, 6)
	var observed []int
	for node := 0; node < 100; node += 3 {
		observed = append(observed, node)
	}
	x, rng := dataset.NewDense(len(observed), stripWidth+3), random.Stream(2).Rand()
	for k := range x.Data {
		x.Data[k] = float32(rng.NormFloat64() * math.Pow(10, float64(k%x.Cols%6)))
	}
	testenv.SameOnAnyThreads(t, func() dataset.Dense { return Propagate(g, observed, x) })
	got := Propagate(g, observed, x)

	degrees := make([]float64, g.Rows)
	eachEdge(g, func(i, j int) {
		w := 1 / math.Hypot(points[i].X-points[j].X, points[i].Y-points[j].Y)
		degrees[i], degrees[j] = degrees[i]+w, degrees[j]+w
	})
	for _, col := range []int{0, 5, x.Cols - 1} {
		want := make([]float64, g.Rows)
		for range 1000 {
			next := make([]float64, g.Rows)
			eachEdge(g, func(i, j int) {
				w := 1 / math.Hypot(points[i].X-points[j].X, points[i].Y-points[j].Y) / math.Sqrt(degrees[i]*degrees[j])
				next[i], next[j] = next[i]+w*want[j], next[j]+w*want[i]
			})
			for k, node := range observed {
				next[node] = float64(x.Row(k)[col])
			}
			want = next
		}
		for node, v := range want {
			if !(math.Abs(float64(got.Row(node)[col])-v) < 1e-4*math.Pow(10, float64(col%6))) {
				t.Fatalf("node %d, column %d = %v, want %v", node, col, got.Row(node)[col], v)
			}
		}
	}
}
