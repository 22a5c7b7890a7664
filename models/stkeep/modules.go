package stkeep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
)

// Module is a group of genes that lie together in the gene module's embedding.
type Module struct {
	// Genes are columns, ascending.
	Genes []int
	// Domain is the one in which the module's Score is highest.
	Domain int
	Score  float64
	// Edges are the regulatory edges among the genes, and Regulators their sources, ascending.
	Edges      []Edge
	Regulators []int
}

// Modules gathers the genes by their labels, and describes each group. The
// regulatory edges are in the order of Network.Among.
func Modules(genes, labels []int, profiles Profiles, regulatory []Edge) []Module {
	groups, moduleOf := members(labels), map[int32]*Module{}
	modules := make([]Module, len(groups))
	for k, group := range groups {
		m := &modules[k]
		m.Genes = dataset.Pick(genes, group)
		scores, _ := profiles.Of(m.Genes)
		m.Domain = floats.MaxIdx(scores)
		m.Score = scores[m.Domain]
		for _, gene := range m.Genes {
			moduleOf[int32(gene)] = m
		}
	}
	for _, edge := range regulatory {
		if m := moduleOf[edge.From]; m != nil && m == moduleOf[edge.To] && edge.From != edge.To {
			m.Edges, m.Regulators = append(m.Edges, edge), slices.Compact(append(m.Regulators, int(edge.From)))
		}
	}
	return modules
}

// Profiles holds each gene's mean expression in each domain.
type Profiles struct {
	moments
	byDomain [][]float64
}

// NewProfiles averages log-normalised expression over the domains.
func NewProfiles(logged *dataset.Sparse, domains []int) Profiles {
	p := Profiles{moments: momentsOf(logged)}
	for _, spots := range members(domains) {
		means := make([]float64, logged.Cols)
		for _, spot := range spots {
			genes, values := logged.Row(spot)
			for k, gene := range genes {
				means[gene] += float64(values[k]) / float64(len(spots))
			}
		}
		if len(spots) == 0 {
			copy(means, p.means)
		}
		p.byDomain = append(p.byDomain, means)
	}
	return p
}

// Of returns, for each domain, the mean over the genes of their z-scores among
// the sample's spots, and the mean of their expression.
func (p Profiles) Of(genes []int) (scores, expression []float64) {
	scores, expression = make([]float64, len(p.byDomain)), make([]float64, len(p.byDomain))
	for domain, means := range p.byDomain {
		for _, gene := range genes {
			scores[domain] += (means[gene] - p.means[gene]) * p.precisions[gene] / float64(len(genes))
			expression[domain] += means[gene] / float64(len(genes))
		}
	}
	return scores, expression
}

// moments has each column's mean, and one over its deviation, which is zero for a constant one.
type moments struct{ means, precisions []float64 }

func momentsOf(x *dataset.Sparse) moments {
	m, squares, n := moments{make([]float64, x.Cols), make([]float64, x.Cols)}, make([]float64, x.Cols), float64(x.Rows)
	for k, col := range x.Index {
		value := float64(x.Value[k])
		m.means[col], squares[col] = m.means[col]+value/n, squares[col]+value*value/n
	}
	for col, mean := range m.means {
		if variance := squares[col] - mean*mean; variance > 1e-9*squares[col] {
			m.precisions[col] = 1 / math.Sqrt(variance)
		}
	}
	return m
}
