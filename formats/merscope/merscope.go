// Package merscope reads Vizgen's cell_by_gene.csv and cell_metadata.csv.
package merscope

import (
	"microtome/dataset"
	"microtome/formats/frame"
	"microtome/formats/input"
	"microtome/formats/table"
)

// idNames end with the unnamed column of early releases, whose ids have up to 39 digits.
var idNames = []string{"EntityID", "cell", "cell_id", ""}

// Read returns the cells, in µm, with the blanks set aside.
func Read(counts, metadata input.File) (*dataset.Sample, error) {
	return frame.Join(
		func() (*dataset.Sample, error) { return readCounts(counts) },
		func() (*frame.Spots, error) {
			if !metadata.Given() {
				return nil, frame.Missing(counts, "cell_metadata.csv")
			}
			f, err := frame.Read(metadata, frame.Layout{IDs: idNames, Others: []string{"center_x", "center_y", "fov", "volume"}})
			if err != nil {
				return nil, err
			}
			id, err := f.Require(idNames...)
			if err != nil {
				return nil, err
			}
			cells, err := f.Spots(f.Header[id], "center_x", "center_y")
			if err == nil {
				cells.Exact = true
			}
			return cells, err
		})
}

func readCounts(file input.File) (*dataset.Sample, error) {
	r, err := table.Open(file, table.Layout{Columns: idNames})
	if err != nil {
		return nil, err
	}
	sample, err := r.Sample(max(0, r.Column(idNames...)))
	if err == nil {
		sample.SetAsideNamedControls()
	}
	return sample, err
}
