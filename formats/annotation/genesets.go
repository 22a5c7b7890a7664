package annotation

import (
	"slices"
	"strings"

	"microtome/formats/input"
	"microtome/formats/table"
)

// GeneSet is a named list of distinct genes.
type GeneSet struct {
	Name  string
	Genes []string
}

// GeneSets reads a GMT file: on each line a name, a description and the genes.
func GeneSets(file input.File) ([]GeneSet, error) {
	// Rows of every length hide the separator, so each that a spreadsheet may save is tried.
	for _, separator := range []byte("\t;,") {
		if sets, err := readGeneSets(file, separator); err != nil || len(sets) > 0 {
			return sets, err
		}
	}
	return nil, file.Problem(0, "the file has no gene sets", "write one per line: a name, a description and the genes, separated by tabs (GMT)")
}

func readGeneSets(file input.File, separator byte) (sets []GeneSet, err error) {
	source, err := table.Open(file, table.Layout{Headerless: true, Separator: separator})
	if err != nil {
		return nil, err
	}
	rows, err := source.All()
	for _, title := range slices.Backward(source.Titles) { // small sets above large ones look like titles
		if !strings.HasPrefix(title, "#") {
			rows = slices.Insert(rows, 0, table.Row{Cells: strings.Split(title, string(separator))})
		}
	}
	for _, row := range rows {
		set, seen := GeneSet{Name: strings.Trim(row.Cell(0), `" `)}, map[string]bool{"": true}
		for _, cell := range row.Cells[min(2, len(row.Cells)):] {
			if gene, _, _ := strings.Cut(strings.Trim(cell, `" `), ","); !seen[gene] { // Enrichr adds a weight, as in TP53,1.0
				set.Genes, seen[gene] = append(set.Genes, gene), true
			}
		}
		sets = append(sets, set)
	}
	return slices.DeleteFunc(sets, func(set GeneSet) bool { return len(set.Genes) == 0 }), err
}
