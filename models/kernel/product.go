package kernel

import (
	"sync"

	"microtome/dataset"
	"microtome/parallel"
)

// BlockRows is a good height for the blocks of a parallel loop over rows:
// whole tiles, and few enough to stay cached between fused steps.
const BlockRows = 8 * tileRows

// Mul sets c = a·b.
func Mul(c, a, b dataset.Dense) { product(c, plain(a), plain(b), false) }

// MulTB sets c = a·bᵀ.
func MulTB(c, a, b dataset.Dense) { product(c, plain(a), transposed(b), false) }

// MulTA sets c = aᵀ·b.
func MulTA(c, a, b dataset.Dense) { transposedProduct(c, a, b, false) }

// Gram sets c = aᵀ·a.
func Gram(c, a dataset.Dense) {
	transposedProduct(c, a, a, true)
	Mirror(c)
}

// Mirror copies the upper triangle of a square matrix onto the lower.
func Mirror(c dataset.Dense) {
	parallel.For(c.Rows, columnUnit, func(lo, hi int) {
		for j := range hi - 1 {
			for i := max(lo, j+1); i < hi; i++ {
				c.Data[i*c.Stride+j] = c.Data[j*c.Stride+i]
			}
		}
	})
}

var sparePanels = sync.Pool{New: func() any { return new(Panels) }}

func product(c dataset.Dense, a, b factor, upper bool) {
	requireShape(c.Rows == a.rows && c.Cols == b.cols && a.cols == b.rows)
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	if b.rows == 0 {
		for i := range c.Rows {
			clear(c.Row(i))
		}
		return
	}
	p := sparePanels.Get().(*Panels)
	defer sparePanels.Put(p)
	p.resize(b.rows, b.cols)
	parallel.For(b.cols, columnUnit, func(lo, hi int) { p.packColumns(b, lo, hi) })

	const height, width = 2 * BlockRows, 16 * columnUnit
	down, across := (c.Rows+height-1)/height, (c.Cols+width-1)/width
	parallel.For(down*across, 1, func(block, _ int) {
		top, left := block%down*height, block/down*width
		bottom := min(top+height, c.Rows)
		p.multiply(c.RowRange(top, bottom), a.rowRange(top, bottom), dataset.Dense{}, left, min(left+width, c.Cols), upper)
	})
}

// transposedProduct divides the work by rows of a and b when the result is too
// small to share out, which also spares a packed copy of all of b.
func transposedProduct(c, a, b dataset.Dense, upper bool) {
	const smallResult = 128 << 10
	if size := c.Rows * c.Cols; size == 0 || size > smallResult || a.Rows <= maxDepth {
		product(c, transposed(a), plain(b), upper)
		return
	}
	requireShape(a.Rows == b.Rows)
	sum := make([]float32, c.Rows*c.Cols)
	SumOverRows(sum, a.Rows, func(part *Part, lo, hi int) {
		result, start := part.Next(c.Rows, c.Cols)
		part.Panels.Pack(b.RowRange(lo, hi))
		part.Panels.multiply(result, transposed(a.RowRange(lo, hi)), start, 0, c.Cols, upper)
	})
	c.CopyFrom(dataset.DenseOf(c.Rows, c.Cols, sum))
}

// AddTransposed adds aᵀ to c.
func AddTransposed(c, a dataset.Dense) {
	requireShape(c.Rows == a.Cols && c.Cols == a.Rows)
	parallel.For(c.Rows, columnUnit, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for j, row := 0, c.Row(i); j < len(row); j++ {
				row[j] += a.Data[j*a.Stride+i]
			}
		}
	})
}
