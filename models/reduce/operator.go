package reduce

import (
	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// operator is a matrix A that is known through its products.
type operator interface {
	shape() (rows, cols int)
	// mul sets c = A·b.
	mul(c, b dataset.Dense)
	// mulCost is the time of mul for each column of b, in dense multiply-adds.
	mulCost() float64
	// gram returns Aᵀ·A.
	gram() dataset.Dense
	transposed() operator
}

// denseOperator is m, or its transpose if flipped.
type denseOperator struct {
	m       dataset.Dense
	flipped bool
}

func (a denseOperator) shape() (rows, cols int) {
	if a.flipped {
		return a.m.Cols, a.m.Rows
	}
	return a.m.Rows, a.m.Cols
}

func (a denseOperator) mul(c, b dataset.Dense) {
	if a.flipped {
		kernel.MulTA(c, a.m, b)
	} else {
		kernel.Mul(c, a.m, b)
	}
}

func (a denseOperator) mulCost() float64 { return float64(a.m.Rows) * float64(a.m.Cols) }

func (a denseOperator) gram() dataset.Dense {
	_, cols := a.shape()
	g := dataset.NewDense(cols, cols)
	if a.flipped {
		kernel.MulTB(g, a.m, a.m)
	} else {
		kernel.Gram(g, a.m)
	}
	return g
}

func (a denseOperator) transposed() operator { return denseOperator{a.m, !a.flipped} }

// centredOperator is s − u·vᵀ, which is dense and so never written out whole.
type centredOperator struct {
	s    *dataset.Sparse
	u, v []float32
	// mirror is the transpose, once it has been asked for.
	mirror *centredOperator
}

func (a *centredOperator) shape() (rows, cols int) { return a.s.Rows, a.s.Cols }

func (a *centredOperator) mul(c, b dataset.Dense) {
	kernel.SparseMul(c, a.s, b)
	offset := dataset.NewDense(1, b.Cols)
	kernel.Mul(offset, dataset.DenseOf(1, b.Rows, a.v), b)
	parallel.For(c.Rows, 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			kernel.Axpy(c.Row(i), -a.u[i], offset.Data)
		}
	})
}

func (a *centredOperator) mulCost() float64 {
	slowdown := 5.0 // of a sparse multiply-add against a dense one
	if a.s.Rows > 100_000 {
		slowdown *= 3 // the transposed product reads rows from beyond the cache
	}
	return slowdown * float64(len(a.s.Value))
}

func (a *centredOperator) gram() dataset.Dense {
	const blockEntries = 4 << 20
	rows, cols := a.shape()
	total, part := dataset.NewDense(cols, cols), dataset.NewDense(cols, cols)
	buffer := dataset.NewDense(min(rows, max(1, blockEntries/cols)), cols)
	for top := 0; top < rows; top += buffer.Rows {
		block := buffer.RowRange(0, min(buffer.Rows, rows-top))
		parallel.For(block.Rows, 64, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				a.writeRow(block.Row(i), top+i)
			}
		})
		kernel.Gram(part, block)
		kernel.Axpy(total.Data, 1, part.Data)
	}
	return total
}

func (a *centredOperator) writeRow(row []float32, i int) {
	clear(row)
	cols, values := a.s.Row(i)
	for k, col := range cols {
		row[col] = values[k]
	}
	kernel.Axpy(row, -a.u[i], a.v)
}

func (a *centredOperator) transposed() operator {
	if a.mirror == nil {
		a.mirror = &centredOperator{s: a.s.Transpose(), u: a.v, v: a.u, mirror: a}
	}
	return a.mirror
}

// product returns A·b.
func product(a operator, b dataset.Dense) dataset.Dense {
	rows, _ := a.shape()
	c := dataset.NewDense(rows, b.Cols)
	a.mul(c, b)
	return c
}
