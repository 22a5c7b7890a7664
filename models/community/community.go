// Package community divides a weighted graph into densely linked groups, and
// measures how strongly groups are connected.
//
// Graphs are symmetric, with positive weights and no self-loops.
package community

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"microtome/dataset"
	"microtome/models/random"
)

// Method is a way to maximise modularity.
type Method int

const (
	// Leiden (Traag, Waltman and van Eck 2019) refines communities before it
	// merges their nodes, which keeps each community connected.
	Leiden Method = iota
	// Louvain (Blondel et al. 2008) merges the communities as they are.
	Louvain
)

// Passes start again from the last partition until one gains too little modularity.
const maxPasses, leastGain = 10, 2e-4

// Partition assigns each node to a community.
type Partition struct {
	// Labels run from 0, the largest community, to Count-1.
	Labels     []int
	Count      int
	Resolution float64
}

// AtResolution maximises modularity with the given resolution: the higher it is,
// the more communities there are. scanpy's default is 1.
func (m Method) AtResolution(graph *dataset.Sparse, resolution float64, seed random.Stream) Partition {
	net := network{graph, graph.RowSums()}
	total := 0.0
	for _, strength := range net.strength {
		total += strength
	}
	community := singletons(graph.Rows)
	if total > 0 {
		o := optimizer{method: m, penalty: resolution / total, rng: seed.Rand(), links: newTally(graph.Rows)}
		for range maxPasses {
			if 2*o.pass(net, community)/total < leastGain {
				break
			}
		}
	}
	labels, count := bySize(community)
	return Partition{Labels: labels, Count: count, Resolution: resolution}
}

// optimizer raises the sum, over pairs of nodes in one community, of
// weight - penalty·strength·strength.
type optimizer struct {
	method  Method
	penalty float64
	rng     *rand.Rand
	links   *tally
}

// pass improves labels on ever coarser networks, and returns the gain.
func (o *optimizer) pass(net network, labels []int32) (gain float64) {
	community := slices.Clone(labels)
	node := singletons(net.Rows) // where each original node is in net
	for {
		gain += o.move(net, community)
		count := renumber(community)
		if count == net.Rows {
			break
		}
		group, groups := community, count
		if o.method == Leiden {
			refined := o.refine(net, community)
			if parts := renumber(refined); parts < net.Rows {
				group, groups = refined, parts
			}
		}
		coarse := make([]int32, groups)
		for v, g := range group {
			coarse[g] = community[v]
		}
		for i, v := range node {
			node[i] = group[v]
		}
		net, community = net.merge(group, groups, o.links), coarse
	}
	for i, v := range node {
		labels[i] = community[v]
	}
	return gain
}

func (o *optimizer) shuffled(n int) []int32 {
	order := singletons(n)
	o.rng.Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

func singletons(n int) []int32 {
	labels := make([]int32, n)
	for v := range labels {
		labels[v] = int32(v)
	}
	return labels
}

// renumber closes the gaps among labels, and returns how many there are.
func renumber(labels []int32) int {
	next, count := make([]int32, len(labels)), int32(0)
	for v, label := range labels {
		if next[label] == 0 {
			count++
			next[label] = count
		}
		labels[v] = next[label] - 1
	}
	return int(count)
}

func bySize(community []int32) (labels []int, count int) {
	count = renumber(community)
	size := make([]int, count)
	for _, c := range community {
		size[c]++
	}
	order := singletons(count)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(size[b], size[a]) })
	rank := make([]int, count)
	for r, c := range order {
		rank[c] = r
	}
	labels = make([]int, len(community))
	for v, c := range community {
		labels[v] = rank[c]
	}
	return labels, count
}
