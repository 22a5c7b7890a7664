package community

import (
	"math"

	"microtome/dataset"
	"microtome/models/random"
	"microtome/parallel"
)

// WithCount looks for a resolution that gives count communities. If it finds
// none, as when the graph has more separate pieces than that, it returns the
// closest partition that it met, and false.
func (m Method) WithCount(graph *dataset.Sparse, count int, seed random.Stream) (closest Partition, matched bool) {
	const lowest, highest, tries = 1e-5, 1e3, 24
	miss := func(p Partition) int { return max(p.Count-count, count-p.Count) }
	tooLow, tooHigh, resolution := 0.0, math.Inf(1), 0.5
	for try := 0; try < tries && lowest < resolution && resolution < highest; try++ {
		// The count is not quite monotonic, so fresh seeds help once the bracket is tight.
		p := m.AtResolution(graph, resolution, seed.Sub(try))
		if p.Count == count {
			return p, true
		}
		if try == 0 || miss(p) < miss(closest) {
			closest = p
		}
		if p.Count < count {
			tooLow = resolution
		} else {
			tooHigh = resolution
		}
		resolution = min(max(math.Sqrt(tooLow*tooHigh), resolution/3), resolution*3)
	}
	return closest, false
}

// Trial is a partition and its score.
type Trial struct {
	Partition
	// Score is zero for a single community, which is not scored.
	Score float64
}

// Scan tries the resolutions from 0.1 to 1 in steps of 0.05, and returns every
// trial and the one with the highest score, such as the silhouette. The lower
// resolution wins a tie, and a single community wins only if there is nothing else.
// Calls to score come one at a time.
func (m Method) Scan(graph *dataset.Sparse, seed random.Stream, score func(labels []int) float64) (best Trial, trials []Trial) {
	trials = make([]Trial, 19)
	parallel.For(len(trials), 1, func(t, _ int) {
		trials[t].Partition = m.AtResolution(graph, float64(t+2)/20, seed)
	})
	best = trials[0]
	for t := range trials {
		trial := &trials[t]
		if trial.Count < 2 {
			continue
		}
		trial.Score = score(trial.Labels)
		if t == 0 || best.Count < 2 || trial.Score > best.Score {
			best = *trial
		}
	}
	return best, trials
}
