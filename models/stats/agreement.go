// Package stats scores partitions. Labels are integers, and a negative label
// leaves its row out of the score. A score that is undefined for its input is NaN.
package stats

import "math"

// Codes numbers names from zero in order of first appearance; "" becomes -1.
func Codes(names []string) []int {
	codes, _ := number(append([]string{""}, names...))
	for i := range codes {
		codes[i]--
	}
	return codes[1:]
}

// number gives each distinct value a code from zero, and counts each code.
func number[T comparable](values []T) (codes, sizes []int) {
	codes = make([]int, len(values))
	known := map[T]int{}
	for i, value := range values {
		code, seen := known[value]
		if !seen {
			code, known[value] = len(sizes), len(sizes)
			sizes = append(sizes, 0)
		}
		codes[i] = code
		sizes[code]++
	}
	return codes, sizes
}

// contingency counts the rows that both partitions label: by a's label, by b's and by both.
func contingency(a, b []int) (byA, byB, byBoth []int, total int) {
	keptA, keptB, pairs := make([]int, 0, len(a)), make([]int, 0, len(a)), make([][2]int, 0, len(a))
	for i := range a {
		if a[i] >= 0 && b[i] >= 0 {
			keptA, keptB, pairs = append(keptA, a[i]), append(keptB, b[i]), append(pairs, [2]int{a[i], b[i]})
		}
	}
	_, byA = number(keptA)
	_, byB = number(keptB)
	_, byBoth = number(pairs)
	return byA, byB, byBoth, len(pairs)
}

// ARI returns the adjusted Rand index (Hubert and Arabie 1985): 1 for equal
// partitions, and 0 on average for unrelated ones.
func ARI(a, b []int) float64 {
	byA, byB, byBoth, total := contingency(a, b)
	if total == 0 {
		return math.NaN()
	}
	inA, inB, inBoth := pairsWithin(byA...), pairsWithin(byB...), pairsWithin(byBoth...)
	if inA == inBoth && inB == inBoth {
		return 1
	}
	expected := inA * inB / pairsWithin(total)
	return (inBoth - expected) / ((inA+inB)/2 - expected)
}

func pairsWithin(sizes ...int) float64 {
	pairs := 0
	for _, size := range sizes {
		pairs += size * (size - 1) / 2
	}
	return float64(pairs)
}

// NMI returns the mutual information of two partitions over the arithmetic mean of their entropies.
func NMI(a, b []int) float64 {
	byA, byB, byBoth, total := contingency(a, b)
	if total == 0 {
		return math.NaN()
	}
	if len(byBoth) == 1 {
		return 1
	}
	apart := entropy(byA, total) + entropy(byB, total)
	return max(0, 2*(apart-entropy(byBoth, total))/apart)
}

func entropy(sizes []int, total int) float64 {
	h := 0.0
	for _, size := range sizes {
		p := float64(size) / float64(total)
		h -= p * math.Log(p)
	}
	return h
}
