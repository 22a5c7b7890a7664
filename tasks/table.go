package tasks

import (
	"bytes"

	"microtome/dataset"
	"microtome/formats/table"
	"microtome/models/qc"
)

// Partition is the domains that one method found.
type Partition struct {
	Method  string
	Domains Artifact[[]int]
}

// TableArgs are the columns of domains.csv.
type TableArgs struct {
	Described  Artifact[*dataset.Sample]
	QC         Artifact[qc.Result]
	Partitions []Partition
}

// ExportResult is one file for the user.
type ExportResult struct {
	File Export
}

// Table writes domains.csv, with a row for every spot that was read.
var Table = define(Kind[TableArgs, ExportResult]{
	Name: "table", Version: 1,
	Seconds: func(args TableArgs) float64 { return 0.05 * megabytes(args.QC.Blob) },
	Run: func(args TableArgs, _ Progress) (ExportResult, error) {
		header := []string{"barcode", "x", "y"}
		for _, partition := range args.Partitions {
			header = append(header, partition.Method)
		}
		var file bytes.Buffer
		rows := table.NewWriter(&file, append(header, "qc")...)
		sample, reasons := args.Described.Get(), args.QC.Get().Reason
		for spot, barcode := range sample.Barcodes {
			rows.ID(barcode).Float64(sample.Positions[spot].X).Float64(sample.Positions[spot].Y)
			for _, partition := range args.Partitions {
				rows.Int(partition.Domains.Get()[spot] + 1)
			}
			rows.Text(reasons[spot]).End()
		}
		err := rows.Flush()
		return ExportResult{File: Export{data: file.Bytes()}}, err
	},
})
