package reduce

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
	"microtome/internal/testenv"
)

func TestStandardizedVariancesMatchScanpy(t *testing.T) {
	fixture := testenv.Fixture[struct {
		Spots  int
		Counts []float32
		Scores []float64
	}](t, "vst.json")
	counts := dataset.SparseOf(dataset.DenseOf(fixture.Spots, len(fixture.Scores), fixture.Counts))
	// The two interpolate the trend between different knots.
	near := 0
	for gene, got := range StandardizedVariances(counts) {
		if want := fixture.Scores[gene]; !(math.Abs(got-want) <= 0.06*want) {
			t.Errorf("gene %d scores %v, want %v", gene, got, want)
		} else if math.Abs(got-want) <= 0.015*want {
			near++
		}
	}
	if 3*near < 2*counts.Cols {
		t.Errorf("only %d scores are within 1.5%%", near)
	}
	if chosen := VariableCounts(counts, 1000); chosen[0] != 2 {
		t.Errorf("%d genes were chosen, from %d on; the first two are constant", len(chosen), chosen[0])
	}
}

func TestStandardizedVariancesOfTinyPanelsAreFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spots, genes := rapid.IntRange(2, 6).Draw(t, "spots"), rapid.IntRange(1, 30).Draw(t, "genes")
		values := rapid.SliceOfN(rapid.SampledFrom([]float32{0, 0, 1, 2, 900}), spots*genes, spots*genes).Draw(t, "counts")
		scores := StandardizedVariances(dataset.SparseOf(dataset.DenseOf(spots, genes, values)))
		if slices.ContainsFunc(scores, func(score float64) bool { return score-score != 0 }) {
			t.Errorf("scores %v", scores)
		}
	})
}
