package markers

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"microtome/models/stats"
)

// Library holds gene sets, reduced to the genes that were measured.
type Library struct {
	genes   int
	columns map[string]int
	names   []string
	members [][]int
}

// NewLibrary returns an empty library whose universe is the measured genes.
func NewLibrary(genes []string) *Library {
	l := &Library{genes: len(genes), columns: make(map[string]int, len(genes))}
	for column, gene := range slices.Backward(genes) {
		l.columns[strings.ToUpper(gene)] = column
	}
	return l
}

// Add adds a set and returns how many of its genes were measured; with none, the
// set is not tested. Letter case is ignored, so human symbols match most of mouse's.
func (l *Library) Add(name string, genes []string) int {
	var members []int
	for _, gene := range genes {
		if column, measured := l.columns[strings.ToUpper(gene)]; measured {
			members = append(members, column)
		}
	}
	slices.Sort(members)
	if members = slices.Compact(members); len(members) > 0 {
		l.names, l.members = append(l.names, name), append(l.members, members)
	}
	return len(members)
}

// Enrichment says how much of a gene set lies among the selected genes.
type Enrichment struct {
	Set string
	// Size counts the measured genes of the set, and Overlap lists the selected ones.
	Size    int
	Overlap []int
	// Fold is the size of the overlap over the size expected by chance.
	Fold float64
	// P is the hypergeometric chance of an overlap at least as large. AdjustedP
	// corrects it over all sets by Benjamini and Hochberg's method.
	P, AdjustedP float64
}

// Enrich tests every set against the selected genes, given as columns, and
// returns the sets that overlap them, most significant first.
func (l *Library) Enrich(selected []int) []Enrichment {
	chosen, drawn := make([]bool, l.genes), 0
	for _, gene := range selected {
		if !chosen[gene] {
			chosen[gene] = true
			drawn++
		}
	}
	tests := make([]Enrichment, len(l.names))
	for s, members := range l.members {
		test := Enrichment{Set: l.names[s], Size: len(members), P: 1}
		for _, gene := range members {
			if chosen[gene] {
				test.Overlap = append(test.Overlap, gene)
			}
		}
		if hits := len(test.Overlap); hits > 0 {
			test.Fold = float64(hits) * float64(l.genes) / float64(test.Size) / float64(drawn)
			test.P = hypergeometricTail(hits, test.Size, drawn, l.genes)
		}
		tests[s] = test
	}
	slices.SortStableFunc(tests, func(a, b Enrichment) int { return cmp.Compare(a.P, b.P) })
	stats.Adjust(tests, func(e *Enrichment) (float64, *float64) { return e.P, &e.AdjustedP })
	return slices.DeleteFunc(tests, func(e Enrichment) bool { return len(e.Overlap) == 0 })
}

// hypergeometricTail is the chance that hits or more of the drawn are marked.
func hypergeometricTail(hits, marked, drawn, universe int) float64 {
	logChoose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	ways, tail := logChoose(universe, drawn), 0.0
	for k := hits; k <= min(marked, drawn); k++ {
		term := math.Exp(logChoose(marked, k) + logChoose(universe-marked, drawn-k) - ways)
		if term < tail*1e-17 {
			break
		}
		tail += term
	}
	return min(tail, 1)
}
