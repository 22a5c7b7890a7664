package stats

// SharedInformation returns the mutual information of two partitions over the
// smaller of their entropies: 1 if either determines the other, however much
// coarser it is, and 0 if they are unrelated or either has one group.
func SharedInformation(a, b []int) float64 {
	byA, byB, byBoth, total := contingency(a, b)
	if len(byA) < 2 || len(byB) < 2 {
		return 0
	}
	inA, inB := entropy(byA, total), entropy(byB, total)
	return max(0, (inA+inB-entropy(byBoth, total))/min(inA, inB))
}
