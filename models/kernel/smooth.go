package kernel

import "math"

// ELU sets y[i] to x[i] where that is positive, and else to exp(x[i]) - 1; y may be x.
func ELU(y, x []float32) { active.elu(y[:len(x)], x) }

// ELUBackward turns the gradient at ELU's output y into that at its input.
func ELUBackward(gradient, y []float32) { active.eluBackward(gradient, y[:len(gradient)]) }

// Tanh sets y[i] = tanh(x[i]), to within 2e-7; y may be x.
func Tanh(y, x []float32) { active.tanh(y[:len(x)], x) }

// TanhBackward turns the gradient at Tanh's output y into that at its input.
func TanhBackward(gradient, y []float32) { active.tanhBackward(gradient, y[:len(gradient)]) }

// Multiply multiplies each element of y by that of x.
func Multiply(y, x []float32) { active.multiply(y, x[:len(y)]) }

func eluGo(x float64) float64 { return max(x, 0) + math.Expm1(min(x, 0)) }

// scaledBy returns the loop that multiplies each element of y by a function of x's.
func scaledBy(factor func(x float32) float32) func(y, x []float32) {
	return func(y, x []float32) {
		for i := range y {
			y[i] *= factor(x[i])
		}
	}
}
