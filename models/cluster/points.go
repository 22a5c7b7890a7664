package cluster

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

const (
	// A block of points and its scores stay in cache.
	blockSize = 512
	// A span of blocks is one thread's share of a pass.
	spanSize = 8 * blockSize
)

// points holds centred rows, and each block of them transposed, so that scores
// come out with a row per group: long rows, which suit vector kernels.
type points struct {
	dataset.Dense
	blocks []dataset.Dense
}

func newPoints(x dataset.Dense) points {
	p := points{x, make([]dataset.Dense, (x.Rows+blockSize-1)/blockSize)}
	parallel.For(x.Rows, blockSize, func(lo, hi int) {
		block := dataset.NewDense(x.Cols, hi-lo)
		for i := lo; i < hi; i++ {
			for j, v := range x.Row(i) {
				block.Data[j*block.Stride+i-lo] = v
			}
		}
		p.blocks[lo/blockSize] = block
	})
	return p
}

// linear scores point x for group g as weights[g]·x + offsets[g].
type linear struct {
	weights dataset.Dense
	offsets []float32
}

func newLinear(k, dims int) linear {
	return linear{dataset.NewDense(k, dims), make([]float32, k)}
}

// scores holds a block's scores, and each point's best group and its score.
type scores struct {
	dataset.Dense
	best []int32
	top  []float32
}

func newScores(k int) *scores {
	return &scores{dataset.NewDense(k, blockSize), make([]int32, blockSize), make([]float32, blockSize)}
}

// fill scores the block that starts at row lo.
func (s *scores) fill(p points, lo int, f linear) {
	block := p.blocks[lo/blockSize]
	s.Cols = block.Cols
	s.best, s.top = s.best[:s.Cols], s.top[:s.Cols]
	clear(s.best)
	copy(s.top, lowest)
	kernel.Mul(s.Dense, f.weights, block)
	for g, offset := range f.offsets {
		kernel.Contend(s.Row(g), s.top, s.best, offset, g)
	}
}

var lowest = slices.Repeat([]float32{float32(math.Inf(-1))}, blockSize)

// totals holds each group's weight, and the weighted sum of its points.
type totals struct {
	sizes []float64
	sums  []float64 // groups by dimensions
}

func newTotals(k, dims int) totals {
	return totals{make([]float64, k), make([]float64, k*dims)}
}

func (t totals) sum(group int) []float64 {
	dims := len(t.sums) / len(t.sizes)
	return t.sums[group*dims:][:dims]
}

func (t totals) add(group int, weight float64, x []float32) {
	t.sizes[group] += weight
	sum := t.sum(group)
	for j, v := range x {
		sum[j] += weight * float64(v)
	}
}

// totalsOf adds up x by label, leaving out rows whose label is negative.
func totalsOf(x dataset.Dense, labels []int, k int) totals {
	t := newTotals(k, x.Cols)
	for i, label := range labels {
		if label >= 0 {
			t.add(label, 1, x.Row(i))
		}
	}
	return t
}
