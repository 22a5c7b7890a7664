package cluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

// KMeans returns the partition with the least scatter among ten runs of Lloyd's
// algorithm from k-means++ centres (Arthur and Vassilvitskii 2007).
func KMeans(x dataset.Dense, k int, seed random.Stream) ([]int, error) {
	const runs = 10
	means, variances, err := check(x, k)
	if err != nil {
		return nil, err
	}
	p := centre(x, means, variances)
	partitions, explained := make([][]int, runs), make([]float64, runs)
	parallel.For(runs, 1, func(run, _ int) {
		partitions[run], explained[run] = lloyd(p, k, seed.Sub(run))
	})
	return BySize(partitions[floats.MaxIdx(explained)]), nil
}

// centre returns x with zero means and a total variance of one.
func centre(x dataset.Dense, means, variances []float64) points {
	factor := 1 / math.Sqrt(floats.Sum(variances))
	centred := dataset.NewDense(x.Rows, x.Cols)
	for i := range x.Rows {
		row := centred.Row(i)
		for j, v := range x.Row(i) {
			row[j] = float32((float64(v) - means[j]) * factor)
		}
	}
	return newPoints(centred)
}

// lloyd runs k-means once, and returns the labels and the scatter between groups.
// It stops when no more than a thousandth of the points move.
func lloyd(p points, k int, seed random.Stream) (labels []int, explained float64) {
	const maxIterations = 300
	nearest := newLinear(k, p.Cols)
	nearest.weights.CopyFrom(p.SelectRows(spreadCentres(p.Dense, k, seed)))
	labels = slices.Repeat([]int{-1}, p.Rows)
	t, s := newTotals(k, p.Cols), newScores(k)
	for moved, iteration := p.Rows, 0; moved > p.Rows/1000 && iteration < maxIterations; iteration++ {
		for g := range k {
			centre := nearest.weights.Row(g)
			if t.sizes[g] > 0 { // an emptied group keeps its centre
				for j, sum := range t.sum(g) {
					centre[j] = float32(sum / t.sizes[g])
				}
			}
			nearest.offsets[g] = -kernel.Dot(centre, centre) / 2
		}
		moved = 0
		for lo := 0; lo < p.Rows; lo += blockSize {
			s.fill(p, lo, nearest)
			for i, best := range s.best {
				if from, to := labels[lo+i], int(best); from != to {
					if from >= 0 {
						t.add(from, -1, p.Row(lo+i))
					}
					t.add(to, 1, p.Row(lo+i))
					labels[lo+i] = to
					moved++
				}
			}
		}
	}
	for g, size := range t.sizes {
		explained += floats.Dot(t.sum(g), t.sum(g)) / max(size, 1)
	}
	return labels, explained
}

// spreadCentres picks k rows by greedy k-means++: each is the best of a few
// drawn in proportion to their squared distance from those already picked.
func spreadCentres(x dataset.Dense, k int, seed random.Stream) []int {
	rng := seed.Rand()
	all := make([]int32, x.Rows)
	for i := range all {
		all[i] = int32(i)
	}
	nearest, tried, best := make([]float32, x.Rows), make([]float32, x.Rows), make([]float32, x.Rows)
	centres := []int{rng.IntN(x.Rows)}
	kernel.SquaredDistances(nearest, x.Row(centres[0]), x, all)
	cumulative := make([]float64, x.Rows)
	for len(centres) < k {
		total := 0.0
		for i, squared := range nearest {
			total += float64(squared)
			cumulative[i] = total
		}
		chosen, least := 0, math.Inf(1)
		for range 2 + int(math.Log(float64(k))) {
			row, _ := slices.BinarySearch(cumulative, rng.Float64()*total)
			kernel.SquaredDistances(tried, x.Row(row), x, all)
			scatter := 0.0
			for i := range tried {
				tried[i] = min(tried[i], nearest[i])
				scatter += float64(tried[i])
			}
			if scatter < least {
				chosen, least, best, tried = row, scatter, tried, best
			}
		}
		centres, nearest, best = append(centres, chosen), best, nearest
	}
	return centres
}
