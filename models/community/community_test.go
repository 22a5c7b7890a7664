package community

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/graph"
	oracle "gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/neighbors"
	"microtome/models/random"
	"microtome/models/stats"
)

type fixture struct {
	X       dataset.Dense
	Labels  []int
	PAGA    []float32
	Reached []struct{ Resolution, Leiden, Louvain float64 }
}

func load(t *testing.T) (fixture, neighbors.Lists) {
	t.Helper()
	f := testenv.Fixture[fixture](t, "peers.json")
	lists, err := neighbors.Find(f.X, neighbors.DefaultK, 1)
	if err != nil {
		t.Fatal(err)
	}
	return f, lists
}

// forGonum copies the edges that keep accepts.
func forGonum(g *dataset.Sparse, keep func(i, j int) bool) graph.Undirected {
	copied := simple.NewWeightedUndirectedGraph(0, 0)
	for i := range g.Rows {
		copied.AddNode(simple.Node(i))
		others, weights := g.Row(i)
		for k, j := range others {
			if int(j) < i && keep(i, int(j)) {
				copied.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(i), T: simple.Node(j), W: float64(weights[k])})
			}
		}
	}
	return copied
}

func members(p Partition) [][]graph.Node {
	groups := make([][]graph.Node, p.Count)
	for i, label := range p.Labels {
		groups[label] = append(groups[label], simple.Node(i))
	}
	return groups
}

func TestModularityIsLevelWithPeers(t *testing.T) {
	f, lists := load(t)
	g := lists.Connectivities()
	whole := forGonum(g, func(int, int) bool { return true })
	for _, peer := range f.Reached {
		for method, want := range map[Method]float64{Leiden: peer.Leiden, Louvain: peer.Louvain} {
			got := 0.0
			for seed := range random.Stream(10) {
				got += oracle.Q(whole, members(method.AtResolution(g, peer.Resolution, seed)), peer.Resolution) / 10
			}
			if got < want-0.002 {
				t.Errorf("method %d at %g: modularity %.4f, the peer's %.4f", method, peer.Resolution, got, want)
			}
		}
	}
}

func TestLeidenCommunitiesAreConnectedAndSortedBySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 60).Draw(t, "nodes")
		weights, node := dataset.NewDense(n, n), rapid.IntRange(0, n-1)
		for range rapid.IntRange(0, 3*n).Draw(t, "edges") {
			if i, j := node.Draw(t, "i"), node.Draw(t, "j"); i != j {
				w := rapid.Float32Range(0.01, 1).Draw(t, "weight")
				weights.Row(i)[j], weights.Row(j)[i] = w, w
			}
		}
		g := dataset.SparseOf(weights)
		p := Leiden.AtResolution(g, rapid.Float64Range(0.01, 5).Draw(t, "resolution"), 1)
		pieces := topo.ConnectedComponents(forGonum(g, func(i, j int) bool { return p.Labels[i] == p.Labels[j] }))
		if len(pieces) != p.Count {
			t.Fatalf("%d communities fall into %d pieces", p.Count, len(pieces))
		}
		if !slices.IsSortedFunc(members(p), func(a, b []graph.Node) int { return len(b) - len(a) }) {
			t.Fatalf("labels are not in order of size: %v", p.Labels)
		}
	})
}

func TestWithCount(t *testing.T) {
	_, lists := load(t)
	g := lists.Connectivities()
	for _, method := range []Method{Leiden, Louvain} {
		for _, count := range []int{1, 2, 3, 6, 7, 12, 30} {
			if p, matched := method.WithCount(g, count, 1); !matched || slices.Max(p.Labels) != count-1 {
				t.Errorf("method %d: asked for %d communities, got %d (matched: %v)", method, count, p.Count, matched)
			}
		}
	}
}

func TestWithCountReturnsTheClosest(t *testing.T) {
	threePairs := dataset.NewSparse(6)
	for i := range int32(6) {
		threePairs.Append(i^1, 1)
		threePairs.EndRow()
	}
	for asked, want := range map[int]int{2: 3, 9: 6} {
		if p, matched := Leiden.WithCount(threePairs, asked, 1); matched || p.Count != want {
			t.Errorf("asked for %d: got %d (matched: %v), want %d", asked, p.Count, matched, want)
		}
	}
}

func TestScanPicksTheHighestScore(t *testing.T) {
	f, lists := load(t)
	g := lists.Connectivities()
	silhouette := func(labels []int) float64 { return stats.Silhouette(f.X, labels, 1) }
	best, trials := Leiden.Scan(g, 1, silhouette)
	if len(trials) != 19 || trials[0].Resolution != 0.1 || trials[18].Resolution != 1 {
		t.Fatalf("%d trials, from %g", len(trials), trials[0].Resolution)
	}
	for _, trial := range trials {
		if trial.Count > 1 && silhouette(trial.Labels) > silhouette(best.Labels) {
			t.Errorf("chose %g, but %g scores higher", best.Resolution, trial.Resolution)
		}
	}
	if best, _ := Leiden.Scan(g, 1, func([]int) float64 { return -1 }); best.Count < 2 {
		t.Error("a single community beat those with a negative score")
	}
	testenv.SameOnAnyThreads(t, func() []Trial {
		_, trials := Louvain.Scan(g, 1, func([]int) float64 { return math.Pi })
		return trials
	})
}

func TestPAGAMatchesScanpy(t *testing.T) {
	f, lists := load(t)
	if diff := cmp.Diff(f.PAGA, PAGA(lists, f.Labels).Data, cmpopts.EquateApprox(1e-5, 0)); diff != "" {
		t.Errorf("-scanpy +ours:\n%s", diff)
	}
}

func TestPAGALeavesOutUnlabelledRows(t *testing.T) {
	// Of the four links among labelled rows, one crosses; 8/3 would by chance.
	lists := neighbors.Lists{Rows: 5, K: 1, Index: []int32{1, 2, 3, 2, 0}, Distance: make([]float32, 5)}
	if got := PAGA(lists, []int{0, 0, 1, 1, -1}).Data; !slices.Equal(got, []float32{0, 0.375, 0.375, 0}) {
		t.Errorf("got %v", got)
	}
}
