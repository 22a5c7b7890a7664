// Package xenium reads the cell-feature matrix and the cell summary of Xenium Onboard Analysis.
package xenium

import (
	"microtome/dataset"
	"microtome/formats/frame"
	"microtome/formats/input"
	"microtome/formats/tenx"
)

// Read returns the cells, in µm. Cells is cells.parquet or cells.csv.gz.
func Read(matrix tenx.Files, cells input.File) (*dataset.Sample, error) {
	return frame.Join(
		func() (*dataset.Sample, error) { return tenx.Read(matrix, "") },
		func() (*frame.Spots, error) {
			if !cells.Given() {
				return nil, frame.Missing(matrix.Matrix, "cells.parquet or cells.csv.gz")
			}
			f, err := frame.Read(cells, frame.Layout{IDs: []string{"cell_id"}, Others: []string{"x_centroid", "y_centroid"}})
			if err != nil {
				return nil, err
			}
			return f.Spots("cell_id", "x_centroid", "y_centroid")
		})
}
