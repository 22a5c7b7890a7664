// Package kernel holds the float32 loops that all heavy work goes through.
package kernel

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"microtome/dataset"
	"microtome/parallel"
)

func general(m dataset.Dense) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: max(1, m.Stride), Data: m.Data}
}

// Mul sets c = a·b.
func Mul(c, a, b dataset.Dense) {
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, general(a), general(b), 0, general(c))
}

// MulTA sets c = aᵀ·b.
func MulTA(c, a, b dataset.Dense) {
	blas32.Gemm(blas.Trans, blas.NoTrans, 1, general(a), general(b), 0, general(c))
}

// MulTB sets c = a·bᵀ.
func MulTB(c, a, b dataset.Dense) {
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, general(a), general(b), 0, general(c))
}

// Gram sets c = aᵀ·a.
func Gram(c, a dataset.Dense) { MulTA(c, a, a) }

// SparseMul sets c = s·b.
func SparseMul(c dataset.Dense, s *dataset.Sparse, b dataset.Dense) {
	parallel.For(s.Rows, 64, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			clear(c.Row(i))
			cols, values := s.Row(i)
			for k, col := range cols {
				Axpy(c.Row(i), values[k], b.Row(int(col)))
			}
		}
	})
}

// Axpy adds alpha·x to y.
func Axpy(y []float32, alpha float32, x []float32) {
	blas32.Implementation().Saxpy(len(y), alpha, x, 1, y, 1)
}

// Dot returns x·y.
func Dot(x, y []float32) float32 { return blas32.Implementation().Sdot(len(x), x, 1, y, 1) }

// SquaredDistances sets out[k] to the squared distance from x to row rows[k] of m.
func SquaredDistances(out, x []float32, m dataset.Dense, rows []int32) {
	for k, i := range rows {
		out[k] = 0
		for j, v := range m.Row(int(i)) {
			out[k] += (v - x[j]) * (v - x[j])
		}
	}
}

// Exp sets y[i] = exp(x[i]); y may be x.
func Exp(y, x []float32) {
	for i, v := range x {
		y[i] = float32(math.Exp(float64(v)))
	}
}

// Log sets y[i] = ln(x[i]) for positive x[i]; y may be x.
func Log(y, x []float32) {
	for i, v := range x {
		y[i] = float32(math.Log(float64(v)))
	}
}
