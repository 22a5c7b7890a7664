package stats

import "gonum.org/v1/gonum/floats"

// Adjust applies Benjamini and Hochberg's correction (1995) to the tests.
func Adjust[T any](tests []T, fields func(*T) (p float64, adjusted *float64)) {
	sorted, order := make([]float64, len(tests)), make([]int, len(tests))
	for t := range tests {
		sorted[t], _ = fields(&tests[t])
	}
	floats.Argsort(sorted, order)
	lowest := 1.0
	for rank := len(tests); rank > 0; rank-- {
		p, adjusted := fields(&tests[order[rank-1]])
		lowest = min(lowest, p*float64(len(tests))/float64(rank))
		*adjusted = lowest
	}
}
