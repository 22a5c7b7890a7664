package stkeep

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"microtome/dataset"
)

// Edge is directed, from a ligand to its receptor or a regulator to its target.
type Edge struct{ From, To int32 }

// Network is prior knowledge as a file gave it: edges among its own gene names.
type Network struct {
	Genes []string
	Edges []Edge
}

// NewNetwork numbers the genes of named edges.
func NewNetwork(edges [][2]string) Network {
	n, ids := Network{Edges: make([]Edge, len(edges))}, map[string]int32{}
	id := func(name string) int32 {
		known, ok := ids[name]
		if !ok {
			known, n.Genes = int32(len(n.Genes)), append(n.Genes, name)
			ids[name] = known
		}
		return known
	}
	for k, edge := range edges {
		n.Edges[k] = Edge{id(edge[0]), id(edge[1])}
	}
	return n
}

// Among returns the distinct edges whose ends are both among a sample's genes, as
// their columns, in order. A name may be a gene's symbol or its id.
func (n Network) Among(genes, ids []string) []Edge {
	columns := n.columns(genes, ids, func(name string) string { return name })
	var edges []Edge
	for _, edge := range n.Edges {
		if from, to := columns[edge.From], columns[edge.To]; from >= 0 && to >= 0 {
			edges = append(edges, Edge{from, to})
		}
	}
	slices.SortFunc(edges, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return slices.Compact(edges)
}

// columns returns the column of each of the network's genes, or -1.
func (n Network) columns(genes, ids []string, key func(string) string) []int32 {
	known := map[string]int32{}
	for _, names := range [][]string{ids, genes} {
		for column, name := range names {
			known[key(name)] = int32(column + 1)
		}
	}
	columns := make([]int32, len(n.Genes))
	for k, name := range n.Genes {
		columns[k] = known[key(name)] - 1
	}
	return columns
}

var accession = regexp.MustCompile(`^(ENS[A-Z]*\d{6,}(\.\d+)?|(\d+\.)?ENS[A-Z]*P\d+|\d+|[OPQ]\d[A-Z0-9]{3}\d)$`)

// Mismatch returns a problem, without its file, if the network shares almost no
// genes with the sample: under 1 in 200 of the shorter list, or under a fifth
// of those that it would share in another letter case. The noun says what it is.
func (n Network) Mismatch(noun string, genes, ids []string) *dataset.Problem {
	count := func(key func(string) string) int {
		return len(slices.DeleteFunc(n.columns(genes, ids, key), func(column int32) bool { return column < 0 }))
	}
	shared, inAnyCase := count(func(name string) string { return name }), count(strings.ToUpper)
	if 5*shared >= inAnyCase && 200*shared >= min(len(genes), len(n.Genes)) {
		return nil
	}
	problem := &dataset.Problem{Cause: fmt.Sprintf("only %d of the %s's %d genes (%s) are among the sample's (%s): ",
		shared, noun, len(n.Genes), dataset.Listed(n.Genes, 3), dataset.Listed(genes, 3))}
	switch {
	case 5*shared < inAnyCase:
		problem.Cause += fmt.Sprintf("%d differ only in letter case, as human and mouse symbols do", inAnyCase)
		problem.Remedy = "use a " + noun + " of the sample's species"
	case mostlyAccessions(n.Genes):
		problem.Cause, problem.Remedy = problem.Cause+"the "+noun+" has accession numbers, not symbols", "export it with gene symbols"
	case mostlyAccessions(genes):
		problem.Cause, problem.Remedy = problem.Cause+"the sample has accession numbers, not symbols", "name the sample's genes by symbol, or use a "+noun+" with the same identifiers"
	default:
		problem.Cause, problem.Remedy = problem.Cause+"the species or the identifiers differ", "use a "+noun+" of the sample's species, with gene symbols"
	}
	return problem
}

func mostlyAccessions(names []string) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(names), accession.MatchString)) < len(names)
}

// GeneFinder returns a function that finds the distinct columns of some names,
// ascending. As in enrichment, letter case is ignored.
func GeneFinder(genes []string) func(names []string) []int {
	columns := map[string]int{}
	for column, gene := range genes {
		columns[strings.ToUpper(gene)] = column
	}
	return func(names []string) (found []int) {
		for _, name := range names {
			if column, ok := columns[strings.ToUpper(name)]; ok {
				found = append(found, column)
			}
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
}
