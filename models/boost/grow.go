package boost

import (
	"math"

	"microtome/models/kernel"
	"microtome/parallel"
)

// threadedRows is the size from which a node's histograms are worth several threads.
const threadedRows = 16_384

// grower grows trees one after another, reusing its buffers.
type grower struct {
	Options
	data        *binned
	pairs       []pair
	rows, spare []int32
	// histograms[d] is for the smaller child at depth d. The larger inherits its parent's.
	histograms [][]kernel.Histogram
	splits     kernel.Splits

	// The rest concerns the tree being grown.
	tree        tree
	margins     []float32
	units       units
	l2, minimum float64 // in units
}

func newGrower(data *binned, o Options) *grower {
	g := &grower{
		Options: o, data: data, pairs: make([]pair, data.rows),
		rows: make([]int32, data.rows), spare: make([]int32, data.rows),
		histograms: make([][]kernel.Histogram, o.Depth),
	}
	for d := range g.histograms {
		g.histograms[d] = make([]kernel.Histogram, len(data.groups))
	}
	return g
}

// node is a place in the tree, with the rows that reach it and the sum of their pairs.
type node struct {
	place, depth int
	rows         []int32
	total        pair
}

// grow fits a tree to the derivatives of the loss, and adds its values to margins.
func (g *grower) grow(margins, gradients, hessians []float32) tree {
	root := node{place: 1, rows: g.rows}
	g.units, root.total = pack(g.pairs, gradients, hessians)
	g.l2, g.minimum = g.L2*g.units.hessian, max(1, math.Ceil(g.MinLeafWeight*g.units.hessian))
	g.tree, g.margins = newTree(g.Depth), margins
	for i := range g.rows {
		g.rows[i] = int32(i)
	}
	g.fill(g.histograms[0], root.rows)
	g.branch(root, g.histograms[0])
	return g.tree
}

func (g *grower) branch(n node, sums []kernel.Histogram) {
	s, left, found := g.bestSplit(n, sums)
	if !found {
		g.leaf(n)
		return
	}
	g.tree.splits[n.place] = s
	middle := g.partition(n.rows, s)
	small := node{2 * n.place, n.depth + 1, n.rows[:middle], left}
	large := node{2*n.place + 1, n.depth + 1, n.rows[middle:], n.total - left}
	if len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	if !g.maySplit(small) && !g.maySplit(large) {
		g.leaf(small)
		g.leaf(large)
		return
	}
	smallSums := g.histograms[small.depth]
	g.fill(smallSums, small.rows)
	for group := range sums {
		kernel.SubtractHistogram(&sums[group], &smallSums[group])
	}
	g.branch(small, smallSums)
	g.branch(large, sums)
}

func (g *grower) maySplit(n node) bool {
	_, hessian := unpack(n.total)
	return n.depth < g.Depth && len(n.rows) > 1 && hessian >= 2*g.minimum
}

func (g *grower) fill(sums []kernel.Histogram, rows []int32) {
	if len(rows) >= threadedRows {
		parallel.For(len(sums), 1, func(group, _ int) { fill(&sums[group], g.data.groups[group], g.pairs, rows) })
		return
	}
	for group := range sums {
		fill(&sums[group], g.data.groups[group], g.pairs, rows)
	}
}

// bestSplit returns the split that lowers the loss most, and the sum to its left.
func (g *grower) bestSplit(n node, sums []kernel.Histogram) (best split, left pair, found bool) {
	if !g.maySplit(n) {
		return best, 0, false
	}
	gradient, hessian := unpack(n.total)
	// A gain within rounding error of the unsplit node's is no gain.
	highest := float32(gradient * gradient / (hessian + g.l2) * (1 + 1e-6))
	for group := range sums {
		kernel.BestSplits(&g.splits, &sums[group], n.total, float32(g.l2), int32(g.minimum))
		for lane, gain := range g.splits.Score {
			if gain > highest {
				highest, found = gain, true
				best = split{feature: int32(group*lanes + lane), lastLeft: uint8(g.splits.LastLeft[lane])}
			}
		}
	}
	winner := sums[best.feature/lanes][:int(best.lastLeft)+1]
	for b := range winner {
		left += winner[b][uint(best.feature)%lanes]
	}
	return best, left, found
}

// partition moves the rows that go left to the front, in order, and returns their number.
func (g *grower) partition(rows []int32, s split) int {
	codes, shift := g.data.groups[s.feature/lanes], uint(s.feature)%lanes*8
	spare, right := g.spare, 0
	for at, i := range rows {
		rows[at-right], spare[right] = i, i
		right += int(oneIf(uint8(codes[i]>>shift) > s.lastLeft))
	}
	copy(rows[len(rows)-right:], spare[:right])
	return len(rows) - right
}

func (g *grower) leaf(n node) {
	gradient, hessian := unpack(n.total)
	if hessian < g.minimum { // only a root can be so light
		return
	}
	value := float32(-g.Rate * gradient / (hessian + g.l2) * g.units.hessian / g.units.gradient)
	g.tree.leaves[n.place<<(g.Depth-n.depth)-len(g.tree.leaves)] = value
	margins := g.margins
	for _, i := range n.rows {
		margins[i] += value
	}
}
