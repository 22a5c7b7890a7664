package nn

import (
	"math"
	"sync"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// parameter is a tensor with Adam's running moments. Values beyond the moments' length are not learned.
type parameter struct {
	*Tensor
	mean, square []float32
}

// NewParameter returns a matrix of zeros that the tape learns.
func (t *Tape) NewParameter(rows, cols int) *Tensor {
	p := &Tensor{Value: dataset.NewDense(rows, cols), gradient: dataset.NewDense(rows, cols), learner: t}
	t.parameters = append(t.parameters, parameter{p, make([]float32, rows*cols), make([]float32, rows*cols)})
	return p
}

// NewVector returns a learned row that starts as the weights of a layer from NewNormalLayer with one output.
func (t *Tape) NewVector(length int) *Tensor {
	v := t.NewParameter(1, length)
	t.fillNormal(v.Value.Data, length+1)
	return v
}

// NewNormalLayer returns a layer with Glorot-normal weights, at the gain √2 that
// suits rectifiers, and a bias as in NewLayer.
func (t *Tape) NewNormalLayer(inputs, outputs int) Layer {
	l := t.NewLayer(inputs, outputs)
	t.fillNormal(l.weights().Data, inputs+outputs)
	return l
}

// WithoutBias fixes the bias of one of the tape's layers at zero.
func (t *Tape) WithoutBias(l Layer) Layer {
	clear(l.bias())
	for i, p := range t.parameters {
		if p.Tensor == l.Tensor {
			t.parameters[i].mean = p.mean[:l.inputs()*l.outputs()]
		}
	}
	return l
}

func (t *Tape) fillNormal(values []float32, fans int) {
	rng, deviation := t.draw().Rand(), 2/math.Sqrt(float64(fans))
	for i := range values {
		values[i] = float32(rng.NormFloat64() * deviation)
	}
}

var spareParts = sync.Pool{New: func() any { return new(kernel.Part) }}

// withScratch lends body a matrix and panels, for one range of a parallel loop.
func withScratch(body func(scratch *kernel.Part)) {
	scratch := spareParts.Get().(*kernel.Part)
	defer spareParts.Put(scratch)
	body(scratch)
}

// descend shares out the small parameters, and then the rows of each large one.
func (t *Tape) descend(rate float64) {
	parallel.For(len(t.parameters), 1, func(i, _ int) {
		if p := t.parameters[i]; p.lateGradient == nil {
			t.update(p, p.gradient.Data, 0, rate)
			clear(p.gradient.Data)
		}
	})
	for _, p := range t.parameters {
		if p.lateGradient == nil {
			continue
		}
		parallel.For(p.Value.Rows, kernel.BlockRows, func(lo, hi int) {
			withScratch(func(scratch *kernel.Part) {
				rows := scratch.Scratch(hi-lo, p.Value.Cols)
				p.lateGradient(rows, lo)
				t.update(p, rows.Data, lo*rows.Cols, rate)
			})
		})
		p.lateGradient = nil
	}
}

// update applies the gradient of the values that start at from.
func (t *Tape) update(p parameter, gradient []float32, from int, rate float64) {
	weights := p.Value.Data[from:min(from+len(gradient), len(p.mean))]
	kernel.Adam(weights, gradient, p.mean[from:], p.square[from:], rate, t.Epsilon, t.Decay, t.steps)
}
