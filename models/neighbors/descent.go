package neighbors

import (
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

const (
	trees        = 4
	probes       = 384 // rows whose true neighbours are known
	wantedRecall = 0.975
)

// approximate is NN-descent (Dong, Charikar and Li 2011) from a forest of random
// projections. Data of high intrinsic dimension need lists wider than k, so it
// widens them whenever descent stalls short of the wanted recall. It gives up
// if they would be wider than widest.
func approximate(x dataset.Dense, k, widest int, seed random.Stream) (Lists, bool) {
	width := max(k, DefaultK) * 3 / 2
	if width > widest {
		return Lists{}, false
	}
	// Rows that are near in space are put near in memory.
	order := allRows(x.Rows)
	leaves(x, order, k, seed.Sub(0))
	x = x.SelectRows(asInts(order))

	probed := make([]int32, probes)
	for p := range probed {
		probed[p] = int32(p * x.Rows / probes)
	}
	truth := exact(x, probed, k)
	s := search{x: x, best: emptyLists(x.Rows, width)}
	s.plant(seed.Sub(1))
	for recall := 0.0; recall < wantedRecall; {
		s.descend()
		before := recall
		recall = s.recall(probed, truth)
		if recall < wantedRecall && recall-before < (1-recall)/4 {
			if width = width * 3 / 2; width > widest {
				return Lists{}, false
			}
			s.widen(width)
		}
	}

	found := emptyLists(x.Rows, k)
	for from, to := range order {
		index, distance := s.best.Row(from)
		outIndex, outDistance := found.Row(int(to))
		copy(outDistance, distance)
		for n := range outIndex {
			outIndex[n] = order[index[n]]
		}
	}
	return found, true
}

func asInts(rows []int32) []int {
	ints := make([]int, len(rows))
	for i, row := range rows {
		ints[i] = int(row)
	}
	return ints
}

// search improves lists in rounds. A round reads only the lists of the round
// before and each row writes only its own, so threads cannot change the result.
type search struct {
	x        dataset.Dense
	best     Lists
	previous []int32 // best.Index as it was before the last round
}

// plant fills the lists with the rows that share a leaf.
func (s *search) plant(seed random.Stream) {
	for tree := range trees {
		groups := leaves(s.x, allRows(s.x.Rows), s.best.K, seed.Sub(tree))
		parallel.For(len(groups), 16, func(lo, hi int) {
			var scratch []float32
			for _, group := range groups[lo:hi] {
				for _, i := range group {
					scratch = s.offer(i, group, scratch)
				}
			}
		})
	}
	s.forget()
}

// offer lets the candidates into the list of row i, and returns scratch for reuse.
func (s *search) offer(i int32, candidates []int32, scratch []float32) []float32 {
	scratch = slices.Grow(scratch[:0], len(candidates))[:len(candidates)]
	kernel.SquaredDistances(scratch, s.x.Row(int(i)), s.x, candidates)
	index, distance := s.best.Row(int(i))
	for c, d := range scratch {
		if j := candidates[c]; d < distance[len(distance)-1] && j != i && !slices.Contains(index, j) {
			insert(index, distance, j, d)
		}
	}
	return scratch
}

// descend offers each row its neighbours' neighbours, along paths with a new link.
func (s *search) descend() {
	links := newLinks(s.best, s.previous)
	copy(s.previous, s.best.Index)
	// Each range makes a set as large as x, so their number must not grow with it.
	parallel.For(s.x.Rows, s.x.Rows/128+1, func(lo, hi int) {
		near := newRowSet(s.x.Rows, 2*s.best.K*(2*s.best.K+2))
		var scratch []float32
		for i := int32(lo); i < int32(hi); i++ {
			index, _ := s.best.Row(int(i))
			near.add(known(index))
			listed := len(near.rows)
			fresh, old := links.of(i)
			near.add(fresh)
			for _, j := range fresh {
				theirFresh, theirOld := links.of(j)
				near.add(theirFresh)
				near.add(theirOld)
			}
			for _, j := range old {
				theirFresh, _ := links.of(j)
				near.add(theirFresh)
			}
			scratch = s.offer(i, near.rows[listed:], scratch)
			near.clear()
		}
	})
}

// recall compares distances, not rows, so that ties count as found.
func (s *search) recall(probed []int32, truth Lists) float64 {
	hits := 0
	for p, i := range probed {
		_, want := truth.Row(p)
		_, got := s.best.Row(int(i))
		for _, d := range got[:truth.K] {
			if d <= want[truth.K-1] {
				hits++
			}
		}
	}
	return float64(hits) / float64(len(truth.Index))
}

// widen makes room for k neighbours, and has every link followed again to fill it.
func (s *search) widen(k int) {
	wider := emptyLists(s.best.Rows, k)
	for i := range wider.Rows {
		index, distance := s.best.Row(i)
		copy(wider.Index[i*k:], index)
		copy(wider.Distance[i*k:], distance)
	}
	s.best = wider
	s.forget()
	s.descend()
}

// forget makes every link count as new.
func (s *search) forget() {
	s.previous = slices.Repeat([]int32{-1}, len(s.best.Index))
}
