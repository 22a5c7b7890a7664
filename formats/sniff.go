package formats

import (
	"microtome/dataset"
	"microtome/formats/input"
	"microtome/formats/starray"
	"microtome/formats/stereoseq"
	"microtome/formats/table"
)

// sniff recognises the tables that hold their own positions.
func sniff(path string) dataset.Platform {
	file, err := input.Open(path)
	if err != nil {
		return dataset.Table
	}
	defer file.Close()
	if _, err := stereoseq.Open(file); err == nil {
		return dataset.StereoSeq
	}
	const narrowest = 10 // a table of labels also names its spots by their places
	if r, err := table.Open(file, table.Layout{}); err == nil && r.Width >= narrowest {
		for row := range r.Rows() {
			if starray.IsSpot(row.Cell(0)) || starray.IsSpot(r.Header[1]) {
				return dataset.ST
			}
			break
		}
	}
	return dataset.Table
}

// holdsText recognises a narrow table that cannot be counts, as its second column starts with no number.
func holdsText(path string) bool {
	file, err := input.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const widest = 30
	r, err := table.Open(file, table.Layout{})
	if err != nil || r.Width > widest {
		return err != nil
	}
	for row := range r.Rows() {
		_, err := r.Number(row, 1)
		return err != nil
	}
	return true
}
