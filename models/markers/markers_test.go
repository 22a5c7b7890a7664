package markers

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
)

type fixture struct {
	X       dataset.Dense
	Labels  []int
	Markers [][]Marker
	Sets    []struct {
		Hits, Size   int
		P, AdjustedP float64
	}
}

func TestRankMatchesScanpyAndSciPy(t *testing.T) {
	f := testenv.Fixture[fixture](t, "peers.json")
	testenv.SameOnAnyThreads(t, func() [][]Marker {
		got, err := Rank(dataset.SparseOf(f.X), f.Labels)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(f.Markers, got, cmpopts.EquateApprox(2e-5, 0)); diff != "" {
			t.Errorf("-peers +ours:\n%s", diff)
		}
		return got
	})
}

// scoreByDefinition ranks a gene's values by counting, and standardises the
// domain's rank sum as a draw without replacement.
func scoreByDefinition(x dataset.Dense, labels []int, gene, domain int) float64 {
	var n, size, sum, squares float64
	for i, label := range labels {
		if label < 0 {
			continue
		}
		rank := 0.0 // less the mean rank
		for j, other := range labels {
			if difference := x.Row(i)[gene] - x.Row(j)[gene]; other >= 0 && difference != 0 {
				rank += math.Copysign(0.5, float64(difference))
			}
		}
		n, squares = n+1, squares+rank*rank
		if label == domain {
			size, sum = size+1, sum+rank
		}
	}
	if squares == 0 {
		return 0
	}
	return sum / math.Sqrt(squares*size*(n-size)/n/(n-1))
}

func TestScoresWithNegativesStoredZerosAndUnlabelledSpots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfN(rapid.IntRange(-1, 3), 1, 20).Draw(t, "labels")
		m := dataset.NewSparse(rapid.IntRange(1, 70).Draw(t, "genes"))
		for range labels {
			for gene := range int32(m.Cols) {
				if v := rapid.IntRange(-3, 3).Draw(t, "value"); v != 1 {
					m.Append(gene, float32(v)*333.3)
				}
			}
			m.EndRow()
		}
		ranked, err := Rank(m, labels)
		if err != nil {
			t.Fatal(err)
		}
		x := m.ToDense()
		for d, markers := range ranked {
			testable := slices.Contains(labels, d) && slices.ContainsFunc(labels, func(l int) bool { return l >= 0 && l != d })
			if testable != (len(markers) == m.Cols) {
				t.Fatalf("domain %d has %d markers", d, len(markers))
			}
			for _, got := range markers {
				want := scoreByDefinition(x, labels, got.Gene, d)
				if !(math.Abs(got.Score-want) < 1e-9 && math.Abs(got.Log2FoldChange) < 1e4 && got.AdjustedP >= got.P*(1-1e-12)) {
					t.Fatalf("domain %d: %+v, want a score of %g", d, got, want)
				}
			}
		}
	})
}

func TestRankRefusesBadInput(t *testing.T) {
	m := dataset.SparseOf(dataset.DenseOf(2, 1, []float32{1, 2}))
	if _, err := Rank(m, []int{0}); err == nil {
		t.Error("accepted too few labels")
	}
	m.Value[1] = float32(math.Inf(1))
	if _, err := Rank(m, []int{0, 1}); err == nil {
		t.Error("accepted infinity")
	}
}

func TestEnrichMatchesSciPy(t *testing.T) {
	sets := testenv.Fixture[fixture](t, "peers.json").Sets
	genes, columns := make([]string, 20_000), make([]int, 20_000)
	for g := range genes {
		genes[g], columns[g] = fmt.Sprint("Gene", g), g
	}
	library := NewLibrary(genes)
	var want []Enrichment
	for s, set := range sets {
		library.Add(strconv.Itoa(s), slices.Concat(genes[:set.Hits], genes[len(genes)-set.Size+set.Hits:]))
		if set.Hits > 0 {
			fold := float64(set.Hits) / (float64(set.Size) / 100)
			want = append(want, Enrichment{strconv.Itoa(s), set.Size, columns[:set.Hits], fold, set.P, set.AdjustedP})
		}
	}
	library.Add("not measured, so not counted as a test", []string{"Other"})
	slices.SortFunc(want, func(a, b Enrichment) int { return int(math.Copysign(1, a.P-b.P)) })
	if diff := cmp.Diff(want, library.Enrich(columns[:200]), cmpopts.EquateApprox(1e-8, 0)); diff != "" {
		t.Errorf("-SciPy +ours:\n%s", diff)
	}
}

func TestSetsIgnoreCaseRepeatsAndUnmeasuredGenes(t *testing.T) {
	library := NewLibrary([]string{"Mbp", "Plp1", "Gfap", "Actb"})
	if measured := library.Add("myelin", []string{"MBP", "mbp", "PLP1", "MOG"}); measured != 2 {
		t.Errorf("%d genes count as measured, want 2", measured)
	}
	want := []Enrichment{{Set: "myelin", Size: 2, Overlap: []int{0, 1}, Fold: 2, P: 1.0 / 6, AdjustedP: 1.0 / 6}}
	if diff := cmp.Diff(want, library.Enrich([]int{1, 0, 1}), cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
}
