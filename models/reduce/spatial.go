package reduce

import (
	"microtome/dataset"
	"microtome/models/kernel"
)

// Spatial projects the centred rows of x on the directions of greatest
// covariance between a row and its neighbours, whose average is mean·x: the
// spatial principal components of Wartenberg (1985). Noise that is independent
// between spots adds nothing to that covariance, however large its variance.
func Spatial(x dataset.Dense, mean *dataset.Sparse, components int) dataset.Dense {
	centred, lagged, n := x.Clone(), dataset.NewDense(x.Rows, x.Cols), x.Cols
	means, _ := Moments(x)
	for i := range x.Rows {
		for j, row := 0, centred.Row(i); j < n; j++ {
			row[j] -= float32(means[j])
		}
	}
	kernel.SparseMul(lagged, mean, centred)
	covariance, symmetric := dataset.NewDense(n, n), make([]float64, n*n)
	kernel.MulTA(covariance, centred, lagged)
	for i := range n {
		for j := i; j < n; j++ {
			symmetric[i*n+j] = float64(covariance.Row(i)[j]) + float64(covariance.Row(j)[i])
		}
	}
	_, vectors := Eigen(symmetric, n)
	directions := dataset.NewDense(min(components, n), n)
	for k := range directions.Data {
		directions.Data[k] = float32(vectors[k])
	}
	scores := dataset.NewDense(x.Rows, directions.Rows)
	kernel.MulTB(scores, centred, directions)
	return scores
}
