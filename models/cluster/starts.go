package cluster

import (
	"cmp"
	"slices"

	"microtome/dataset"
	"microtome/parallel"
)

// candidate is where EM ended from one start.
type candidate struct {
	model
	logLikelihood float64
	hierarchical  bool
}

// explore whitens x, and runs EM from each start.
func explore(x dataset.Dense, options Options) (space, []candidate, error) {
	k, starts := options.Components, cmp.Or(options.Starts, DefaultStarts)
	means, variances, err := check(x, k)
	if err != nil {
		return space{}, nil, err
	}
	all := newSpace(x, means, variances)
	rows := sample(x.Rows, max(startRows, k), options.Seed.Sub(0))
	some := all
	if len(rows) < x.Rows {
		x = x.SelectRows(rows)
		some.points = newPoints(all.SelectRows(rows))
	}
	centred := centre(x, means, variances)
	candidates := make([]candidate, starts.Hierarchical+starts.KMeans)
	parallel.For(len(candidates), 1, func(i, _ int) {
		c := &candidates[i]
		c.hierarchical = i < starts.Hierarchical
		var labels []int
		if c.hierarchical {
			labels = slices.Repeat([]int{-1}, x.Rows)
			size := hierarchyRows
			if i > 0 { // later starts leave some rows out, or on small input all would be the same
				size = min(size, max(k, x.Rows*3/4))
			}
			rows := sample(x.Rows, size, options.Seed.Sub(1).Sub(i))
			for at, label := range agglomerate(x.SelectRows(rows), k) {
				labels[rows[at]] = label
			}
		} else {
			labels, _ = lloyd(centred, k, options.Seed.Sub(2).Sub(i-starts.Hierarchical))
		}
		c.model, c.logLikelihood = converge(some.points, some.start(labels, k), rough)
	})
	return all, candidates, nil
}

// start returns the model of a partition.
func (s space) start(labels []int, k int) model {
	return maximize(totalsOf(s.Dense, labels, k))
}

// choose returns the likeliest candidate, but favours hierarchical starts.
//
// Encodings have heavier tails than a Gaussian, so the likeliest fit often spends
// components on outliers. k-means++ seeks outliers out, while agglomeration
// builds groups of like size. A k-means start therefore wins only by a margin
// that tails do not explain, as when agglomeration has missed a real group.
func choose(candidates []candidate) candidate {
	const margin = 1 // in log-likelihood per row
	merit := func(c candidate) float64 {
		if c.hierarchical {
			return c.logLikelihood + margin
		}
		return c.logLikelihood
	}
	return slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(merit(a), merit(b)) })
}
