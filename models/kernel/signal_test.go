package kernel

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
)

func TestSmoothActivations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, n := drawSource(t)(), rapid.IntRange(0, 70).Draw(t, "n")
		x, other := randomValues(rng, n), randomValues(rng, n)
		checkElementwise(t, x, 3e-7, func(_ int, x float64) float64 { return max(x, min(0, math.Exp(x)-1)) }, func(y []float32) { ELU(y, y) })
		checkElementwise(t, x, 3e-7, func(_ int, x float64) float64 { return math.Tanh(x) }, func(y []float32) { Tanh(y, y) })
		checkElementwise(t, x, 1e-6, func(i int, x float64) float64 { return x * float64(other[i]) }, func(y []float32) { Multiply(y, other) })
		checkElementwise(t, x, 1e-6, func(i int, x float64) float64 { return x * min(1, float64(other[i])+1) }, func(y []float32) { ELUBackward(y, other) })
		checkElementwise(t, x, 1e-6, func(i int, x float64) float64 { return x * (1 - math.Pow(float64(other[i]), 2)) }, func(y []float32) { TanhBackward(y, other) })
	})
}

// The wanted gradient is a finite difference of the definition, in float64.
func TestSignalMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, pairs, senders := drawSource(t)(), rapid.IntRange(1, 40).Draw(t, "pairs"), []int32{4, 0, 2}
		expression, parameters, gradient := dataset.NewDense(6, pairs), dataset.DenseOf(SignalParameters, pairs, randomValues(rng, SignalParameters*pairs)), randomValues(rng, pairs)
		for i := range expression.Data {
			expression.Data[i] = rng.Float32()
		}
		receptor := expression.Row(5)
		strengthAt := func(k, moved int, by float64) float64 {
			var p [SignalParameters]float64
			for row := range p {
				p[row] = float64(parameters.Row(row)[k])
			}
			p[moved] += by
			r, total, sum := max(0, p[ReceptorSlope]*float64(receptor[k])+p[ReceptorOffset]), 0.0, 0.0
			for _, j := range senders {
				l := max(0, p[LigandSlope]*float64(expression.Row(int(j))[k])+p[LigandOffset])
				score := p[ReceptorAttention]*r + p[LigandAttention]*l
				e := math.Exp(max(score, 0.01*score))
				total, sum = total+e, sum+e*l
			}
			return r * sum / total
		}
		want := make([]float64, (1+SignalParameters)*pairs)
		for k := range pairs {
			want[k] = strengthAt(k, 0, 0)
			for row := range SignalParameters {
				want[(1+row)*pairs+k] = 1 + float64(gradient[k])*(strengthAt(k, row, 1e-8)-strengthAt(k, row, -1e-8))/2e-8
			}
		}
		agree(t, want, 2e-4, func() []float32 {
			got := slices.Repeat([]float32{1}, len(want))
			Signal(got[:pairs], receptor, expression, senders, parameters)
			SignalBackward(dataset.DenseOf(SignalParameters, pairs, got[pairs:]), gradient, got[:pairs], receptor, expression, senders, parameters)
			return got
		})
	})
}
