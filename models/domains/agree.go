package domains

import (
	"slices"

	"microtome/models/random"
	"microtome/models/stats"
	"microtome/parallel"
)

// mostAnchors bounds the spots whose pairs are compared, which keeps the cost linear.
const mostAnchors = 2000

// agree clusters a sample of the spots by how often the partitions put two
// together (Fred and Jain 2005), and gives every spot the cluster with whose
// spots it is most often found.
func agree(partitions [][]uint16, count int, seed random.Stream) Result {
	spots := len(partitions[0])
	anchors := seed.Rand().Perm(spots)[:min(spots, mostAnchors)]
	clusters := link(together(partitions, anchors), len(anchors), count)

	// shares[p][label][c] is the share of cluster c to which partition p gives that label.
	sizes, shares := make([]float32, count), make([][]float32, len(partitions))
	for _, c := range clusters {
		if c >= 0 {
			sizes[c]++
		}
	}
	for p, partition := range partitions {
		shares[p] = make([]float32, (int(slices.Max(partition))+1)*count)
		for a, c := range clusters {
			if c >= 0 {
				shares[p][int(partition[anchors[a]])*count+c] += 1 / sizes[c]
			}
		}
	}
	result := Result{Labels: make([]int, spots)}
	parallel.For(spots, 1024, func(lo, hi int) {
		votes := make([]float32, count)
		for i := lo; i < hi; i++ {
			clear(votes)
			for p, partition := range partitions {
				for c, share := range shares[p][int(partition[i])*count:][:count] {
					votes[c] += share
				}
			}
			result.Labels[i] = slices.Index(votes, slices.Max(votes))
		}
	})

	agreed, proposed := make([]int, len(anchors)), make([]int, len(anchors))
	for _, partition := range partitions {
		for a, i := range anchors {
			agreed[a], proposed[a] = result.Labels[i], int(partition[i])
		}
		result.Stability += stats.ARI(agreed, proposed) / float64(len(partitions))
	}
	return result
}

// together returns, for each pair of anchors, how many partitions give both one label.
func together(partitions [][]uint16, anchors []int) []float32 {
	n, width := len(anchors), len(partitions)
	labels := make([]uint16, 0, n*width)
	for _, i := range anchors {
		for _, partition := range partitions {
			labels = append(labels, partition[i])
		}
	}
	counts := make([]float32, n*n)
	parallel.For(n, 32, func(lo, hi int) {
		for a := lo; a < hi; a++ {
			own := labels[a*width:][:width]
			for b := range a {
				same := 0
				for p, label := range labels[b*width:][:width] {
					if label == own[p] {
						same++
					}
				}
				counts[a*n+b], counts[b*n+a] = float32(same), float32(same)
			}
		}
	})
	return counts
}
