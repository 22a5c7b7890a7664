package reduce

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Eigen returns the eigenvalues, largest first, of the finite symmetric n×n
// matrix a, whose upper triangle it reads. Eigenvector i is vectors[i*n:][:n].
// It suits n up to a few hundred.
func Eigen(a []float64, n int) (values, vectors []float64) {
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, a), true) {
		panic("reduce: eigenvalues of a matrix that is not finite")
	}
	values = eigen.Values(nil)
	slices.Reverse(values)
	var columns mat.Dense
	eigen.VectorsTo(&columns)
	vectors = make([]float64, n*n)
	for i := range n {
		mat.Col(vectors[i*n:][:n], n-1-i, &columns)
	}
	return values, vectors
}
