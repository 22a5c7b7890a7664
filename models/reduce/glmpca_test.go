package reduce

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/random"
)

func distancesFromFirst(x dataset.Dense) (distances []float64) {
	for i := range x.Rows {
		sum := 0.0
		for c, v := range x.Row(i) {
			sum += math.Pow(float64(v-x.Row(0)[c]), 2)
		}
		distances = append(distances, math.Sqrt(sum))
	}
	return distances
}

func TestGLMPCARecoversLogMeansAtAnyDepth(t *testing.T) {
	rng := random.Stream(1).Rand()
	logMeans, counts := dataset.NewDense(200, 150), dataset.NewDense(200, 150)
	for i := range counts.Rows {
		u, v, depth := rng.NormFloat64(), rng.NormFloat64(), math.Exp(2+rng.NormFloat64()/2)
		for g := range counts.Cols {
			logMean := 0.3*u*math.Sin(float64(g)) + 0.2*v*math.Cos(3*float64(g))
			logMeans.Row(i)[g] = float32(logMean)
			counts.Row(i)[g] = float32(distuv.Poisson{Lambda: depth * math.Exp(logMean+float64(g%3)), Src: rng}.Rand())
		}
	}
	fit := func() dataset.Dense {
		factors, err := GLMPCA(dataset.SparseOf(counts), 2)
		if err != nil {
			t.Fatal(err)
		}
		return factors
	}
	want, got := distancesFromFirst(logMeans), distancesFromFirst(fit())
	if _, slope := stat.LinearRegression(want, got, nil, true); math.Abs(slope-1) > 0.1 || stat.Correlation(want, got, nil) < 0.98 {
		t.Errorf("distances are %.2f times the true ones, with correlation %.3f", slope, stat.Correlation(want, got, nil))
	}
	testenv.SameOnAnyThreads(t, fit)
}

func TestGLMPCASurvivesExtremeCounts(t *testing.T) {
	counts := dataset.NewDense(40, 30)
	for i := 1; i < counts.Rows; i++ {
		counts.Row(i)[i%29], counts.Row(i)[i%7] = 1e7, 1
	}
	factors, err := GLMPCA(dataset.SparseOf(counts), 10)
	if err != nil {
		t.Fatal(err)
	}
	if far := distancesFromFirst(factors)[1]; !(far > 0 && far < 1e3) {
		t.Errorf("a spot lies %v from the empty one", far)
	}
}
