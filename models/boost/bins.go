package boost

import (
	"encoding/binary"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/parallel"
)

const (
	bins = 256
	// lanes is the number of features whose bins share a word and a histogram.
	lanes = 8
	// sampledRows is enough to place 256 quantiles.
	sampledRows = 1 << 15
)

// edges holds the least value of each bin of a feature; unused bins have infinity.
type edges [bins]float32

// newEdges gives every distinct value a bin if there is room, and else cuts at quantiles.
func newEdges(x dataset.Dense, feature int) (e edges) {
	values := make([]float32, min(x.Rows, sampledRows))
	for s := range values {
		values[s] = x.Row(s * x.Rows / len(values))[feature]
	}
	slices.Sort(values)
	starts := slices.Compact(slices.Clone(values))
	if len(starts) > bins {
		for b := range bins {
			starts[b] = values[b*len(values)/bins]
		}
		starts = slices.Compact(starts[:bins])
	}
	for b := copy(e[:], starts); b < bins; b++ {
		e[b] = float32(math.Inf(1))
	}
	return e
}

// oneIf compiles to no branch, where a branch would be mispredicted.
func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}

// binning holds the edges of every feature.
type binning []edges

// encode finds the bins of a row by binary searches that go in step, and so
// overlap in the processor.
func (b binning) encode(codes []uint8, row []float32) {
	b, codes = b[:len(row)], codes[:len(row)]
	clear(codes)
	for step := uint8(bins / 2); step > 0; step /= 2 {
		for feature, value := range row {
			codes[feature] += step * oneIf(b[feature][codes[feature]+step] <= value)
		}
	}
}

// binned is a training set: byte f%8 of groups[f/8][i] is the bin of feature f in row i.
type binned struct {
	binning
	rows   int
	groups [][]uint64
}

func newBinned(x dataset.Dense) *binned {
	b := &binned{binning: make(binning, x.Cols), rows: x.Rows, groups: make([][]uint64, (x.Cols+lanes-1)/lanes)}
	parallel.For(x.Cols, 1, func(feature, _ int) { b.binning[feature] = newEdges(x, feature) })
	for g := range b.groups {
		b.groups[g] = make([]uint64, x.Rows)
	}
	parallel.For(x.Rows, 1024, func(lo, hi int) {
		codes := make([]uint8, len(b.groups)*lanes)
		for i := lo; i < hi; i++ {
			b.encode(codes, x.Row(i))
			for g, group := range b.groups {
				group[i] = binary.LittleEndian.Uint64(codes[g*lanes:])
			}
		}
	})
	return b
}
