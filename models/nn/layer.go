package nn

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
)

// Layer is the affine map x·W + b. Its matrix holds W above the row b.
type Layer struct{ *Tensor }

// NewLayer returns a layer whose weights and bias start uniform within 1/√inputs.
func (t *Tape) NewLayer(inputs, outputs int) Layer {
	l := Layer{t.NewParameter(inputs+1, outputs)}
	t.fillUniform(l.Value.Data, 1/math.Sqrt(float64(inputs)))
	return l
}

// NewGlorotLayer returns a layer with Glorot-uniform weights and no bias yet.
func (t *Tape) NewGlorotLayer(inputs, outputs int) Layer {
	l := Layer{t.NewParameter(inputs+1, outputs)}
	t.fillUniform(l.weights().Data, math.Sqrt(6/float64(inputs+outputs)))
	return l
}

func (t *Tape) fillUniform(values []float32, bound float64) {
	rng := t.draw().Rand()
	for i := range values {
		values[i] = float32((2*rng.Float64() - 1) * bound)
	}
}

func (l Layer) inputs() int { return l.Value.Rows - 1 }

func (l Layer) outputs() int { return l.Value.Cols }

func (l Layer) weights() dataset.Dense { return l.Value.RowRange(0, l.inputs()) }

func (l Layer) bias() []float32 { return l.Value.Row(l.inputs()) }

// biasRows views the bias as the start of a product with that many rows.
func (l Layer) biasRows(rows int) dataset.Dense { return kernel.Repeat(l.bias(), rows) }

// Activation says what follows a layer.
type Activation bool

// The activations.
const (
	Identity Activation = false
	// Rectified is a ReLU and then the tape's dropout.
	Rectified Activation = true
)

// activation is one use of an Activation, with its own dropout mask.
type activation struct {
	kind Activation
	kernel.Rectifier
}

func (t *Tape) activation(kind Activation) activation {
	return activation{kind, kernel.Rectifier{Dropout: t.Dropout, Key: uint32(t.draw())}}
}

// forward activates rows lo to hi-1 of y in place.
func (a activation) forward(y *Tensor, lo, hi int) {
	if rows := y.Value.RowRange(lo, hi).Data; a.kind == Rectified {
		a.Apply(rows, rows, lo*y.Value.Cols)
	}
}

// backward returns rows lo to hi-1 of y's gradient, taken back through the activation in place.
func (a activation) backward(y *Tensor, lo, hi int) dataset.Dense {
	gradient := y.gradient.RowRange(lo, hi)
	if a.kind == Rectified {
		a.Backward(gradient.Data, y.Value.RowRange(lo, hi).Data)
	}
	return gradient
}

// MLP is a chain of layers, all but the last rectified.
type MLP []Layer

// NewMLP returns a chain through the given widths, with layers from newLayer.
func NewMLP(newLayer func(inputs, outputs int) Layer, widths ...int) MLP {
	var m MLP
	for i := range widths[1:] {
		m = append(m, newLayer(widths[i], widths[i+1]))
	}
	return m
}

// Last returns the output layer.
func (m MLP) Last() Layer { return m[len(m)-1] }

// Hidden returns the input of m's last layer.
func (t *Tape) Hidden(x *Tensor, m MLP) *Tensor {
	for _, l := range m[:len(m)-1] {
		x = t.Linear(x, l, Rectified)
	}
	return x
}

// Apply returns m's output.
func (t *Tape) Apply(x *Tensor, m MLP) *Tensor {
	return t.Linear(t.Hidden(x, m), m.Last(), Identity)
}
