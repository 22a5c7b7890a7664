package boost

import (
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/parallel"
)

// split sends a row right if its bin for the feature is above lastLeft.
type split struct {
	feature  int32
	lastLeft uint8
}

// tree is complete: node 1 is the root, and node i has children 2i and 2i+1.
// Below an early leaf every row goes left, so that all rows take equal steps.
type tree struct {
	splits []split
	leaves []float32
}

func newTree(depth int) tree {
	return tree{slices.Repeat([]split{{lastLeft: bins - 1}}, 1<<depth), make([]float32, 1<<depth)}
}

// blockRows is the number of rows that go down a tree together.
const blockRows = 256

// block holds the bins of some rows, by feature.
type block [][blockRows]uint8

// addTo adds the tree's value for each row of a block. It moves all rows one level
// at a time, so that their steps overlap in the processor.
func (t tree) addTo(sums *[blockRows]float32, rows block) {
	var places [blockRows]uint32
	splits := t.splits
	root := splits[1]
	for r, bin := range &rows[root.feature] {
		places[r] = 2 + uint32(oneIf(bin > root.lastLeft))
	}
	for width := 2; width < len(splits); width *= 2 {
		for r, place := range &places {
			s := splits[place]
			places[r] = 2*place + uint32(oneIf(rows[s.feature][r] > s.lastLeft))
		}
	}
	for r, place := range &places {
		sums[r] += t.leaves[int(place)-len(splits)]
	}
}

// ensemble is a sum of trees for each output.
type ensemble struct {
	binning binning
	base    []float32
	trees   [][]tree
}

// margins returns the sums, one row for each row of x and one column for each output.
func (e *ensemble) margins(x dataset.Dense) (dataset.Dense, error) {
	if x.Cols != len(e.binning) {
		return dataset.Dense{}, fmt.Errorf("the trees were fitted on %d features, not %d", len(e.binning), x.Cols)
	}
	if err := checkFinite(x, "features"); err != nil {
		return dataset.Dense{}, err
	}
	out := dataset.NewDense(x.Rows, len(e.trees))
	parallel.For(x.Rows, blockRows, func(lo, hi int) {
		rows, codes := make(block, x.Cols), make([]uint8, x.Cols)
		for i := lo; i < hi; i++ {
			e.binning.encode(codes, x.Row(i))
			for feature, bin := range codes {
				rows[feature][i-lo] = bin
			}
		}
		for output, trees := range e.trees {
			var sums [blockRows]float32
			for _, t := range trees {
				t.addTo(&sums, rows)
			}
			for i := lo; i < hi; i++ {
				out.Row(i)[output] = e.base[output] + sums[i-lo]
			}
		}
	})
	return out, nil
}
