// Package cosmx reads the flat files of CosMx, from the early releases and from AtoMx.
// A cell's barcode is FOV_ID, since ids restart in each field of view.
package cosmx

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"microtome/dataset"
	"microtome/formats/frame"
	"microtome/formats/input"
	"microtome/formats/table"
)

// Files is one slide. FOVs is needed only if the metadata has no global centroids.
type Files struct {
	Expression, Metadata, FOVs input.File
}

// Read returns the slide's cells, in global pixels.
func Read(files Files) (*dataset.Sample, error) {
	return frame.Join(
		func() (*dataset.Sample, error) { return files.Expression.Gather(Blocks(files.Expression)) },
		func() (*frame.Spots, error) { return ReadCells(files) })
}

// Blocks streams the expression file as runs of cells, in its order and without
// positions. Controls are set aside, and id 0, which is no cell, is left out.
func Blocks(file input.File) iter.Seq2[*dataset.Sample, error] {
	return func(yield func(*dataset.Sample, error) bool) {
		matrix, err := openExpression(file)
		if err != nil {
			yield(nil, err)
			return
		}
		isControl := make([]bool, len(matrix.Names))
		for feature, name := range matrix.Names {
			isControl[feature] = dataset.IsControl(name)
		}
		for cells, err := range input.Parse(matrix.Blocks(), func(block table.Block) (*dataset.Sample, error) {
			cells := &dataset.Sample{Genes: matrix.Names, Matrix: block.Values, Barcodes: barcodes(block.IDs[0], block.IDs[1])}
			cells.SetAsideControls(func(feature int) bool { return isControl[feature] })
			return cells.KeepSpots(func(cell int) bool { return plainID(block.IDs[1][cell]) != "0" }), nil
		}) {
			if !yield(cells, err) {
				return
			}
		}
	}
}

func openExpression(file input.File) (*table.Matrix, error) {
	r, err := table.Open(file, table.Layout{Columns: []string{"fov", "cell_ID"}})
	if err != nil {
		return nil, err
	}
	fov, fovErr := r.Require("fov")
	id, idErr := r.Require("cell_ID")
	if err := errors.Join(fovErr, idErr); err != nil {
		return nil, err
	}
	ids := []int{fov, id}
	for _, name := range []string{"cell", "cell_id", "slide", "slide_ID"} { // some AtoMx exports add these
		if column := slices.Index(r.Header, name); column >= 0 && column != id {
			ids = append(ids, column)
		}
	}
	return r.Matrix(ids...)
}

func barcodes(fovs, ids []string) []string {
	joined := make([]string, len(ids))
	for cell, id := range ids {
		joined[cell] = plainID(fovs[cell]) + "_" + plainID(id)
	}
	return joined
}

// plainID undoes R's 1e+05 and pandas' 7.0.
func plainID(id string) string {
	if _, err := strconv.Atoi(id); err == nil && id[0] != '0' {
		return id
	}
	if value, err := strconv.ParseFloat(id, 64); err == nil {
		return fmt.Sprintf("%.15g", value)
	}
	return id
}
