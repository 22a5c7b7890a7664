package impute

import (
	"gonum.org/v1/gonum/mat"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/reduce"
	"microtome/parallel"
)

const (
	// mostFitted bounds the observed nodes that the default's few parameters are fitted to.
	mostFitted = 30_000
	// contextColumns of the profile tell every gene about the others.
	contextColumns = 12
	// The ridge penalties of a gene's own estimates and of the context, in nodes.
	ownPenalty, contextPenalty = 10, 100
)

// estimates say what the surroundings of some nodes suggest about them.
type estimates struct {
	// fitted indexes Observed. The rows are those nodes, and then the unobserved ones.
	fitted, nodes []int
	weights       []*dataset.Sparse
	context       dataset.Dense
}

func (s Section) newEstimates(unobserved []int) estimates {
	var e estimates
	count := min(len(s.Observed), mostFitted)
	for i := range count {
		e.fitted = append(e.fitted, i*len(s.Observed)/count)
	}
	e.nodes = append(dataset.Pick(s.Observed, e.fitted), unobserved...)
	e.weights, e.context = s.krige(e.nodes), dataset.NewDense(len(e.nodes), 0)
	if s.Profile.Cols > 0 {
		leading, _ := centred(s.Profile.ColRange(0, min(contextColumns, s.Profile.Cols)).SelectRows(s.Observed))
		e.context = e.interpolate(middling, leading)
	}
	return e
}

func (e estimates) split(x dataset.Dense) (fitted, unobserved dataset.Dense) {
	return x.RowRange(0, len(e.fitted)), x.RowRange(len(e.fitted), x.Rows)
}

// interpolate takes a row for each observed node.
func (e estimates) interpolate(field int, values dataset.Dense) dataset.Dense {
	estimated := dataset.NewDense(len(e.nodes), values.Cols)
	kernel.SparseMul(estimated, e.weights[field], values)
	return estimated
}

// blend estimates each gene by ridge regression on its own interpolations and
// the context. As no node draws on itself, each gene gets the smoothing that best
// predicts held-out nodes.
func (e estimates) blend(measured dataset.Dense) dataset.Dense {
	deviations, means := centred(measured)
	var own []dataset.Dense
	for field := range fields {
		own = append(own, e.interpolate(field, deviations))
	}
	blended, targets := dataset.NewDense(len(e.nodes), measured.Cols), deviations.SelectRows(e.fitted)
	parallel.For(measured.Cols, 1, func(gene, _ int) {
		var parts []dataset.Dense
		for _, estimate := range own {
			parts = append(parts, estimate.ColRange(gene, gene+1))
		}
		design := dataset.Beside(append(parts, e.context)...)
		fitted, _ := e.split(design)
		coefficients := ridge(fitted, targets.ColRange(gene, gene+1))
		for i := range design.Rows {
			blended.Row(i)[gene] = float32(means[gene]) + kernel.Dot(design.Row(i), coefficients)
		}
	})
	return blended
}

// ridge regresses y on x, whose first columns are those of the fields.
func ridge(x, y dataset.Dense) []float32 {
	n, products := x.Cols, dataset.NewDense(x.Cols+1, x.Cols+1)
	both := dataset.Beside(x, y)
	kernel.MulTA(products, both, both)
	gram, moments := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			gram.SetSym(i, j, float64(products.Row(i)[j]))
		}
		penalty := float64(contextPenalty)
		if i < len(fields) {
			penalty = ownPenalty
		}
		gram.SetSym(i, i, gram.At(i, i)*(1+penalty/float64(x.Rows))+1e-12)
		moments.SetVec(i, float64(products.Row(i)[n]))
	}
	var factor mat.Cholesky
	coefficients := make([]float32, n)
	if factor.Factorize(gram) {
		_ = factor.SolveVecTo(moments, moments) // which only warns of a wide range of scales
		for i := range coefficients {
			coefficients[i] = float32(moments.AtVec(i))
		}
	}
	return coefficients
}

func centred(x dataset.Dense) (dataset.Dense, []float64) {
	means, _ := reduce.Moments(x)
	x = x.Clone()
	for i := range x.Rows {
		for j, mean := range means {
			x.Row(i)[j] -= float32(mean)
		}
	}
	return x, means
}

func addScaled(y dataset.Dense, alpha float32, x dataset.Dense) {
	for i := range y.Rows {
		kernel.Axpy(y.Row(i), alpha, x.Row(i))
	}
}
