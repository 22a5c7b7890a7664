// Package starray reads the original Spatial Transcriptomics arrays: a table of
// counts whose spots are named by their place, as in 10x21, and the spot detector's selection file.
package starray

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"microtome/dataset"
	"microtome/formats/frame"
	"microtome/formats/input"
	"microtome/formats/plain"
)

// spotName allows for the X that R puts before a column's name.
var spotName = regexp.MustCompile(`^X?(\d+(?:\.\d+)?)x(\d+(?:\.\d+)?)$`)

// IsSpot reports whether name is a place on the array.
func IsSpot(name string) bool { return spotName.MatchString(name) }

// Read returns the selected spots in pixels or, with no selection file, all spots in array units.
func Read(counts, selection input.File) (*dataset.Sample, error) {
	sample, err := plain.ReadCounts(counts, IsSpot)
	if err != nil {
		return nil, err
	}
	var columns, rows []float64
	for _, barcode := range sample.Barcodes {
		parts := spotName.FindStringSubmatch(barcode)
		if parts == nil {
			return sample, counts.Problem(0, fmt.Sprintf("the spot %.40q is not named by its place, as in 10x21", barcode), "put its coordinates.csv beside it, with the same prefix")
		}
		x, _ := strconv.ParseFloat(parts[1], 64) // the pattern admits only numbers
		y, _ := strconv.ParseFloat(parts[2], 64)
		sample.Positions, columns, rows = append(sample.Positions, dataset.Point{X: x, Y: y}), append(columns, math.Round(x)), append(rows, math.Round(y))
	}
	sample.Columns = []dataset.Column{{Name: "array_row", Numbers: rows}, {Name: "array_col", Numbers: columns}}
	if !selection.Given() {
		sample.Notef("positions are the places in the spots' names, since there is no selection file")
		return sample, nil
	}
	selected, err := readSelection(selection)
	if err != nil {
		return sample, err
	}
	place := func(spot int) dataset.Point { return dataset.Point{X: columns[spot], Y: rows[spot]} }
	isSelected := make([]bool, len(rows))
	for spot := range isSelected {
		sample.Positions[spot], isSelected[spot] = selected[place(spot)]
	}
	if !slices.Contains(isSelected, true) {
		sample.Positions = nil
		return sample, selection.Problem(0, "it selects none of the spots in "+counts.Name, "use the selection file of this section")
	}
	kept := sample.KeepSpots(func(spot int) bool { return isSelected[spot] })
	if left := len(rows) - len(kept.Barcodes); left > 0 {
		kept.Notef("left out %d spots that the selection file does not select", left)
	}
	return kept, nil
}

// readSelection maps each selected place on the array to its best known position.
func readSelection(file input.File) (map[dataset.Point]dataset.Point, error) {
	f, err := frame.Read(file, frame.Layout{Others: []string{"x", "y", "new_x", "new_y", "pixel_x", "pixel_y", "selected"}})
	if err != nil {
		return nil, err
	}
	prefix := ""
	for _, better := range []string{"new_", "pixel_"} {
		if f.Column(better+"x") >= 0 {
			prefix = better
		}
	}
	places, placesErr := f.Points("x", "y")
	positions, err := f.Points(prefix+"x", prefix+"y")
	if err := errors.Join(placesErr, err); err != nil {
		return nil, err
	}
	flags, _ := f.Text("selected") // without the column, all are selected
	selected := map[dataset.Point]dataset.Point{}
	for i, place := range places {
		if flags == nil || !slices.Contains([]string{"0", "false", "False", "FALSE"}, flags[i]) {
			selected[dataset.Point{X: math.Round(place.X), Y: math.Round(place.Y)}] = positions[i]
		}
	}
	return selected, nil
}
