package h5ad

import (
	"slices"

	"microtome/dataset"
	"microtome/formats/input"
)

// ReadCells reads a single-cell reference, which needs no positions: its counts,
// or else X, which must then be log-normalised. Errors are *dataset.Problem.
func ReadCells(file input.File) (*dataset.Sample, error) {
	file, err := file.Plain()
	if err != nil {
		return nil, err
	}
	r := &reader{file: file}
	if err := r.readObs(); err != nil {
		return nil, r.problem(err)
	}
	if err := r.readExpression(""); err != nil && r.sample.Kind != dataset.Normalized {
		return nil, r.problem(err)
	}
	if slices.ContainsFunc(r.sample.Matrix.Value, func(value float32) bool { return !(value >= 0) }) {
		return nil, file.Problem(0, "X holds negative or missing values, as it does after scaling", "save the counts as a layer named counts")
	}
	r.sample.Genes = dataset.UniqueNames(r.sample.Genes)
	return &r.sample, nil
}
