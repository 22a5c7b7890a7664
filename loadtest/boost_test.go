package loadtest

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"microtome/dataset"
	"microtome/models/boost"
)

// BenchmarkBoost fits 150 trees on 32 simulated features and predicts as many new
// rows, beside XGBoost. The error is the mean square for genes, and the share of
// wrong labels for classes.
func BenchmarkBoost(b *testing.B) {
	for _, c := range []struct{ rows, genes int }{{3600, 10}, {3600, 0}, {100_000, 2}, {100_000, 0}} {
		name, run := fmt.Sprintf("%d-genes/%d", c.genes, c.rows), boostGenes
		if c.genes == 0 {
			name, run = fmt.Sprintf("7-classes/%d", c.rows), boostClasses
		}
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			peer := runPeer(b, "boost.py", dir, strconv.Itoa(c.rows), strconv.Itoa(c.genes))
			x := dataset.DenseOf(2*c.rows, 32, readArray[float32](b, dir, "x.f32"))
			y := dataset.DenseOf(2*c.rows, max(c.genes, 1), readArray[float32](b, dir, "y.f32"))
			ours := map[string]float64{}
			var errors []float64
			for b.Loop() {
				errors = run(b, x, y, stopwatch(ours))
			}
			reportStages(b, ours, peer)
			b.ReportMetric(stat.Mean(errors, nil), "error")
			b.ReportMetric(peer["error"], "peer-error")
		})
	}
}

func boostGenes(b *testing.B, x, y dataset.Dense, lap func(string)) (errors []float64) {
	half := x.Rows / 2
	model, err := boost.FitRegressors(x.RowRange(0, half), y.RowRange(0, half), boost.Defaults())
	if err != nil {
		b.Fatal(err)
	}
	lap("fit")
	predicted, err := model.Predict(x.RowRange(half, x.Rows))
	if err != nil {
		b.Fatal(err)
	}
	lap("predict")
	for i, want := range y.RowRange(half, y.Rows).Data {
		errors = append(errors, math.Pow(float64(predicted.Data[i]-want), 2))
	}
	return errors
}

func boostClasses(b *testing.B, x, y dataset.Dense, lap func(string)) (errors []float64) {
	half := x.Rows / 2
	labels := make([]int, half)
	for i := range labels {
		labels[i] = int(y.Data[i])
	}
	model, err := boost.FitClassifier(x.RowRange(0, half), labels, boost.Defaults())
	if err != nil {
		b.Fatal(err)
	}
	lap("fit")
	predicted, _, err := model.Predict(x.RowRange(half, x.Rows))
	if err != nil {
		b.Fatal(err)
	}
	lap("predict")
	for i, want := range y.Data[half:] {
		errors = append(errors, min(1, math.Abs(float64(predicted[i])-float64(want))))
	}
	return errors
}
