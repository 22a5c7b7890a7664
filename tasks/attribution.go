package tasks

import (
	"fmt"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/annotation"
	"microtome/formats/h5ad"
	"microtome/formats/table"
	"microtome/models/stats"
	"microtome/models/stkeep"
)

// CellTypesArgs name a single-cell h5ad, and its obs column of types.
type CellTypesArgs struct {
	File   Input
	Column string
}

// CellTypesResult has each type's specific genes, and all of the reference's as a network without edges.
type CellTypesResult struct {
	Types Artifact[[]stkeep.CellType]
	NetworkResult
}

// CellTypes finds the genes that are specific to each type in a reference.
var CellTypes = define(Kind[CellTypesArgs, CellTypesResult]{
	Name: "cell-types", Version: 1,
	Seconds: func(args CellTypesArgs) float64 { return 0.03 * megabytes(args.File.Blob) },
	Run: func(args CellTypesArgs, _ Progress) (CellTypesResult, error) {
		cells, err := h5ad.ReadCells(args.File.file())
		if err != nil {
			return CellTypesResult{}, err
		}
		typeOfCell, err := args.typesOf(cells)
		if err != nil {
			return CellTypesResult{}, err
		}
		types, err := stkeep.CellTypes(logged(cells.Matrix, cells.Kind), cells.Genes, typeOfCell)
		return CellTypesResult{Keep(types), NetworkResult{Keep(stkeep.Network{Genes: cells.Genes})}}, err
	},
})

func (args CellTypesArgs) typesOf(cells *dataset.Sample) ([]string, error) {
	types, err := annotation.Column(cells, args.Column)
	if err != nil {
		var names []string
		for _, column := range cells.Columns {
			names = append(names, column.Name)
		}
		return nil, args.File.file().Problem(0, fmt.Sprintf("its obs has no column %q", args.Column),
			"set stkeep.cell_type to the column of cell types; "+dataset.Suggest(args.Column, names))
	}
	if distinct := slices.Max(append(stats.Codes(types), -1)) + 1; distinct < 2 || distinct > maxAnnotations {
		return nil, args.File.file().Problem(0, fmt.Sprintf("its column %q has %d different values", args.Column, distinct),
			fmt.Sprintf("set stkeep.cell_type to a column with 2 to %d cell types", maxAnnotations))
	}
	return types, nil
}

// AttributeArgs are pairs, and the cell types that may account for them.
type AttributeArgs struct {
	PairTableArgs
	Types Artifact[[]stkeep.CellType]
}

// Attribute writes cell_types.csv.
var Attribute = define(Kind[AttributeArgs, ExportResult]{
	Name: "attribute", Version: 1,
	Seconds: func(args AttributeArgs) float64 { return args.seconds() },
	Run: func(args AttributeArgs, _ Progress) (ExportResult, error) {
		header := []string{"domain", "cell_type", "ligands", "active_ligands", "receptors", "active_receptors", "ligand_genes", "receptor_genes"}
		return exportTable(header, func(rows *table.Writer) {
			for _, a := range stkeep.Attribute(args.Pairs.Get(), args.Genes.Get(), args.Types.Get()) {
				rows.Text(args.Partition.Name(a.Domain), a.CellType).Int(len(a.Ligands)).Int(a.ActiveLigands).Int(len(a.Receptors)).Int(a.ActiveReceptors)
				rows.Text(strings.Join(a.Ligands, ";"), strings.Join(a.Receptors, ";")).End()
			}
		})
	},
})
