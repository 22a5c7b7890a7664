package reduce

import (
	"math"

	"microtome/dataset"
)

// Standardize returns x with columns of mean zero and variance one. A constant column becomes zero.
func Standardize(x dataset.Dense) dataset.Dense {
	z := dataset.NewDense(x.Rows, x.Cols)
	means, precisions := Moments(x)
	for j, variance := range precisions {
		if precisions[j] = 0; variance > 1e-12*means[j]*means[j] {
			precisions[j] = 1 / math.Sqrt(variance)
		}
	}
	for i := range x.Rows {
		for j, value := range x.Row(i) {
			z.Row(i)[j] = float32((float64(value) - means[j]) * precisions[j])
		}
	}
	return z
}
