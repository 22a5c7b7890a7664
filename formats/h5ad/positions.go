package h5ad

import (
	"fmt"
	"math"
	"strconv"

	"microtome/dataset"
	"microtome/formats/hdf5"
)

// Places across the whole slide come first: for CosMx, squidpy and spatialdata
// fill obsm/spatial with positions inside each FOV.
var (
	positionArrays  = []string{"spatial_fov", "global", "spatial", "X_spatial", "Spatial", "spatial_coords", "coords", "xy"}
	positionColumns = [][2]string{
		{"CenterX_global_px", "CenterY_global_px"}, {"x_slide_mm", "y_slide_mm"}, {"x_centroid", "y_centroid"},
		{"center_x", "center_y"}, {"pxl_col_in_fullres", "pxl_row_in_fullres"}, {"imagecol", "imagerow"},
		{"spatial_x", "spatial_y"}, {"x_coord", "y_coord"}, {"sdimx", "sdimy"}, {"x", "y"},
	}
)

func (r *reader) readPositions() error {
	for _, name := range positionArrays {
		if path := "obsm/" + name; r.root.Has(path) {
			if name != "spatial" {
				r.note("the coordinates are taken from %s", path)
			}
			return r.readPositionArray(path)
		}
	}
	if r.positionsFromColumns(r.obs, "obs") {
		return nil
	}
	return r.file.Problem(0, "the file has no spatial coordinates", `save them as adata.obsm["spatial"], with one row per spot and the columns x and y`)
}

func (r *reader) positionsFromColumns(frame Frame, path string) bool {
	for _, names := range positionColumns {
		x, hasX := frame.column(names[0])
		y, hasY := frame.column(names[1])
		if hasX && hasY {
			r.note("the coordinates are taken from the columns %s and %s of %s", x.Name, y.Name, path)
			r.setPositions(numbers(x), numbers(y), 1)
			return true
		}
	}
	return false
}

func (r *reader) readPositionArray(path string) error {
	o, err := r.root.Get(path)
	if err != nil {
		return err
	}
	misshapen := r.file.Problem(0, fmt.Sprintf("%s is not a table of x and y for the %d spots", path, len(r.obs.Index)), "save it with one row per spot and two columns")
	if o.IsGroup() {
		frame, err := r.readFrame(path)
		if err != nil || len(frame.Columns) < 2 || len(frame.Index) != len(r.obs.Index) {
			return misshapen
		}
		if !r.positionsFromColumns(frame, path) {
			r.setPositions(numbers(frame.Columns[0]), numbers(frame.Columns[1]), 1)
		}
		return nil
	}
	shape := o.Shape()
	if len(shape) != 2 || shape[0] != len(r.obs.Index) || shape[0] == 0 || shape[1] < 2 {
		return misshapen
	}
	var cells dataset.Column
	if o.Class() == hdf5.String { // from a positions file whose header was read as a row
		cells.Text, err = hdf5.Strings(o, "")
	} else {
		cells.Numbers, err = hdf5.Read[float64](o, "")
	}
	if err != nil {
		return err
	}
	if shape[1] > 2 {
		r.note("%s has %d columns, of which the first two are taken as x and y", path, shape[1])
	}
	values := numbers(cells)
	r.setPositions(values, values[1:], shape[1])
	return nil
}

func (r *reader) setPositions(x, y []float64, stride int) {
	r.sample.Positions = make([]dataset.Point, len(r.obs.Index))
	for i := range r.sample.Positions {
		r.sample.Positions[i] = dataset.Point{X: x[i*stride], Y: y[i*stride]}
	}
}

// numbers returns a column's values, with NaN for text that is no number.
func numbers(column dataset.Column) []float64 {
	values := column.Numbers
	for _, text := range column.Text {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			value = math.NaN()
		}
		values = append(values, value)
	}
	return values
}
