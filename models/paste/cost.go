package paste

import (
	"cmp"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

// Cost names a measure of how two spots differ in expression.
type Cost string

// The costs.
const (
	// KL is the Kullback-Leibler divergence between the spots' shares of each gene.
	KL Cost = "kl"
	// PCA is the distance in 20 joint components of 2,000 log-normalised variable genes.
	PCA Cost = "pca"
	// GLMPCA is the distance in 50 joint factors of the 2,000 most counted genes.
	GLMPCA Cost = "glmpca"
)

const (
	pseudocount   = 0.01
	embeddedGenes = 2000
)

func newCost(name Cost, first, second Section, normalized bool) (cost, error) {
	if normalized && name != PCA {
		return nil, &dataset.Problem{Cause: "the cost " + string(name) + " needs counts, and the sections are normalised", Remedy: "use the cost pca"}
	}
	var terms cost
	if name == KL {
		terms = append(terms, divergence(first.Counts, second.Counts))
	} else {
		both, err := embed(name, first, second, normalized)
		if err != nil {
			return nil, err
		}
		terms = append(terms, distance(both.RowRange(0, first.Counts.Rows), both.RowRange(first.Counts.Rows, both.Rows)))
	}
	if first.Colours.Rows > 0 && second.Colours.Rows > 0 {
		terms = append(terms, distance(first.Colours, second.Colours))
	}
	return terms, nil
}

func embed(name Cost, first, second Section, normalized bool) (dataset.Dense, error) {
	if name == PCA {
		return jointComponents(first, second, 20, normalized)
	}
	counts := together(first, second)
	return reduce.GLMPCA(counts.SelectCols(mostCounted(counts)), 50)
}

func together(first, second Section) *dataset.Sparse {
	return dataset.Above(first.Counts.Cols, []*dataset.Sparse{first.Counts, second.Counts})
}

func jointComponents(first, second Section, components int, normalized bool) (dataset.Dense, error) {
	logged := together(first, second)
	if !normalized {
		logged = reduce.LogNormalize(logged)
	}
	result, err := reduce.PCA(logged.SelectCols(reduce.VariableGenes(logged, embeddedGenes)), reduce.Options{Components: components})
	return result.Scores, err
}

func mostCounted(counts *dataset.Sparse) []int {
	totals, genes := make([]float64, counts.Cols), make([]int, counts.Cols)
	for k, gene := range counts.Index {
		totals[gene] += float64(counts.Value[k])
	}
	for gene := range genes {
		genes[gene] = gene
	}
	slices.SortStableFunc(genes, func(g, h int) int { return cmp.Compare(totals[h], totals[g]) })
	genes = genes[:min(embeddedGenes, len(genes))]
	slices.Sort(genes)
	return genes
}

// distance is the root of |x|² + |y|² − 2x·y.
func distance(first, second dataset.Dense) term {
	t := term{root: true}
	t.left.dense, t.right.dense = dataset.NewDense(first.Rows, first.Cols+2), dataset.NewDense(second.Rows, first.Cols+2)
	for i := range first.Rows {
		x, row := first.Row(i), t.left.dense.Row(i)
		kernel.Scale(row[2:], -2, x)
		row[0], row[1] = kernel.Dot(x, x), 1
	}
	for j := range second.Rows {
		y, row := second.Row(j), t.right.dense.Row(j)
		copy(row[2:], y)
		row[0], row[1] = 1, kernel.Dot(y, y)
	}
	return t
}

// divergence keeps the pseudocount ε out of the sparse factors. With z a spot's
// total after adding it, and L = ln(1 + count/ε), the divergence from a to b is
//
//	Σ(a+ε)·La/za − ln za + ln zb − ε·ΣLb/za − a·Lb/za.
func divergence(first, second *dataset.Sparse) term {
	left, right := *first, *second
	left.Value, right.Value = logRatios(first.Value), logRatios(second.Value)
	t := term{left: factor{&left, dataset.NewDense(first.Rows, 3)}, right: factor{&right, dataset.NewDense(second.Rows, 3)}}
	added := pseudocount * float64(first.Cols)
	for i, total := range first.RowSums() {
		_, counts := first.Row(i)
		_, values := left.Row(i)
		z, own := total+added, 0.0
		for k, count := range counts {
			own += (float64(count) + pseudocount) * float64(values[k])
			values[k] = -count / float32(z)
		}
		copy(t.left.dense.Row(i), []float32{float32(own/z - math.Log(z)), 1, float32(-pseudocount / z)})
	}
	logs := right.RowSums()
	for j, total := range second.RowSums() {
		copy(t.right.dense.Row(j), []float32{1, float32(math.Log(total + added)), float32(logs[j])})
	}
	return t
}

func logRatios(counts []float32) []float32 {
	logs := make([]float32, len(counts))
	for k, count := range counts {
		logs[k] = 1 + count/pseudocount
	}
	kernel.Log(logs, logs)
	return logs
}
