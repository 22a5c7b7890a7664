package domains

import (
	"cmp"
	"slices"
)

type join struct {
	into, from int
	similarity float32
}

// link clusters n items by average linkage on their n×n similarities, which it
// overwrites. It stops as late as leaves count clusters large enough to be
// domains; items in smaller ones get the label -1.
func link(similarity []float32, n, count int) []int {
	joins := averageLinkage(similarity, n)
	least := max(1, int(leastShare*float64(n)/float64(count)))
	for ; ; least /= 2 {
		tree, stop := newForest(n), -1
		large := 0
		if least == 1 {
			large = n
		}
		isLarge := func(root int) int { return min(1, tree.sizes[root]/least) }
		for done, j := range joins {
			if large == count {
				stop = done
			}
			a, b := tree.root(j.into), tree.root(j.from)
			large -= isLarge(a) + isLarge(b)
			large += isLarge(tree.unite(a, b))
		}
		if count == 1 {
			stop = len(joins)
		}
		if stop >= 0 {
			return cutAfter(joins[:stop], n, least)
		}
	}
}

func cutAfter(joins []join, n, least int) []int {
	tree := newForest(n)
	for _, j := range joins {
		tree.unite(tree.root(j.into), tree.root(j.from))
	}
	labels, numbers := make([]int, n), map[int]int{}
	for i := range labels {
		root := tree.root(i)
		if tree.sizes[root] < least {
			labels[i] = -1
			continue
		}
		if _, seen := numbers[root]; !seen {
			numbers[root] = len(numbers)
		}
		labels[i] = numbers[root]
	}
	return labels
}

// averageLinkage returns all n-1 joins, the most similar first. It follows
// chains of nearest neighbours, which takes quadratic time.
func averageLinkage(similarity []float32, n int) []join {
	sizes, alive := slices.Repeat([]float32{1}, n), newForest(n).parents
	var joins []join
	var chain []int
	for len(alive) > 1 {
		if len(chain) == 0 {
			chain = append(chain, alive[0])
		}
		last := len(chain) - 1
		a, b, best := chain[last], -1, float32(-1)
		row := similarity[a*n:][:n]
		if last > 0 { // a tie goes to the previous link, or the chain could cycle
			b, best = chain[last-1], row[chain[last-1]]
		}
		for _, other := range alive {
			if other != a && row[other] > best {
				b, best = other, row[other]
			}
		}
		if last == 0 || b != chain[last-1] {
			chain = append(chain, b)
			continue
		}
		chain, joins = chain[:last-1], append(joins, join{a, b, best})
		alive = slices.DeleteFunc(alive, func(item int) bool { return item == b })
		sizes[a] += sizes[b]
		for _, other := range alive {
			row[other] += (similarity[b*n+other] - row[other]) * sizes[b] / sizes[a]
			similarity[other*n+a] = row[other]
		}
	}
	slices.SortStableFunc(joins, func(a, b join) int { return cmp.Compare(b.similarity, a.similarity) })
	return joins
}

// forest tracks which items have been joined.
type forest struct{ parents, sizes []int }

func newForest(n int) forest {
	f := forest{make([]int, n), slices.Repeat([]int{1}, n)}
	for i := range f.parents {
		f.parents[i] = i
	}
	return f
}

func (f forest) root(i int) int {
	for f.parents[i] != i {
		i = f.parents[i]
	}
	return i
}

// unite joins two roots, and returns the one that remains.
func (f forest) unite(a, b int) int {
	if f.sizes[a] < f.sizes[b] {
		a, b = b, a
	}
	f.parents[b] = a
	f.sizes[a] += f.sizes[b]
	return a
}
