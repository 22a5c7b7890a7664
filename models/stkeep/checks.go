package stkeep

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"microtome/dataset"
	"microtome/models/random"
	"microtome/parallel"
)

// checkedPairs is how many pairs of each kind a check compares, at most.
const checkedPairs = 10_000

// Check is one of the paper's validations: the mean Pearson correlation of pairs
// that a module relates, beside that of as many random pairs. It is NaN without pairs.
type Check struct{ Related, Random float64 }

// CheckModules compares the expression of genes that an edge links within a
// module with that of random genes from any modules.
func CheckModules(logged *dataset.Sparse, modules []Module, edges []Edge, seed random.Stream) Check {
	moduleOf, rng := make([]int, logged.Cols), seed.Rand()
	var genes []int
	for k, module := range modules {
		genes = append(genes, module.Genes...)
		for _, gene := range module.Genes {
			moduleOf[gene] = k + 1
		}
	}
	var related [][2]int
	for _, edge := range edges {
		if k := moduleOf[edge.From]; k > 0 && k == moduleOf[edge.To] && edge.From != edge.To {
			related = append(related, [2]int{int(edge.From), int(edge.To)})
		}
	}
	rng.Shuffle(len(related), func(i, j int) { related[i], related[j] = related[j], related[i] })
	byGene, m := logged.Transpose(), momentsOf(logged)
	return compare(related[:min(len(related), checkedPairs)], genes, seed.Sub(0), func(a, b int) float64 {
		return (sparseDot(byGene, a, b)/float64(logged.Rows) - m.means[a]*m.means[b]) * m.precisions[a] * m.precisions[b]
	})
}

// CheckSignals compares the profiles of spots in one domain with those of random spots.
func CheckSignals(strength dataset.Dense, domains []int, seed random.Stream) Check {
	groups, rng := members(domains), seed.Rand()
	var related [][2]int
	var spots []int
	for _, group := range groups {
		spots = append(spots, group...)
	}
	for range checkedPairs {
		a := rng.IntN(len(domains))
		if b := groups[domains[a]][rng.IntN(len(groups[domains[a]]))]; a != b {
			related = append(related, [2]int{a, b})
		}
	}
	return compare(related, spots, seed.Sub(0), func(a, b int) float64 { return pearson(strength.Row(a), strength.Row(b)) })
}

func compare(related [][2]int, nodes []int, seed random.Stream, correlation func(a, b int) float64) Check {
	unrelated, rng := make([][2]int, len(related)), seed.Rand()
	for k := range unrelated {
		a := rng.IntN(len(nodes))
		unrelated[k] = [2]int{nodes[a], nodes[(a+1+rng.IntN(len(nodes)-1))%len(nodes)]}
	}
	mean := func(pairs [][2]int) float64 {
		values := make([]float64, len(pairs))
		parallel.For(len(pairs), 256, func(lo, hi int) {
			for k := lo; k < hi; k++ {
				values[k] = correlation(pairs[k][0], pairs[k][1])
			}
		})
		return stat.Mean(values, nil)
	}
	return Check{mean(related), mean(unrelated)}
}

func sparseDot(m *dataset.Sparse, a, b int) (dot float64) {
	for i, j := m.Start[a], m.Start[b]; i < m.Start[a+1] && j < m.Start[b+1]; {
		switch {
		case m.Index[i] < m.Index[j]:
			i++
		case m.Index[i] > m.Index[j]:
			j++
		default:
			dot += float64(m.Value[i]) * float64(m.Value[j])
			i, j = i+1, j+1
		}
	}
	return dot
}

// pearson is zero if either is constant.
func pearson(a, b []float32) float64 {
	var x, y, xx, yy, xy float64
	for k := range a {
		u, v := float64(a[k]), float64(b[k])
		x, y, xx, yy, xy = x+u, y+v, xx+u*u, yy+v*v, xy+u*v
	}
	n := float64(len(a))
	if scatter := (xx - x*x/n) * (yy - y*y/n); scatter > 1e-20 {
		return (xy - x*y/n) / math.Sqrt(scatter)
	}
	return 0
}
