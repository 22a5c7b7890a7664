package cluster

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"microtome/dataset"
	"microtome/models/reduce"
	"microtome/parallel"
)

// whiten returns x in coordinates where its mean is zero and its covariance the
// identity, and the logarithm of the factor by which that divides volumes.
// Directions in which x does not vary are dropped, so a singular covariance is harmless.
func whiten(x dataset.Dense, means, variances []float64) (white dataset.Dense, logVolume float64) {
	// Below this share of the largest, a variance is float32's rounding.
	const negligible = 1e-11
	d := x.Cols
	factors := make([]float64, d)
	for j, variance := range variances {
		if variance > 0 {
			factors[j] = 1 / math.Sqrt(variance)
			logVolume += math.Log(variance) / 2
		}
	}
	standardized := func(lo, hi int) *mat.Dense {
		block := mat.NewDense(hi-lo, d, nil)
		for i := lo; i < hi; i++ {
			row := block.RawRowView(i - lo)
			for j, v := range x.Row(i) {
				row[j] = (float64(v) - means[j]) * factors[j]
			}
		}
		return block
	}
	correlation := mat.NewDense(d, d, nil)
	parts := make([]mat.Dense, 8)
	for top := 0; top < x.Rows; top += len(parts) * blockSize {
		rows := min(len(parts)*blockSize, x.Rows-top)
		parallel.For(rows, blockSize, func(lo, hi int) {
			block := standardized(top+lo, top+hi)
			parts[lo/blockSize].Mul(block.T(), block)
		})
		for part := range (rows + blockSize - 1) / blockSize {
			correlation.Add(correlation, &parts[part])
		}
	}
	correlation.Scale(1/float64(x.Rows), correlation)

	values, vectors := reduce.Eigen(correlation.RawMatrix().Data, d)
	rank := 0
	for ; rank < d && values[rank] > negligible*values[0]; rank++ {
		logVolume += math.Log(values[rank]) / 2
	}
	axes := mat.NewDense(d, rank, nil)
	axes.Apply(func(j, axis int, _ float64) float64 { return vectors[axis*d+j] / math.Sqrt(values[axis]) }, axes)

	white = dataset.NewDense(x.Rows, rank)
	parallel.For(x.Rows, blockSize, func(lo, hi int) {
		var block mat.Dense
		block.Mul(standardized(lo, hi), axes)
		for k, v := range block.RawMatrix().Data {
			white.Data[lo*rank+k] = float32(v)
		}
	})
	return white, logVolume
}
