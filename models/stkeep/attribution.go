package stkeep

import (
	"slices"

	"microtome/dataset"
	"microtome/models/markers"
	"microtome/models/stats"
)

// CellType has the genes that are specific to it in a single-cell reference, sorted.
type CellType struct {
	Name  string
	Genes []string
}

// CellTypes finds the markers of each type in a reference, whose cells are the
// rows of logged. Cells of type "" are left out.
func CellTypes(logged *dataset.Sparse, genes, typeOfCell []string) ([]CellType, error) {
	codes := stats.Codes(typeOfCell)
	ranked, err := markers.Rank(logged, codes)
	if err != nil {
		return nil, err
	}
	types := make([]CellType, len(ranked))
	for code, tests := range ranked {
		t := &types[code]
		t.Name = typeOfCell[slices.Index(codes, code)]
		for _, test := range tests {
			// Among a whole transcriptome, a raw threshold alone would give every type some chance genes.
			if IsMarker(test) && test.AdjustedP < 0.01 {
				t.Genes = append(t.Genes, genes[test.Gene])
			}
		}
		slices.Sort(t.Genes)
	}
	return types, nil
}

// Attribution says which of a domain's active ligands and receptors are specific to one cell type.
type Attribution struct {
	Domain             int
	CellType           string
	Ligands, Receptors []string
	// ActiveLigands and ActiveReceptors count all the genes of the domain's specific pairs.
	ActiveLigands, ActiveReceptors int
}

// Attribute compares every domain with every cell type. genes names the sample's columns.
func Attribute(pairs []PairSummary, genes []string, types []CellType) []Attribution {
	var attributions []Attribution
	for domain := range pairs[0].ByDomain {
		var ligands, receptors []string
		for _, pair := range pairs {
			if pair.ByDomain[domain].Specific {
				ligands, receptors = append(ligands, genes[pair.From]), append(receptors, genes[pair.To])
			}
		}
		slices.Sort(ligands)
		slices.Sort(receptors)
		ligands, receptors = slices.Compact(ligands), slices.Compact(receptors)
		for _, t := range types {
			attributions = append(attributions, Attribution{domain, t.Name, t.among(ligands), t.among(receptors), len(ligands), len(receptors)})
		}
	}
	return attributions
}

func (t CellType) among(genes []string) []string {
	return slices.DeleteFunc(slices.Clone(genes), func(gene string) bool {
		_, specific := slices.BinarySearch(t.Genes, gene)
		return !specific
	})
}
