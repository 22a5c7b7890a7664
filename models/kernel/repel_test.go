package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRepelFollowsTheFormula(t *testing.T) {
	const a, b = 0.583, 1.334
	rng := rand.New(rand.NewPCG(1, 0))
	var points, others Cloud
	var weights [CloudPoints]float32
	var want []float64
	// All others lie to one side, so that errors are relative to the whole move.
	for axis := range points {
		for i := range others[axis] {
			others[axis][i] = float32(math.Exp(6*rng.Float64() - 4))
		}
	}
	for i := range weights {
		weights[i] = rng.Float32() / 3
		var move [3]float64
		for j := i; j < i+Repellers; j++ {
			s := 0.001
			for axis := range move {
				s += math.Pow(float64(others[axis][j]), 2)
			}
			for axis := range move {
				move[axis] -= float64(weights[i]) * min(4, 2*b*float64(others[axis][j])/s/(1+a*math.Pow(s, b)))
			}
		}
		want = append(want, max(move[0], -4), max(move[1], -4), max(move[2], -4))
	}
	agree(t, want, 0.03, func() (got []float32) {
		moved := points
		Repel(&moved, &others, &weights, a, b)
		for i := range weights {
			got = append(got, moved[0][i], moved[1][i], moved[2][i])
		}
		return got
	})
}
