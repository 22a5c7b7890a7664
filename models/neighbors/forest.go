package neighbors

import (
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

// leaves cuts rows by random hyperplanes into groups of nearby rows, each of
// more than least and at most 4·least+3. It reorders rows, which the groups view.
func leaves(x dataset.Dense, rows []int32, least int, seed random.Stream) [][]int32 {
	if len(rows) < 4*(least+1) {
		return [][]int32{rows}
	}
	// Rows that coincide cannot be told apart, and are cut wherever the limits fall.
	smallest := max(least+1, len(rows)/8)
	middle := min(max(bisect(x, rows, seed), smallest), len(rows)-smallest)
	sides := [2][]int32{rows[:middle], rows[middle:]}
	var groups [2][][]int32
	grain := 2 // small cuts are not worth a thread
	if len(rows) > 4096 {
		grain = 1
	}
	parallel.For(2, grain, func(lo, hi int) {
		for side := lo; side < hi; side++ {
			groups[side] = leaves(x, sides[side], least, seed.Sub(side))
		}
	})
	return append(groups[0], groups[1]...)
}

// bisect projects rows on the line between two of them, moves those below an
// estimate of the median to the front, and returns how many they are.
func bisect(x dataset.Dense, rows []int32, seed random.Stream) int {
	rng := seed.Rand()
	n := len(rows)
	along, back := make([]float32, n), make([]float32, n)
	kernel.SquaredDistances(along, x.Row(int(rows[rng.IntN(n)])), x, rows)
	kernel.SquaredDistances(back, x.Row(int(rows[rng.IntN(n)])), x, rows)
	kernel.Axpy(along, -1, back)
	var sample [15]float32
	for s := range sample {
		sample[s] = along[rng.IntN(n)]
	}
	slices.Sort(sample[:])
	below := 0
	for at, position := range along {
		if position < sample[len(sample)/2] {
			rows[at], rows[below] = rows[below], rows[at]
			below++
		}
	}
	return below
}
