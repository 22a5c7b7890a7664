package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/random"
)

func normalMatrix(rng *rand.Rand, rows, cols int) dataset.Dense {
	m := dataset.NewDense(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m
}

func scatteredGraph(rng *rand.Rand, nodes int) *dataset.Sparse {
	points := make([]dataset.Point, nodes)
	for i := range points {
		points[i] = dataset.Point{X: rng.Float64(), Y: rng.Float64()}
	}
	return graph.Symmetrize(graph.Nearest(points, 3))
}

// differentiate returns the loss that addLosses builds and each parameter's
// gradient. Every call draws the same dropout masks and samples.
func differentiate(t *Tape, addLosses func()) (loss float64, gradients [][]float32) {
	t.draws = 1000
	addLosses()
	loss = t.backpropagate()
	for _, p := range t.parameters {
		if p.lateGradient != nil {
			p.lateGradient(p.gradient, 0)
		}
		gradients = append(gradients, slices.Clone(p.gradient.Data))
		clear(p.gradient.Data)
	}
	return loss, gradients
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const nodes = 150
	rng := random.Stream(1).Rand()
	g, x := scatteredGraph(rng, nodes), normalMatrix(rng, nodes, 110)
	input, links := Constant(x), NewLinks(g)

	cases := map[string]func(*Tape) func(){
		"chain with dropout": func(tape *Tape) func() {
			m := NewMLP(tape.NewLayer, 110, 100, 120, 9, 1)
			return func() { tape.Classify(tape.Apply(input, m), true, 3) }
		},
		"one product, two masks": func(tape *Tape) func() {
			first, second := tape.NewLayer(110, 20), tape.NewLayer(20, 2)
			return func() {
				h := tape.Linear(input, first, Identity)
				tape.Classify(tape.Linear(tape.Rectify(h), second, Identity), true, 1)
				tape.Classify(tape.Linear(tape.Rectify(h), second, Identity), false, 2)
				tape.Classify(tape.Rows(h, []int{3, 4, 90}), false, 1)
			}
		},
		"links through a fixed graph": func(tape *Tape) func() {
			m, n := NewMLP(tape.NewGlorotLayer, 110, 12, 5), NewPattern(graph.Normalized(g)).Fixed()
			return func() {
				tape.PredictLinks(tape.Convolve(n, tape.Convolve(n, input, m[0], Rectified), m[1], Identity), links, 2)
			}
		},
		"learned edge weights": func(tape *Tape) func() {
			layer, weigh := tape.NewGlorotLayer(110, 6), tape.NewLayer(1, 1)
			pattern := NewPattern(graph.WithLoops(graph.Closeness(g)))
			return func() {
				n := tape.Normalize(pattern, tape.Linear(pattern.Values(), weigh, Identity))
				tape.PredictLinks(tape.Convolve(n, input, layer, Identity), links, 1)
			}
		},
		"two reconstructions": func(tape *Tape) func() {
			a, b, output := tape.NewLayer(110, 100), tape.NewLayer(110, 100), tape.NewLayer(100, 110)
			return func() {
				h := tape.Linear(input, a, Rectified)
				tape.Classify(h, true, 1)
				tape.Reconstruct(NewTarget(x), output, Attempt{h, 1}, Attempt{tape.Linear(input, b, Rectified), 4})
			}
		},
	}
	checkGradients(t, cases)
}

// checkGradients gives each case a tape, on which it makes parameters and returns how to add its losses.
func checkGradients(t *testing.T, cases map[string]func(*Tape) func()) {
	for name, build := range cases {
		t.Run(name, func(t *testing.T) {
			tape := NewTape(2)
			tape.Dropout = 0.2
			addLosses := build(tape)
			_, gradients := differentiate(tape, addLosses)
			for i, p := range tape.parameters {
				// Along the gradient's signs, the slope is the sum of its magnitudes.
				var want float64
				for _, g := range gradients[i] {
					want += math.Abs(float64(g))
				}
				start, step := slices.Clone(p.Value.Data), min(0.01, 1e-3/want)
				lossAt := func(shift float64) float64 {
					for k, g := range gradients[i] {
						p.Value.Data[k] = start[k] + float32(math.Copysign(shift, float64(g))*math.Copysign(1, shift))
					}
					loss, _ := differentiate(tape, addLosses)
					return loss
				}
				got := (lossAt(step) - lossAt(-step)) / (2 * step)
				copy(p.Value.Data, start)
				if !(math.Abs(got-want) < 0.02*want) {
					t.Errorf("parameter %d: the loss has slope %v, the gradient says %v", i, got, want)
				}
			}
		})
	}
}
