package tasks

import (
	"microtome/dataset"
	"microtome/formats/table"
	"microtome/models/qc"
)

// TableArgs are the columns of domains.csv.
type TableArgs struct {
	Described  Artifact[*dataset.Sample]
	QC         Artifact[qc.Result]
	Partitions []Partition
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
		return exportTable(append(header, "qc"), func(rows *table.Writer) {
			sample, reasons := args.Described.Get(), args.QC.Get().Reason
			for spot, barcode := range sample.Barcodes {
				rows.ID(barcode).Float64(sample.Positions[spot].X).Float64(sample.Positions[spot].Y)
				for _, partition := range args.Partitions {
					rows.Text(partition.Name(partition.Domains.Get()[spot]))
				}
				rows.Text(reasons[spot]).End()
			}
		})
	},
})
