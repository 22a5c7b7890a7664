package reduce

import (
	"cmp"
	"math"
	"slices"

	"microtome/dataset"
)

// vstSpan is the share of the genes that each local fit of the trend sees.
const vstSpan = 0.3

// VariableCounts returns, in ascending order, the n columns of raw counts with
// the highest StandardizedVariances. Constant genes are never chosen, so there
// may be fewer.
func VariableCounts(counts *dataset.Sparse, n int) []int {
	scores := StandardizedVariances(counts)
	var genes []int
	for gene, score := range scores {
		if score > 0 {
			genes = append(genes, gene)
		}
	}
	slices.SortStableFunc(genes, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	genes = genes[:min(n, len(genes))]
	slices.Sort(genes)
	return genes
}

// StandardizedVariances returns each gene's variance in units of that expected
// at its mean, with outliers clipped (Stuart et al. 2019; Seurat's "vst"). It is
// zero for a constant gene.
func StandardizedVariances(counts *dataset.Sparse) []float64 {
	n := float64(counts.Rows)
	means, squares, detected := make([]float64, counts.Cols), make([]float64, counts.Cols), make([]float64, counts.Cols)
	for k, gene := range counts.Index {
		x := float64(counts.Value[k])
		means[gene], squares[gene], detected[gene] = means[gene]+x, squares[gene]+x*x, detected[gene]+1
	}
	var varying []int
	var logMeans, logVariances []float64
	for gene := range means {
		means[gene] /= n
		if scatter := squares[gene] - n*means[gene]*means[gene]; scatter > 1e-12*squares[gene] {
			varying = append(varying, gene)
			logMeans, logVariances = append(logMeans, math.Log10(means[gene])), append(logVariances, math.Log10(scatter/(n-1)))
		}
	}
	precisions, scores := make([]float64, counts.Cols), make([]float64, counts.Cols)
	for k, expected := range loess(logMeans, logVariances, vstSpan) {
		gene := varying[k]
		precisions[gene] = math.Pow(10, -expected/2)
		zero := means[gene] * precisions[gene]
		scores[gene] = (n - detected[gene]) * zero * zero / (n - 1)
	}
	ceiling := math.Sqrt(n)
	for k, gene := range counts.Index {
		z := min((float64(counts.Value[k])-means[gene])*precisions[gene], ceiling)
		scores[gene] += z * z / (n - 1)
	}
	return scores
}
