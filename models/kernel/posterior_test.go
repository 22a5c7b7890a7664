package kernel

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestStepsOfAPosterior(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, n := drawSource(t)(), rapid.IntRange(0, 40).Draw(t, "n")
		x, other := randomValues(rng, n), randomValues(rng, n)
		checkElementwise(t, x, 2e-7, func(i int, x float64) float64 { return x / float64(other[i]) }, func(y []float32) { Divide(y, other) })
		checkElementwise(t, x, 2e-7, func(i int, x float64) float64 { return max(x-float64(other[i]), -1) },
			func(y []float32) { SubtractDownTo(y, other, -1) })

		want := make([]float64, 3*n)
		for i := range n {
			want[i], want[n+i], want[2*n+i] = float64(x[i]+1), float64(max(x[i]+1, other[i])), 2
			if x[i]+1 > other[i] {
				want[2*n+i] = 5
			}
		}
		agree(t, want, 0, func() []float32 {
			got, leader := slices.Concat(x, other), slices.Repeat([]int32{2}, n)
			Contend(got[:n], got[n:], leader, 1, 5)
			for _, group := range leader {
				got = append(got, float32(group))
			}
			return got
		})
	})
}
