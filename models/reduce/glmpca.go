package reduce

import (
	"errors"
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
)

const (
	glmPenalty   = 1.0
	glmTolerance = 1e-4
	glmSteps     = 100
	// No mean is taken for more than exp(glmCeiling), which float32 can still sum.
	glmCeiling = 30
	// glmLongest bounds one step's change to a parameter.
	glmLongest = 1
)

// GLMPCA returns the spots' factors in a Poisson GLM-PCA (Townes et al. 2019):
// ln mean = ln depth + the gene's intercept + factors·loadings, with a ridge
// penalty. Loadings are orthonormal, so distances between factors are those
// between log means. Empty spots lie at the origin.
//
// It starts from principal components and takes Fisher scoring steps for spots
// and genes in turn. A step that does not improve its own row's likelihood is
// taken back and that row's next one shortened, so the fit cannot diverge.
func GLMPCA(counts *dataset.Sparse, components int) (dataset.Dense, error) {
	start, err := PCA(LogNormalize(counts), Options{Components: components})
	if err != nil {
		return dataset.Dense{}, err
	}
	k := start.Scores.Cols
	spots, genes := newGLMSide(counts, k), newGLMSide(counts.Transpose(), k)
	// After the factors come a spot's log depth and 1, and a gene's 1 and intercept.
	spots.free, genes.free = k, k+1
	total := 0.0
	for i, depth := range counts.RowSums() {
		row := spots.values.Row(i)
		for c, score := range start.Scores.Row(i) {
			row[c] = float32(0.1 * float64(score) / math.Sqrt(start.Variance[c]+1e-12) * min(depth, 1))
		}
		row[k], row[k+1], total = 1, float32(math.Log(depth+1e-9)), total+depth
	}
	for g, sum := range genes.counts.RowSums() {
		row := genes.values.Row(g)
		row[k], row[k+1] = float32(math.Log((sum+1e-9)/total)), 1
	}
	constant, previous := saturated(counts), math.Inf(1)
	for range glmSteps {
		genes.step(spots)
		loss := spots.step(genes) + genes.penalty(k) + constant
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return dataset.Dense{}, errors.New("GLM-PCA met a value that is not finite")
		}
		if math.Abs(previous-loss) < glmTolerance*(0.1+math.Abs(loss)) {
			break
		}
		previous = loss
	}
	return orthonormalFactors(spots.values.ColRange(0, k), genes.values.ColRange(0, k)), nil
}

// saturated is what turns the negative log-likelihood into half the deviance.
func saturated(counts *dataset.Sparse) (sum float64) {
	for _, count := range counts.Value {
		if y := float64(count); y > 0 {
			sum += y*math.Log(y) - y
		}
	}
	return sum
}

// orthonormalFactors returns F such that factors·loadingsᵀ = F·Qᵀ with orthonormal Q.
func orthonormalFactors(factors, loadings dataset.Dense) dataset.Dense {
	k := factors.Cols
	gram, wide := dataset.NewDense(k, k), make([]float64, k*k)
	kernel.Gram(gram, loadings)
	for i, v := range gram.Data {
		wide[i] = float64(v)
	}
	values, vectors := Eigen(wide, k)
	for i, v := range vectors {
		gram.Data[i] = float32(v * math.Sqrt(max(values[i/k], 0)))
	}
	result := dataset.NewDense(factors.Rows, k)
	kernel.MulTB(result, factors, gram)
	return result
}
