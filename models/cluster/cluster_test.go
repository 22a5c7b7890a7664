package cluster

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
	"microtome/models/stats"
)

type reference struct {
	X, TiedCertainty                       []float32
	Hierarchy, Mclust, Tied, KMeans        []int
	MclustLogLikelihood, TiedLogLikelihood float64
}

func load(t *testing.T) (dataset.Dense, reference) {
	want := testenv.Fixture[reference](t, "mixture.json")
	return dataset.DenseOf(300, 8, want.X), want
}

func samePartition(t *testing.T, got, want []int) {
	t.Helper()
	if !slices.Equal(got, BySize(want)) {
		t.Errorf("partitions differ: ARI %.3f", stats.ARI(got, want))
	}
}

func sameFit(t *testing.T, fit *Fit, labels []int, logLikelihood float64) {
	t.Helper()
	// The references ran to a finer tolerance, which may move a row on a border.
	if agreement := stats.ARI(fit.Labels, labels); agreement < 0.98 {
		t.Errorf("partitions differ: ARI %.3f", agreement)
	}
	if !(math.Abs(fit.LogLikelihood-logLikelihood) < 0.05) {
		t.Errorf("log-likelihood = %v, want %v", fit.LogLikelihood, logLikelihood)
	}
}

func TestHierarchicalStartMatchesMclust(t *testing.T) {
	x, want := load(t)
	samePartition(t, BySize(agglomerate(x, 4)), want.Hierarchy)
	fit := testenv.Must(Mixture(x, Options{Components: 4, Starts: Starts{Hierarchical: 1}}))
	sameFit(t, fit, want.Mclust, want.MclustLogLikelihood)
	sameFit(t, testenv.Must(mixtureFrom(x, want.Hierarchy)), want.Mclust, want.MclustLogLikelihood)
}

func TestMixtureMatchesScikitLearn(t *testing.T) {
	x, want := load(t)
	fit := testenv.Must(Mixture(x, Options{Components: 4, Seed: 1, Starts: Starts{KMeans: 8}}))
	sameFit(t, fit, want.Tied, want.TiedLogLikelihood)
	for i, label := range fit.Labels {
		if got := fit.Posterior.Row(i)[label]; math.Abs(float64(got-want.TiedCertainty[i])) > 0.02 {
			t.Errorf("row %d has posterior %v, want %v", i, got, want.TiedCertainty[i])
		}
	}
}

func TestKMeansMatchesScikitLearn(t *testing.T) {
	x, want := load(t)
	// For a given number of groups, this index falls as their scatter rises.
	got, best := stats.CalinskiHarabasz(x, testenv.Must(KMeans(x, 4, 1))), stats.CalinskiHarabasz(x, want.KMeans)
	if math.Abs(got/best-1) > 1e-3 {
		t.Errorf("Calinski-Harabasz index = %v, want %v", got, best)
	}
}

func TestRedundantColumnsChangeNoLabel(t *testing.T) {
	x, want := load(t)
	fit := testenv.Must(mixtureFrom(dataset.Beside(x, x.ColRange(0, 3), dataset.NewDense(x.Rows, 2)), want.Hierarchy))
	samePartition(t, fit.Labels, testenv.Must(mixtureFrom(x, want.Hierarchy)).Labels)
	if fit.Dimensions != x.Cols {
		t.Errorf("%d dimensions, want %d", fit.Dimensions, x.Cols)
	}
}

func TestManyRows(t *testing.T) {
	x, truth, rng := dataset.NewDense(startRows+777, 5), make([]int, startRows+777), random.Stream(1).Rand()
	for i := range truth {
		truth[i] = 4 * i / len(truth)
		for j := range x.Cols {
			x.Row(i)[j] = float32(rng.NormFloat64())
		}
		x.Row(i)[truth[i]] += 12
	}
	testenv.SameOnAnyThreads(t, func() *Fit {
		fit := testenv.Must(Mixture(x, Options{Components: 4, Seed: 1}))
		samePartition(t, fit.Labels, truth)
		return fit
	})
}

func TestDegenerateInputGivesValidFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(2, 25).Draw(t, "rows"), rapid.IntRange(1, 8).Draw(t, "cols")
		values := rapid.SliceOfN(rapid.SampledFrom([]float32{0, 0, 1, 1000}), rows*cols, rows*cols).Draw(t, "x")
		values[0] = -1
		k := rapid.IntRange(1, min(rows, 7)).Draw(t, "k")
		options := Options{Components: k, Seed: 1}
		x := dataset.DenseOf(rows, cols, values)
		for _, fit := range append(testenv.Must(Mixtures(x, options)), testenv.Must(Mixture(x, options))) {
			if math.IsNaN(fit.LogLikelihood-fit.LogLikelihood) || !slices.Equal(fit.Labels, BySize(fit.Labels)) {
				t.Fatalf("log-likelihood %v, labels %v", fit.LogLikelihood, fit.Labels)
			}
			for i, label := range fit.Labels {
				if row := fit.Posterior.Row(i); !(row[label] >= 0.99/float32(k) && row[label] == slices.Max(row)) {
					t.Fatalf("row %d has label %d but posterior %v", i, label, row)
				}
			}
		}
	})
}

func TestUnfitInputIsAProblem(t *testing.T) {
	for name, values := range map[string][]float32{"few": {1, 2}, "alike": {3, 3, 3}, "NaN": {1, 2, float32(math.NaN())}} {
		x := dataset.DenseOf(len(values), 1, values)
		_, mixture := Mixture(x, Options{Components: 3})
		_, kMeans := KMeans(x, 3, 1)
		if problem := new(dataset.Problem); !errors.As(mixture, &problem) || !errors.As(kMeans, &problem) {
			t.Errorf("%s: errors %v and %v", name, mixture, kMeans)
		}
	}
}

func TestBySize(t *testing.T) {
	if got := BySize([]int{7, 2, -1, 5, 5}); !slices.Equal(got, []int{1, 2, -1, 0, 0}) {
		t.Errorf("labels = %v", got)
	}
}

func TestKMeansStartWinsOnlyByAMargin(t *testing.T) {
	for kMeans, want := range map[float64]float64{-9.5: -10, -8: -8} {
		starts := []candidate{{logLikelihood: -11, hierarchical: true}, {logLikelihood: -10, hierarchical: true}, {logLikelihood: kMeans}}
		if got := choose(starts).logLikelihood; got != want {
			t.Errorf("beside a k-means start at %v, chose %v", kMeans, got)
		}
	}
}

// mixtureFrom fits the mixture from one partition, with a component for each
// label from zero to the highest. Rows with a negative label join after the first step.
func mixtureFrom(x dataset.Dense, labels []int) (*Fit, error) {
	k := slices.Max(append([]int{-1}, labels...)) + 1
	means, variances, err := check(x, k)
	if err != nil {
		return nil, err
	}
	all := newSpace(x, means, variances)
	return all.fit(all.start(labels, k)), nil
}
