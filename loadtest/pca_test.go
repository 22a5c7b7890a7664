package loadtest

import (
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/reduce"
)

// BenchmarkPCA reduces a Visium section beside scikit-learn: log-normalised for few
// components, and as STForte's paper does for 300. A ratio of variances above one
// means that ours are nearer the exact components than the randomized solver's.
func BenchmarkPCA(b *testing.B) {
	for _, components := range []int{20, 50, 300} {
		b.Run(strconv.Itoa(components), func(b *testing.B) {
			dir := b.TempDir()
			peer := runPeer(b, "pca.py", testenv.Data(b, "dlpfc", "151673"), strconv.Itoa(components), dir)
			matrix := readSparse(b, dir, int(peer["genes"]))
			ours := map[string]float64{}
			var result reduce.Result
			for b.Loop() {
				lap := stopwatch(ours)
				var err error
				if result, err = reduce.PCA(matrix, reduce.Options{Components: components}); err != nil {
					b.Fatal(err)
				}
				lap("pca")
			}
			reportStages(b, ours, peer)
			b.ReportMetric(floats.Sum(result.Variance)/peer["total"], "total-variance-ratio")
			b.ReportMetric(result.Variance[components-1]/peer["last"], "last-variance-ratio")
		})
	}
}

// readSparse reads the three arrays of a SciPy CSR matrix.
func readSparse(b *testing.B, dir string, cols int) *dataset.Sparse {
	b.Helper()
	start := readInts(b, dir, "start.i32")
	return &dataset.Sparse{
		Rows: len(start) - 1, Cols: cols, Start: start,
		Index: readArray[int32](b, dir, "index.i32"), Value: readArray[float32](b, dir, "value.f32"),
	}
}
