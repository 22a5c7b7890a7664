package nn

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// Shares returns a row with the softmax, over the keys, of q times a key's mean row.
func (t *Tape) Shares(q *Tensor, keys ...*Tensor) *Tensor {
	means := dataset.NewDense(len(keys), q.Value.Cols)
	shares := t.record(1, len(keys), func(shares *Tensor) {
		mean, atQ := kernel.Dot(shares.Value.Data, shares.gradient.Data), t.sinkOf(q).zeroed()
		for c, key := range keys {
			atScore, input := shares.Value.Data[c]*(shares.gradient.Data[c]-mean), t.sinkOf(key)
			kernel.Axpy(atQ.Data, atScore, means.Row(c))
			parallel.For(key.Value.Rows, 4*edgeRows, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					input.addScaled(i, atScore/float32(key.Value.Rows), q.Value)
				}
			})
		}
	}, append(keys, q)...)
	scores := shares.Value.Data
	for c, key := range keys {
		kernel.SumOverRows(means.Row(c), key.Value.Rows, func(part *kernel.Part, lo, hi int) { part.AddColumnSums(key.Value.RowRange(lo, hi)) })
		kernel.Scale(means.Row(c), 1/float32(key.Value.Rows), means.Row(c))
		scores[c] = kernel.Dot(means.Row(c), q.Value.Data)
	}
	shift(scores, scores, -slices.Max(scores))
	kernel.Exp(scores, scores)
	kernel.Scale(scores, 1/sum(scores), scores)
	return shares
}

// Mix returns the sum of the channels, each times its entry of the row shares.
func (t *Tape) Mix(shares *Tensor, channels ...*Tensor) *Tensor {
	rows := channels[0].Value.Rows
	y := t.record(rows, channels[0].Value.Cols, func(y *Tensor) {
		for c, channel := range channels {
			input := t.sinkOf(channel)
			parallel.For(rows, 2*edgeRows, func(lo, hi int) { input.addScaled(lo, shares.Value.Data[c], y.gradient.RowRange(lo, hi)) })
			if t.learns(shares) {
				t.sinkOf(shares).zeroed().Data[c] += kernel.Dot(y.gradient.Data, channel.Value.Data)
			}
		}
	}, append(channels, shares)...)
	parallel.For(rows, 2*edgeRows, func(lo, hi int) {
		for c, channel := range channels {
			sink{y.Value, c == 0}.addScaled(lo, shares.Value.Data[c], channel.Value.RowRange(lo, hi))
		}
	})
	return y
}

// UnitRows scales each row of x to length one. Rows of zeros stay so, and get no gradient.
func (t *Tape) UnitRows(x *Tensor) *Tensor {
	rows := x.Value.Rows
	scales := t.record(rows, 1, nil).Value.Data
	y := t.record(rows, x.Value.Cols, func(y *Tensor) {
		parallel.For(rows, 2*edgeRows, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				gradient, unit := y.gradient.Row(i), y.Value.Row(i)
				kernel.Combine(gradient, scales[i], gradient, -scales[i]*kernel.Dot(gradient, unit), unit)
			}
		})
		t.handOver(x, &y.gradient)
	}, x)
	parallel.For(rows, 2*edgeRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := x.Value.Row(i)
			if scales[i] = float32(1 / math.Sqrt(float64(kernel.Dot(row, row)))); scales[i] > 1e12 {
				scales[i] = 0
			}
			kernel.Scale(y.Value.Row(i), scales[i], row)
		}
	})
	return y
}
