package reduce_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/random"
	"microtome/models/reduce"
)

func TestSpatialFindsAFaintWaveUnderStrongerNoise(t *testing.T) {
	const n = 4000
	rng, x, points := random.Stream(1).Rand(), dataset.NewDense(n, 2), make([]dataset.Point, n)
	wave, found := make([]float64, n), make([]float64, n)
	for i := range n {
		points[i].X, wave[i] = float64(i), math.Sin(float64(i)/100)
		noise := 2 * rng.NormFloat64()
		x.Row(i)[0], x.Row(i)[1] = float32(5+noise+wave[i]), float32(noise-wave[i])
	}
	scores := reduce.Spatial(x, graph.Mean(graph.Nearest(points, 10)), 1)
	for i := range found {
		found[i] = float64(scores.Data[i])
	}
	if r := stat.Correlation(wave, found, nil); math.Abs(r) < 0.98 || math.Abs(stat.Mean(found, nil)) > 1e-4 {
		t.Errorf("correlation %v, mean %v", r, stat.Mean(found, nil))
	}
}
