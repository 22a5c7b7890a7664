package nn

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Adjacency is a symmetric sparse matrix whose entries may be learned.
type Adjacency struct {
	pattern Pattern
	entries *Tensor
}

// Pattern is where a symmetric matrix has entries.
type Pattern struct {
	matrix *dataset.Sparse
	// row has the row of each entry.
	row []int32
}

// NewPattern returns the pattern of a symmetric matrix.
func NewPattern(matrix *dataset.Sparse) Pattern {
	row := make([]int32, len(matrix.Index))
	for i := range matrix.Rows {
		for entry := matrix.Start[i]; entry < matrix.Start[i+1]; entry++ {
			row[entry] = int32(i)
		}
	}
	return Pattern{matrix, row}
}

// Values returns the matrix's own entries, as a column.
func (p Pattern) Values() *Tensor {
	return Constant(dataset.DenseOf(len(p.row), 1, p.matrix.Value))
}

// Fixed returns the matrix as it is.
func (p Pattern) Fixed() Adjacency { return Adjacency{p, p.Values()} }

// Normalize returns D^-½ (A + I) D^-½, where an entry of A is the sigmoid of its
// logit and D holds the row sums of A + I. The pattern includes the diagonal,
// whose logits are ignored; those of an edge and its reverse must be equal.
func (t *Tape) Normalize(p Pattern, logits *Tensor) Adjacency {
	col := p.matrix.Index
	weight, scale := t.record(len(col), 1, nil).Value.Data, t.record(p.matrix.Rows, 1, nil).Value.Data
	kernel.Sigmoid(weight, logits.Value.Data)
	for i := range scale {
		degree := 0.0
		for entry := p.matrix.Start[i]; entry < p.matrix.Start[i+1]; entry++ {
			if int(col[entry]) == i {
				weight[entry] = 1
			}
			degree += float64(weight[entry])
		}
		scale[i] = float32(1 / math.Sqrt(degree))
	}

	entries := t.record(len(col), 1, func(entries *Tensor) {
		gradient, atDegree := entries.gradient.Data, make([]float32, len(scale))
		for entry, i := range p.row {
			j, flow := col[entry], gradient[entry]*entries.Value.Data[entry]/2
			atDegree[i] -= flow * scale[i] * scale[i]
			atDegree[j] -= flow * scale[j] * scale[j]
		}
		for entry, i := range p.row {
			// The diagonal's weight of one makes the sigmoid's slope zero there.
			gradient[entry] = (gradient[entry]*scale[i]*scale[col[entry]] + atDegree[i]) * weight[entry] * (1 - weight[entry])
		}
		t.handOver(logits, &entries.gradient)
	}, logits)
	for entry, i := range p.row {
		entries.Value.Data[entry] = weight[entry] * (scale[i] * scale[col[entry]])
	}
	return Adjacency{p, entries}
}

// Convolve returns the graph layer N·x·W + b, activated.
func (t *Tape) Convolve(n Adjacency, x *Tensor, l Layer, kind Activation) *Tensor {
	matrix, nodes, act := *n.pattern.matrix, x.Value.Rows, t.activation(kind)
	matrix.Value = n.entries.Value.Data
	product := t.record(nodes, l.outputs(), nil).Value

	y := t.record(nodes, l.outputs(), func(y *Tensor) {
		parallel.For(nodes, 4*kernel.BlockRows, func(lo, hi int) { act.backward(y, lo, hi) })
		if t.learns(n.entries) {
			t.backToEntries(n, y.gradient, product)
		}
		t.backThroughLayer(x, l, y, func(part *kernel.Part, lo, hi int) dataset.Dense {
			gradient := part.Scratch(hi-lo, l.outputs())
			kernel.SparseMulRows(gradient, &matrix, lo, y.gradient, dataset.Dense{})
			return gradient
		})
	}, x, l.Tensor, n.entries)
	y.halfZero, y.gradientHalfZero = kind == Rectified, kind == Rectified

	weights := t.pack(l.weights(), x.halfZero)
	parallel.For(nodes, blockRows(l), func(lo, hi int) {
		weights.Mul(product.RowRange(lo, hi), x.Value.RowRange(lo, hi), dataset.Dense{})
	})
	parallel.For(nodes, 2*kernel.BlockRows, func(lo, hi int) {
		kernel.SparseMulRows(y.Value.RowRange(lo, hi), &matrix, lo, product, l.biasRows(hi-lo))
		act.forward(y, lo, hi)
	})
	return y
}

func (t *Tape) backToEntries(n Adjacency, gradient, product dataset.Dense) {
	share := t.arena.get(len(n.pattern.row), 1)
	parallel.For(share.Rows, 2048, func(lo, hi int) {
		kernel.PairDots(share.Data[lo:hi], gradient, product, n.pattern.row[lo:hi], n.pattern.matrix.Index[lo:hi])
	})
	t.handOver(n.entries, &share)
}
