package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
)

func TestScoresMatchScikitLearn(t *testing.T) {
	want := testenv.Fixture[struct {
		X                                      []float32
		A, B                                   []int
		ARI, NMI, Silhouette, CalinskiHarabasz float64
	}](t, "scores.json")
	// An unlabelled outlier must change nothing.
	a, b := slices.Concat(want.A, []int{-1}), slices.Concat(want.B, []int{2})
	x := dataset.DenseOf(len(a), 3, append(want.X, 1e6, 0, 0))
	for name, pair := range map[string][2]float64{
		"ARI":               {ARI(a, b), want.ARI},
		"NMI":               {NMI(a, b), want.NMI},
		"silhouette":        {Silhouette(x, a, 1), want.Silhouette},
		"Calinski-Harabasz": {CalinskiHarabasz(x, a), want.CalinskiHarabasz},
	} {
		if !(math.Abs(pair[0]/pair[1]-1) < 1e-4) {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestAgreementIgnoresOrderAndNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.SliceOfN(rapid.IntRange(0, 4), 1, 30).Draw(t, "a")
		b := rapid.SliceOfN(rapid.IntRange(0, 4), len(a), len(a)).Draw(t, "b")
		renamed := make([]int, len(a))
		for i, label := range a {
			renamed[i] = 100 - label
		}
		for _, score := range []func(a, b []int) float64{ARI, NMI} {
			if same, got := score(a, renamed), score(a, b); same != 1 || !(math.Abs(got-score(b, renamed)) < 1e-12) {
				t.Fatalf("with itself %v; with b %v, but reversed %v", same, got, score(b, renamed))
			}
		}
	})
}

func TestUndefinedScoresAreNaN(t *testing.T) {
	x, one := dataset.DenseOf(3, 1, []float32{1, 2, 4}), []int{5, 5, -1}
	none := []int{-1, -1, 0}
	for i, got := range []float64{ARI(one, none), NMI(one, none), Silhouette(x, one, 1), CalinskiHarabasz(x, one)} {
		if !math.IsNaN(got) {
			t.Errorf("score %d = %v", i, got)
		}
	}
}

func TestSampledSilhouette(t *testing.T) {
	// Two unit intervals ten apart: mean distances are 1/3 within and 10 between.
	x, labels, rng := dataset.NewDense(3*SilhouetteRows, 1), make([]int, 3*SilhouetteRows), random.Stream(1).Rand()
	for i := range labels {
		labels[i] = 2 * i / len(labels)
		x.Data[i] = float32(10*labels[i]) + rng.Float32()
	}
	if got := Silhouette(x, labels, 1); math.Abs(got-29.0/30) > 0.002 {
		t.Errorf("silhouette = %v, want 29/30", got)
	}
}

func TestCodes(t *testing.T) {
	if got := Codes([]string{"b", "", "a", "b"}); !slices.Equal(got, []int{0, -1, 1, 0}) {
		t.Errorf("codes = %v", got)
	}
}
