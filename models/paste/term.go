package paste

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// cost is the weighted sum of its terms. It is never held for all spots of a large pair.
type cost []term

// term is the product of two spots' factors, or the root of that. So its mean
// between two groups of spots is the product of their mean factors.
type term struct {
	left, right factor
	root        bool
	weight      float32
}

// factor has a row for each spot: the dense columns, then the sparse ones, if any.
type factor struct {
	sparse *dataset.Sparse
	dense  dataset.Dense
}

func (f factor) width() int {
	if f.sparse == nil {
		return f.dense.Cols
	}
	return f.dense.Cols + f.sparse.Cols
}

// means writes each group's mean of the columns that start at left.
func (f factor) means(out dataset.Dense, groups [][]int, left int) {
	for g, group := range groups {
		row, share := out.Row(g), 1/float32(len(group))
		clear(row)
		for _, spot := range group {
			if left == 0 {
				kernel.Axpy(row[:f.dense.Cols], share, f.dense.Row(spot))
			}
			if f.sparse == nil {
				continue
			}
			genes, values := f.sparse.Row(spot)
			first := int32(left - f.dense.Cols)
			k, _ := slices.BinarySearch(genes, first)
			for ; k < len(genes) && int(genes[k]-first) < len(row); k++ {
				row[genes[k]-first] += share * values[k]
			}
		}
	}
}

// between multiplies a slab of genes at a time, written out, which the dense
// kernels do faster than the sparse ones at the usual density.
func (t term) between(rows, cols [][]int) dataset.Dense {
	const slab = 640
	out, width := dataset.NewDense(len(rows), len(cols)), t.left.width()
	a, b := dataset.NewDense(len(rows), min(slab, width)), dataset.NewDense(len(cols), min(slab, width))
	var panels kernel.Panels
	for left := 0; left < width; left += slab {
		a, b = a.ColRange(0, min(slab, width-left)), b.ColRange(0, min(slab, width-left))
		t.right.means(b, cols, left)
		panels.PackT(b)
		parallel.For(len(rows), 4*kernel.BlockRows, func(lo, hi int) {
			t.left.means(a.RowRange(lo, hi), rows[lo:hi], left)
			panels.Mul(out.RowRange(lo, hi), a.RowRange(lo, hi), out.RowRange(lo, hi))
		})
	}
	if t.root {
		for k, v := range out.Data {
			out.Data[k] = float32(math.Sqrt(float64(max(v, 0))))
		}
	}
	return out
}

// calibrated is between, having first weighed the terms so that each has the
// same share of the first term's maximum.
func (c cost) calibrated(rows, cols [][]int) dataset.Dense {
	out := c[0].between(rows, cols)
	if c[0].weight = 1 / float32(len(c)); len(c) > 1 {
		colours := c[1].between(rows, cols)
		c[1].weight = c[0].weight * float32(largest(out)/max(largest(colours), 1e-9))
		kernel.Combine(out.Data, c[0].weight, out.Data, c[1].weight, colours.Data)
	}
	return out
}

// between returns the cost between groups of spots.
func (c cost) between(rows, cols [][]int) dataset.Dense {
	out := dataset.NewDense(len(rows), len(cols))
	for _, t := range c {
		kernel.Axpy(out.Data, t.weight, t.between(rows, cols).Data)
	}
	return out
}

func largest(m dataset.Dense) float64 { return float64(slices.Max(m.Data)) }
