package cluster

import (
	"microtome/dataset"
	"microtome/models/random"
	"microtome/parallel"
)

// Options configures a Gaussian mixture.
type Options struct {
	Components int
	Seed       random.Stream
	// Starts is DefaultStarts if left zero.
	Starts Starts
}

// Starts says how many partitions of each kind EM starts from.
type Starts struct {
	// Hierarchical starts are mclust's, each on its own sample of up to 2,000 rows.
	Hierarchical int
	KMeans       int
}

// DefaultStarts suits a section's encodings.
var DefaultStarts = Starts{Hierarchical: 4, KMeans: 2}

// Fit is a fitted mixture.
type Fit struct {
	// Labels gives each row its most probable component. A component may be left
	// with no rows; those come last, so the labels in use have no gaps.
	Labels []int
	// Posterior is rows by components.
	Posterior dataset.Dense
	// LogLikelihood is the sum over rows, in the space that they span.
	LogLikelihood float64
	// Dimensions is the rank of that space.
	Dimensions int
}

// startRows is the most rows that starts are compared on; only the chosen one sees all.
const startRows = 20_000

// Mixture fits Gaussians that share one full covariance (mclust's model EEE,
// scikit-learn's "tied") by EM from several starts. It keeps the likeliest
// hierarchical one, unless a k-means start is far likelier.
func Mixture(x dataset.Dense, options Options) (*Fit, error) {
	all, candidates, err := explore(x, options)
	if err != nil {
		return nil, err
	}
	return all.fit(choose(candidates).model), nil
}

// Mixtures returns the fit from every start, hierarchical ones first, for
// callers with their own way to choose or combine them.
func Mixtures(x dataset.Dense, options Options) ([]*Fit, error) {
	all, candidates, err := explore(x, options)
	if err != nil {
		return nil, err
	}
	fits := make([]*Fit, len(candidates))
	parallel.For(len(fits), 1, func(i, _ int) { fits[i] = all.fit(candidates[i].model) })
	return fits, nil
}

// space holds the whitened rows.
type space struct {
	points
	logVolume float64
}

func newSpace(x dataset.Dense, means, variances []float64) space {
	white, logVolume := whiten(x, means, variances)
	return space{newPoints(white), logVolume}
}

// fit runs EM from m on all rows.
func (s space) fit(m model) *Fit {
	tolerance := fine
	if s.Rows > startRows {
		tolerance = rough
	}
	m, mean := converge(s.points, m, tolerance)
	k := len(m.offsets)
	fit := &Fit{
		Labels:        make([]int, s.Rows),
		Posterior:     dataset.NewDense(s.Rows, k),
		LogLikelihood: (mean - s.logVolume) * float64(s.Rows),
		Dimensions:    s.Cols,
	}
	parallel.For(s.Rows, blockSize, func(lo, _ int) {
		block := newScores(k)
		block.fill(s.points, lo, m.linear)
		block.softmax()
		for i, best := range block.best {
			fit.Labels[lo+i] = int(best)
		}
		for g := range k {
			for i, v := range block.Row(g) {
				fit.Posterior.Data[(lo+i)*k+g] = v
			}
		}
	})
	order, old := renumber(fit.Labels, k), make([]float32, k)
	for i := range s.Rows {
		row := fit.Posterior.Row(i)
		copy(old, row)
		for to, from := range order {
			row[to] = old[from]
		}
	}
	return fit
}
