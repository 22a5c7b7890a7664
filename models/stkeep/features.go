package stkeep

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

// CodeFeatures returns the paper's features: the autoencoder's codes, each divided by its sum.
func CodeFeatures(codes dataset.Dense) dataset.Dense {
	return reduce.ScaleDepth(dataset.SparseOf(codes), 1).ToDense()
}

// ComponentFeatures returns principal components of the log-normalised counts,
// all scaled alike so that a projection's outputs start with a deviation near a half.
func ComponentFeatures(counts *dataset.Sparse) (dataset.Dense, error) {
	const totalVariance = 10
	pca, err := reduce.PCA(reduce.LogNormalize(counts), reduce.Options{Components: width})
	if total := floats.Sum(pca.Variance); total > 0 {
		kernel.Scale(pca.Scores.Data, float32(math.Sqrt(totalVariance/total)), pca.Scores.Data)
	}
	return pca.Scores, err
}

// VariableGenes returns up to n columns, ascending, by vst among the genes that three spots detect.
func VariableGenes(counts *dataset.Sparse, n int) []int {
	var common []int
	for gene, spots := range detections(counts) {
		if spots >= 3 {
			common = append(common, gene)
		}
	}
	return dataset.Pick(common, reduce.VariableCounts(counts.SelectCols(common), n))
}

// detections counts the spots in which each gene is detected.
func detections(counts *dataset.Sparse) []int {
	spots := make([]int, counts.Cols)
	for _, gene := range counts.Index {
		spots[gene]++
	}
	return spots
}
