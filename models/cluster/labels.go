// Package cluster partitions the rows of a matrix into a given number of
// groups. Labels count from zero, the largest group first.
package cluster

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/random"
	"microtome/models/reduce"
)

// BySize renumbers labels by falling size, and equal sizes by first appearance.
// Negative labels stay as they are.
func BySize(labels []int) []int {
	renumbered := slices.Clone(labels)
	renumber(renumbered, slices.Max(append([]int{-1}, labels...))+1)
	return renumbered
}

// renumber is BySize in place for labels under k. It returns the old number of each new one.
func renumber(labels []int, k int) []int {
	sizes, firsts := make([]int, k), make([]int, k)
	for i, label := range slices.Backward(labels) {
		if label >= 0 {
			sizes[label]++
			firsts[label] = i
		}
	}
	order := upTo(k)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(firsts[a], firsts[b]))
	})
	rank := make([]int, k)
	for to, from := range order {
		rank[from] = to
	}
	for i, label := range labels {
		if label >= 0 {
			labels[i] = rank[label]
		}
	}
	return order
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// sample returns size of the n rows in ascending order, or all if there are no more.
func sample(n, size int, seed random.Stream) []int {
	if n <= size {
		return upTo(n)
	}
	rows := seed.Rand().Perm(n)[:size]
	slices.Sort(rows)
	return rows
}

// check returns the means and variances of x's columns if its rows can form k groups.
func check(x dataset.Dense, k int) (means, variances []float64, err error) {
	means, variances = reduce.Moments(x)
	switch total := floats.Sum(variances); {
	case k < 1 || k > x.Rows:
		err = &dataset.Problem{
			Cause:  fmt.Sprintf("%d spots cannot form %d groups", x.Rows, k),
			Remedy: "ask for at least one domain, and no more than there are spots",
		}
	case math.IsNaN(total) || math.IsInf(total, 0):
		err = &dataset.Problem{Cause: "the values to cluster are not all finite", Remedy: "check the sample's matrix"}
	case total == 0:
		err = &dataset.Problem{Cause: "the spots to cluster are all alike", Remedy: "check the sample's matrix"}
	}
	return means, variances, err
}
