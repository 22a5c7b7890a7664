package kernel

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
	"microtome/models/random"
)

// checkElementwise runs compute on a slice followed by a guard that must survive.
func checkElementwise(t rapid.TB, x []float32, tolerance float64, want func(i int, x float64) float64, compute func(y []float32)) {
	t.Helper()
	wanted := make([]float64, len(x), len(x)+1)
	for i, value := range x {
		wanted[i] = want(i, float64(value))
	}
	agree(t, append(wanted, 7), tolerance, func() []float32 {
		y := append(slices.Clone(x), 7)
		compute(y[:len(x)])
		return y
	})
}

func TestElementwiseFunctions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, n := drawSource(t)(), rapid.IntRange(0, 70).Draw(t, "n")
		x, other, positive := randomValues(rng, n), randomValues(rng, n), make([]float32, n)
		Scale(x, rapid.Float32Range(0.01, 15).Draw(t, "spread"), x)
		Exp(positive, x)
		checkElementwise(t, x, 2e-7, func(_ int, x float64) float64 { return math.Exp(x) }, func(y []float32) { Exp(y, y) })
		checkElementwise(t, positive, 3e-7, func(_ int, x float64) float64 { return math.Log(x) }, func(y []float32) { Log(y, y) })
		checkElementwise(t, x, 2e-7, func(_ int, x float64) float64 { return 1 / (1 + math.Exp(-x)) }, func(y []float32) { Sigmoid(y, y) })
		checkElementwise(t, x, 3e-7, func(_ int, x float64) float64 { return math.Log1p(math.Exp(x)) }, func(y []float32) { Softplus(y, y) })
		checkElementwise(t, x, 1e-6, func(i int, x float64) float64 { return 3*float64(other[i]) - x/2 },
			func(y []float32) { Combine(y, 3, other, -0.5, y) })
		checkElementwise(t, x, 1e-6, func(i int, x float64) float64 { return x * 2 * max(0, math.Copysign(1, float64(other[i]))) },
			func(y []float32) { Rectifier{Dropout: 0.5}.Backward(y, other) })
	})
}

func TestExpAtItsLimits(t *testing.T) {
	inf := float32(math.Inf(1))
	y := []float32{-inf, -200, -80, 0, 88, 100, inf, guard}
	Exp(y, y)
	near := func(got float32, x float64) bool { return math.Abs(float64(got)/math.Exp(x)-1) < 1e-6 }
	if y[0] != 0 || y[1] != 0 || !near(y[2], -80) || y[3] != 1 || !near(y[4], 88) || y[5] != inf || y[6] != inf || !math.IsNaN(float64(y[7])) {
		t.Errorf("got %v", y)
	}
}

func TestRectifierDependsOnPositionAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := randomValues(drawSource(t)(), rapid.IntRange(1, 90).Draw(t, "n"))
		r, cut := Rectifier{Dropout: 0.3, Key: rapid.Uint32().Draw(t, "key")}, rapid.IntRange(0, len(x)).Draw(t, "cut")
		single := func(i int, x float64) float64 {
			kept := []float32{1}
			r.Apply(kept, kept, i)
			return max(x, 0) * float64(kept[0])
		}
		checkElementwise(t, x, 1e-6, single, func(y []float32) {
			r.Apply(y[:cut], y[:cut], 0)
			r.Apply(y[cut:], y[cut:], cut)
		})
	})
}

func TestDropoutIsFairAndIndependent(t *testing.T) {
	const n, dropout = 400_000, 0.1
	mask := func(key int) []float32 {
		y := slices.Repeat([]float32{1}, n)
		Rectifier{Dropout: dropout, Key: uint32(random.Stream(1).Sub(key))}.Apply(y, y, 0)
		return y
	}
	first, ones := mask(0), slices.Repeat([]float32{1}, n)
	for name, other := range map[string][]float32{"one": ones, "another key": mask(1), "the next": first[1:], "the next row": first[200:]} {
		var mean float64
		for i, value := range other {
			mean += float64(value*first[i]) / float64(len(other))
		}
		if math.Abs(mean-1) > 0.003 { // four standard errors
			t.Errorf("the mean product of an element and %s is %v, want 1", name, mean)
		}
	}
}

func TestAdamFollowsItsDefinition(t *testing.T) {
	rng := random.Stream(2).Rand()
	const n, rate = 21, 0.01
	gradients := [][]float32{randomValues(rng, n), randomValues(rng, n), randomValues(rng, n)}
	want := func(i int, w float64) float64 {
		var m, v float64
		for step, gradient := range gradients {
			g, t := float64(gradient[i]), float64(step+1)
			m, v = 0.9*m+0.1*g, 0.999*v+0.001*g*g
			w -= rate * m / (1 - math.Pow(0.9, t)) / (math.Sqrt(v/(1-math.Pow(0.999, t))) + 1e-8)
		}
		return w
	}
	checkElementwise(t, randomValues(rng, n), 3e-7, want, func(w []float32) {
		mean, square := make([]float32, n), make([]float32, n)
		for step, gradient := range gradients {
			Adam(w, gradient, mean, square, rate, 1e-8, 0, step+1)
		}
	})
}

func TestFunctionsOfRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const rows, pairs = 5, 9
		rng, cols := drawSource(t)(), rapid.IntRange(1, 75).Draw(t, "cols")
		m, weights := randomMatrix(rng, rows, cols).Clone(), randomValues(rng, pairs)
		first, second := make([]int32, pairs), make([]int32, pairs)
		dots, distances, scattered := make([]float64, pairs), make([]float64, pairs), make([]float64, rows*cols)
		for k := range pairs {
			i, j := rng.IntN(rows), rng.IntN(rows)
			first[k], second[k] = int32(i), int32(j)
			for c := range cols {
				a, b := float64(m.Row(i)[c]), float64(m.Row(j)[c])
				dots[k] += a * b
				distances[k] += math.Pow(a-float64(m.Row(0)[c]), 2)
				scattered[i*cols+c] += float64(weights[k]) * b
				scattered[j*cols+c] += float64(weights[k]) * a
			}
		}
		into := func(n int, compute func(out []float32)) func() []float32 {
			return func() []float32 { out := make([]float32, n); compute(out); return out }
		}
		agree(t, dots[:1], 1e-5, into(1, func(out []float32) { out[0] = Dot(m.Row(int(first[0])), m.Row(int(second[0]))) }))
		agree(t, dots, 1e-5, into(pairs, func(out []float32) { PairDots(out, m, m, first, second) }))
		agree(t, distances, 1e-5, into(pairs, func(out []float32) { SquaredDistances(out, m.Row(0), m, first) }))
		agree(t, scattered, 1e-5, into(rows*cols, func(out []float32) {
			PairScatter(dataset.DenseOf(rows, cols, out), m, first, second, weights)
		}))
	})
}
