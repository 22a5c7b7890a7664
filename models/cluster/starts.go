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
	totals        totals
	logLikelihood float64
}

// explore whitens x, and runs EM from each start.
func explore(x dataset.Dense, options Options) (space, []candidate, error) {
	k, starts := options.Components, cmp.Or(options.Starts, DefaultStarts)
	means, variances, err := check(x, k)
	if err != nil {
		return space{}, nil, err
	}
	all := newSpace(x, means, variances)
	if x.Rows <= hierarchyRows {
		starts.Hierarchical = min(starts.Hierarchical, 1) // they would be the same
	}
	rows := sample(x.Rows, max(startRows, k), options.Seed.Sub(0))
	some := all
	if len(rows) < x.Rows {
		x = x.SelectRows(rows)
		some.points = newPoints(all.SelectRows(rows))
	}
	centred := centre(x, means, variances)
	candidates := make([]candidate, starts.Hierarchical+starts.KMeans)
	parallel.For(len(candidates), 1, func(i, _ int) {
		var labels []int
		if i < starts.Hierarchical {
			labels = slices.Repeat([]int{-1}, x.Rows)
			rows := sample(x.Rows, hierarchyRows, options.Seed.Sub(1).Sub(i))
			for at, label := range agglomerate(x.SelectRows(rows), k) {
				labels[rows[at]] = label
			}
		} else {
			labels, _ = lloyd(centred, k, options.Seed.Sub(2).Sub(i-starts.Hierarchical))
		}
		c := &candidates[i]
		c.model, c.totals, c.logLikelihood = converge(some.points, some.start(labels, k))
	})
	return all, candidates, nil
}

// start returns the model of a partition.
func (s space) start(labels []int, k int) model {
	return maximize(totalsOf(s.Dense, labels, k))
}

func choose(candidates []candidate) candidate {
	return slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.logLikelihood, b.logLikelihood) })
}
