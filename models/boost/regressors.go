package boost

import (
	"slices"

	"microtome/dataset"
	"microtome/parallel"
)

// Regressors predicts several targets, each by trees of its own.
type Regressors struct{ ensemble }

// FitRegressors fits each column of y from the rows of x, by squared error.
func FitRegressors(x, y dataset.Dense, o Options) (*Regressors, error) {
	data, err := prepare(x, y.Rows, o)
	if err != nil {
		return nil, err
	}
	if err := checkFinite(y, "targets"); err != nil {
		return nil, err
	}
	r := &Regressors{ensemble{data.binning, make([]float32, y.Cols), make([][]tree, y.Cols)}}
	ones := slices.Repeat([]float32{1}, y.Rows)
	parallel.For(y.Cols, 1, func(target, _ int) {
		errors := y.ColRange(target, target+1).Clone().Data
		base := mean(errors)
		if o.Base != nil {
			base = float32(*o.Base)
		}
		for i, value := range errors {
			errors[i] = base - value
		}
		g := newGrower(data, o)
		r.base[target], r.trees[target] = base, make([]tree, o.Trees)
		for t := range o.Trees {
			// The errors are the gradients too, and change as the margins would.
			r.trees[target][t] = g.grow(errors, errors, ones)
		}
	})
	return r, nil
}

func mean(values []float32) float32 {
	sum := 0.0
	for _, value := range values {
		sum += float64(value)
	}
	return float32(sum / float64(len(values)))
}

// Predict returns a column for each target. It may hold negative values even if
// the targets had none.
func (r *Regressors) Predict(x dataset.Dense) (dataset.Dense, error) {
	return r.margins(x)
}
