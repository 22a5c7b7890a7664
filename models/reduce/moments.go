package reduce

import "microtome/dataset"

// sparseMoments returns each column's mean and unbiased variance.
func sparseMoments(s *dataset.Sparse) (means, variances []float64) {
	sums, squares := make([]float64, s.Cols), make([]float64, s.Cols)
	for k, col := range s.Index {
		v := float64(s.Value[k])
		sums[col] += v
		squares[col] += v * v
	}
	return moments(sums, squares, s.Rows)
}

// Moments returns each column's mean and unbiased variance.
func Moments(x dataset.Dense) (means, variances []float64) {
	sums, squares := make([]float64, x.Cols), make([]float64, x.Cols)
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			sums[j] += float64(v)
			squares[j] += float64(v) * float64(v)
		}
	}
	return moments(sums, squares, x.Rows)
}

// moments overwrites sums with means and squares with variances. A column that
// varies by no more than float32's rounding has a variance of exactly zero.
func moments(sums, squares []float64, n int) (means, variances []float64) {
	const rounding = 1e-12
	for j, sum := range sums {
		sums[j] = sum / float64(max(n, 1))
		scatter := squares[j] - sum*sums[j]
		if scatter <= rounding*squares[j] {
			scatter = 0
		}
		squares[j] = scatter / float64(max(n-1, 1))
	}
	return sums, squares
}
