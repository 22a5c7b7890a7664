package tasks

import (
	"bytes"

	"microtome/formats/h5ad"
	"microtome/formats/table"
)

// ExportResult is one file for the user.
type ExportResult struct {
	File Export
}

// exportTable returns the CSV file whose rows fill writes.
func exportTable(header []string, fill func(rows *table.Writer)) (ExportResult, error) {
	var file bytes.Buffer
	rows := table.NewWriter(&file, header...)
	fill(rows)
	err := rows.Flush()
	return ExportResult{File: Export{data: file.Bytes()}}, err
}

func exportH5AD(content h5ad.File) (ExportResult, error) {
	var file bytes.Buffer
	if err := h5ad.Write(&file, content); err != nil {
		return ExportResult{}, err
	}
	return ExportResult{File: Export{data: file.Bytes()}}, nil
}
