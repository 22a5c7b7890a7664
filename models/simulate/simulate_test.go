package simulate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/cluster"
	"microtome/models/graph"
	"microtome/models/random"
	"microtome/models/reduce"
	"microtome/models/stats"
)

func TestSamplesShareGenesButNotShape(t *testing.T) {
	options := Options{Spots: 500, Genes: 60, Seed: 1}
	testenv.SameOnAnyThreads(t, func() *dataset.Sample { return testenv.Must(Visium(options, 0)) })
	a, b := testenv.Must(Visium(options, 0)), testenv.Must(Visium(options, 1))
	if !slices.Equal(a.Genes, b.Genes) || slices.Equal(a.Barcodes, b.Barcodes) {
		t.Error("want equal genes on different outlines")
	}
	unique := len(slices.Compact(slices.Sorted(slices.Values(a.Barcodes))))
	if a.Matrix.Rows != 500 || a.Matrix.Cols != 60 || unique != 500 || !graph.OnLattice(a.Positions) {
		t.Errorf("%d × %d with %d barcodes", a.Matrix.Rows, a.Matrix.Cols, unique)
	}
	if _, err := Visium(Options{Spots: 3}, 0); err == nil {
		t.Error("three spots were accepted")
	}
}

func TestLayersNeedSpaceToBeFound(t *testing.T) {
	for index := range 3 {
		sample := testenv.Must(Visium(Options{Seed: 1}, index))
		truth := stats.Codes(sample.Columns[0].Text)
		pcs := testenv.Must(reduce.PCA(reduce.LogNormalize(sample.Matrix), reduce.Options{Components: 20})).Scores
		score := func(x dataset.Dense) float64 {
			return stats.ARI(truth, testenv.Must(cluster.Mixture(x, cluster.Options{Components: Layers})).Labels)
		}
		alone, together := score(pcs), score(graph.Average(graph.Nearest(sample.Positions, 18), pcs))
		t.Logf("sample %d: ARI %.2f from expression alone, %.2f with neighbours", index, alone, together)
		if slices.Max(truth) != Layers-1 || together < 0.7 || alone > together-0.1 {
			t.Fail()
		}
	}
}

func TestNegativeBinomialMoments(t *testing.T) {
	draws, rng := make([]float64, 50_000), random.Stream(1).Rand()
	for _, want := range []float64{0.3, 8, 200} {
		for i := range draws {
			draws[i] = negativeBinomial(want, rng)
		}
		if mean, variance := stat.MeanVariance(draws, nil); math.Abs(mean/want-1) > 0.03 || math.Abs(variance/(want+want*want/size)-1) > 0.05 {
			t.Errorf("μ = %v gave mean %v and variance %v", want, mean, variance)
		}
	}
}
