package annotation

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"microtome/formats/input"
	"microtome/formats/table"
)

// MaxEdges is over ten times the size of NicheNet's networks.
const MaxEdges = 50_000_000

// edgeColumns are the headings of an edge's two ends. Those that are sure to hold symbols come first.
var edgeColumns = [][]string{
	{"source_genesymbol", "target_genesymbol"},                       // OmniPath
	{"Official Symbol Interactor A", "Official Symbol Interactor B"}, // BioGRID
	{"OFFICIAL_SYMBOL_A", "OFFICIAL_SYMBOL_B"},
	{"ligand.symbol", "receptor.symbol"}, // CellChat 2
	{"ligand_gene_symbol", "receptor_gene_symbol"},
	{"interaction_name_2", "interaction_name_2"}, // CellChat 1, whose receptor column names complexes
	{"ligand", "receptor"},
	{"from", "to"}, // NicheNet
	{"tf", "target"}, {"regulator", "target"}, {"source", "target"},
	{"gene_a", "gene_b"}, {"gene1", "gene2"}, {"protein1", "protein2"},
}

// Network returns the distinct edges in a table, in its order: from the columns
// that well-known databases use, or else the first two. A complex such as
// ITGA1_ITGB1 gives an edge for each of its genes.
func Network(file input.File) ([][2]string, error) {
	source, from, to, err := openNetwork(file)
	if err != nil {
		return nil, err
	}
	var genes []string
	ids := map[string]uint32{}
	id := func(gene string) uint32 {
		known, found := ids[gene]
		if !found {
			known, genes = uint32(len(genes)), append(genes, strings.Clone(gene))
			ids[genes[known]] = known
		}
		return known
	}
	var pairs [][2]uint32
	seen, work := map[[2]uint32]struct{}{}, 0
	for row, err := range source.Rows() {
		if err != nil {
			return nil, err
		}
		left, right := row.Cell(from), row.Cell(to)
		if from == to {
			left, right, _ = strings.Cut(left, " - ")
		}
		for first := range subunits(left) {
			for second := range subunits(right) {
				if work++; work > MaxEdges {
					return nil, file.Problem(row.Line, fmt.Sprintf("the network has over %d edges", MaxEdges), "keep the confident ones")
				}
				pair := [2]uint32{id(first), id(second)}
				if seen[pair] = struct{}{}; len(seen) > len(pairs) {
					pairs = append(pairs, pair)
				}
			}
		}
	}
	if len(pairs) == 0 {
		return nil, file.Problem(0, "the network has no edges", "put two gene symbols in the first two columns of each row")
	}
	if _, err := strconv.ParseFloat(genes[pairs[len(pairs)-1][1]], 64); err == nil {
		return nil, file.Problem(0, fmt.Sprintf("column %d holds numbers, not gene symbols", to+1), "put two gene symbols in the first two columns of each row")
	}
	edges := make([][2]string, len(pairs))
	for i, pair := range pairs {
		edges[i] = [2]string{genes[pair[0]], genes[pair[1]]}
	}
	return edges, nil
}

func openNetwork(file input.File) (source *table.Reader, from, to int, err error) {
	if source, err = table.Open(file, table.Layout{Columns: slices.Concat(edgeColumns...), Headerless: true}); err != nil {
		return nil, 0, 0, err
	}
	for _, names := range edgeColumns {
		if from, to = source.Column(names[0]), source.Column(names[1]); from >= 0 && to >= 0 {
			return source, from, to, nil
		}
	}
	// There are no such headings; a lone match was a gene, such as TF. An unknown
	// header makes one edge between genes that no sample has.
	if source, err = table.Open(file, table.Layout{}); err != nil || source.Width > 2 && source.Header[0] == "" {
		return source, 1, 2, err // after the row names of R or pandas
	}
	source, err = table.Open(file, table.Layout{Headerless: true})
	return source, 0, 1, err
}

func subunits(cell string) iter.Seq[string] {
	if table.IsMissing(cell) || cell == "-" {
		cell = ""
	}
	return strings.FieldsFuncSeq(strings.TrimPrefix(cell, "COMPLEX:"), func(r rune) bool {
		return r == '_' || r == '+' || r == ',' || r == ' ' || r == '(' || r == ')'
	})
}
