package kernel

import "math"

// counterStep spaces the counters of neighbouring elements: 2³² over the golden ratio.
const counterStep = 0x9e3779b9

// Rectifier is a ReLU followed by dropout. Whether an element is dropped
// depends only on Key and on its position.
type Rectifier struct {
	// Dropout is the share of elements set to zero, from 0 up to but excluding 1.
	Dropout float64
	Key     uint32
}

// Apply sets y to the rectified x, which starts at the given position; y may be x.
func (r Rectifier) Apply(y, x []float32, position int) {
	counter := r.Key + uint32(position)*counterStep
	threshold := int32(r.Dropout*(1<<32) + math.MinInt32)
	active.activate(y[:len(x)], x, counter, threshold, r.scale())
}

// Backward turns the gradient at Apply's output y into that at its input.
func (r Rectifier) Backward(gradient, y []float32) {
	active.gate(gradient, y[:len(gradient)], r.scale())
}

func (r Rectifier) scale() float32 { return float32(1 / (1 - r.Dropout)) }

const (
	meanDecay   = 0.9
	squareDecay = 0.999
)

// Adam takes the t-th step (from 1) of Kingma and Ba's method, with their decay
// rates. mean and square hold the running moments of the gradient, to which
// decay times the weights is added.
func Adam(weights, gradient, mean, square []float32, rate, epsilon, decay float64, t int) {
	n := len(weights)
	unbias := math.Sqrt(1 - math.Pow(squareDecay, float64(t)))
	step := rate * unbias / (1 - math.Pow(meanDecay, float64(t)))
	active.adam(weights, gradient[:n], mean[:n], square[:n], float32(step), float32(epsilon*unbias), float32(decay))
}
