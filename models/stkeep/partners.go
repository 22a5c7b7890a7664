package stkeep

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/markers"
	"microtome/parallel"
)

// A gene has at most this many partners as positives, and attends over this many spots.
const genePartners, geneSpots = 6, 30

// IsMarker applies Seurat 4's thresholds to a gene that is higher in a domain.
func IsMarker(m markers.Marker) bool {
	return 2*m.P < 0.01 && m.Log2FoldChange >= 0.25 && m.DetectedIn >= 0.1
}

// Candidates returns, ascending, the variable genes that mark some domain.
func Candidates(ranked [][]markers.Marker, variable []int) []int {
	var genes []int
	for _, domain := range ranked {
		for _, m := range domain {
			if _, found := slices.BinarySearch(variable, m.Gene); found && IsMarker(m) {
				genes = append(genes, m.Gene)
			}
		}
	}
	slices.Sort(genes)
	return slices.Compact(genes)
}

// findPartners returns the places of the candidates that are linked to another and detected
// with it in some spot. Each one's positives are itself and the partners that it
// is detected with most often.
func findPartners(counts *dataset.Sparse, candidates []int, edges []Edge) (partnered []int, positives *dataset.Sparse) {
	n, place := len(candidates), make([]int32, counts.Cols)
	for k, gene := range candidates {
		place[gene] = int32(k + 1)
	}
	var links []dataset.Entry
	for _, edge := range edges {
		if a, b := place[edge.From]-1, place[edge.To]-1; a >= 0 && b >= 0 && a != b {
			links = append(links, dataset.Entry{Row: a, Col: b, Value: 1})
		}
	}
	linked := graph.Symmetrize(dataset.Compress(n, n, [][]dataset.Entry{links}))

	words := (counts.Rows + 63) / 64
	detected := make([]uint64, n*words)
	for spot := range counts.Rows {
		genes, _ := counts.Row(spot)
		for _, gene := range genes {
			if k := int(place[gene]) - 1; k >= 0 {
				detected[k*words+spot/64] |= 1 << (spot % 64)
			}
		}
	}
	all := listed(n, n, func(a int) []int32 {
		top := best{limit: genePartners}
		partners, _ := linked.Row(a)
		for _, b := range partners {
			together, other := 0, detected[int(b)*words:][:words]
			for w, word := range detected[a*words:][:words] {
				together += bits.OnesCount64(word & other[w])
			}
			if together > 0 {
				top.offer(b, float32(together))
			}
		}
		return append(top.nodes, int32(a))
	})
	for a := range n {
		if all.Start[a+1]-all.Start[a] > 1 {
			partnered = append(partnered, a)
		}
	}
	return partnered, graph.Subgraph(all, partnered)
}

// geneNeighbours returns the domain in which each gene's mean is highest, and links the gene to its highest spots there.
func geneNeighbours(expression *dataset.Sparse, domains []int) (homes []int, spots *dataset.Sparse) {
	byGene, groups := expression.Transpose(), members(domains)
	homes = make([]int, byGene.Rows)
	parallel.For(byGene.Rows, 64, func(lo, hi int) {
		for gene := lo; gene < hi; gene++ {
			means := make([]float64, len(groups))
			detecting, values := byGene.Row(gene)
			for k, spot := range detecting {
				means[domains[spot]] += float64(values[k]) / float64(len(groups[domains[spot]]))
			}
			homes[gene] = floats.MaxIdx(means)
		}
	})
	return homes, listed(byGene.Rows, byGene.Cols, func(gene int) []int32 {
		top := best{limit: geneSpots}
		detecting, values := byGene.Row(gene)
		for k, spot := range detecting {
			if domains[spot] == homes[gene] {
				top.offer(spot, values[k])
			}
		}
		return top.nodes
	})
}
