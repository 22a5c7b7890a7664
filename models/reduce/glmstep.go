package reduce

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// glmSide holds the parameters of the spots or of the genes. The log mean is the
// product of a row of each, so given one side, the other's rows are independent.
type glmSide struct {
	counts *dataset.Sparse
	values dataset.Dense
	// The first free columns are fitted.
	free int
	// rates damp each row's steps.
	rates []float32
}

func newGLMSide(counts *dataset.Sparse, components int) *glmSide {
	s := &glmSide{counts: counts, values: dataset.NewDense(counts.Rows, components+2), rates: make([]float32, counts.Rows)}
	for i := range s.rates {
		s.rates[i] = 0.5
	}
	return s
}

func (s *glmSide) penalty(components int) (sum float64) {
	for i := range s.values.Rows {
		sum += ridge(s.values.Row(i)[:components])
	}
	return sum
}

func ridge(factors []float32) float64 { return glmPenalty / 2 * float64(kernel.Dot(factors, factors)) }

// step improves every row, and returns the sum of their penalised negative log-likelihoods.
func (s *glmSide) step(other *glmSide) (loss float64) {
	width := s.values.Cols
	k, squares := width-2, other.values.Clone()
	for i, v := range squares.Data {
		squares.Data[i] = v * v
	}
	var toMeans, toMoments kernel.Panels
	toMeans.PackT(other.values)
	toMoments.Pack(dataset.Beside(other.values, squares))
	ones := make([]float32, other.values.Rows)
	for i := range ones {
		ones[i] = 1
	}
	losses := make([]float64, s.values.Rows)
	parallel.For(s.values.Rows, kernel.BlockRows, func(lo, hi int) {
		values, means := s.values.RowRange(lo, hi), dataset.NewDense(hi-lo, other.values.Rows)
		observed, moments := dataset.NewDense(hi-lo, width), dataset.NewDense(hi-lo, 2*width)
		kernel.SparseMulRows(observed, s.counts, lo, other.values, dataset.Dense{})
		lossOf := func(row []float32, i int) float64 {
			return float64(kernel.Dot(means.Row(i), ones)) - float64(kernel.Dot(row, observed.Row(i))) + ridge(row[:k])
		}
		poissonMeans(means, values, &toMeans)
		toMoments.Mul(moments, means, dataset.Dense{})
		trial := values.Clone()
		for i := range trial.Rows {
			losses[lo+i] = lossOf(values.Row(i), i)
			fisherStep(trial.Row(i)[:s.free], k, observed.Row(i), moments.Row(i), s.rates[lo+i])
		}
		poissonMeans(means, trial, &toMeans)
		for i := range trial.Rows {
			if tried := lossOf(trial.Row(i), i); tried <= losses[lo+i] {
				copy(values.Row(i), trial.Row(i))
				losses[lo+i], s.rates[lo+i] = tried, min(1, 1.2*s.rates[lo+i])
			} else {
				s.rates[lo+i] /= 2
			}
		}
	})
	for _, l := range losses {
		loss += l
	}
	return loss
}

// fisherStep moves a row by its gradient over the diagonal of its information.
// moments holds the means times the other side, then times its squares.
func fisherStep(row []float32, penalised int, observed, moments []float32, rate float32) {
	for c, v := range row {
		gradient, information := observed[c]-moments[c], moments[len(observed)+c]+glmPenalty
		if c < penalised {
			gradient -= glmPenalty * v
		}
		row[c] += rate * min(max(gradient/information, -glmLongest), glmLongest)
	}
}

func poissonMeans(means, values dataset.Dense, other *kernel.Panels) {
	other.Mul(means, values, dataset.Dense{})
	for i, logMean := range means.Data {
		if math.Float32bits(logMean)&^(1<<31) > math.Float32bits(glmCeiling) {
			means.Data[i] = min(max(logMean, -glmCeiling), glmCeiling)
		}
	}
	kernel.Exp(means.Data, means.Data)
}
