package neighbors

import (
	"slices"

	"microtome/parallel"
)

// links holds each row's neighbours and, while there is room, the rows that list
// it. Links made in the last round fill a row's slots from the front, and older
// ones from the back.
type links struct {
	slots      int
	to         []int32
	fresh, old []int32
}

func newLinks(now Lists, before []int32) *links {
	l := &links{
		slots: 2 * now.K, to: make([]int32, 2*len(now.Index)),
		fresh: make([]int32, now.Rows), old: make([]int32, now.Rows),
	}
	isFresh, oneWay := make([]bool, len(now.Index)), make([]bool, len(now.Index))
	parallel.For(now.Rows, 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index, _ := now.Row(i)
			earlier := before[i*now.K:][:now.K]
			for n, j := range known(index) {
				theirs, _ := now.Row(int(j))
				at := i*now.K + n
				isFresh[at], oneWay[at] = !slices.Contains(earlier, j), !slices.Contains(theirs, int32(i))
				l.add(int32(i), j, isFresh[at])
			}
		}
	})
	for n := range now.K { // nearest first, since popular rows run out of room
		for i := range now.Rows {
			if at := i*now.K + n; oneWay[at] {
				l.add(now.Index[at], int32(i), isFresh[at])
			}
		}
	}
	return l
}

func (l *links) add(from, to int32, fresh bool) {
	slots := l.to[int(from)*l.slots:][:l.slots]
	switch {
	case int(l.fresh[from]+l.old[from]) == l.slots:
	case fresh:
		slots[l.fresh[from]] = to
		l.fresh[from]++
	default:
		l.old[from]++
		slots[l.slots-int(l.old[from])] = to
	}
}

func (l *links) of(i int32) (fresh, old []int32) {
	slots := l.to[int(i)*l.slots:][:l.slots]
	return slots[:l.fresh[i]], slots[l.slots-int(l.old[i]):]
}

// known drops the empty places at the end of a list.
func known(index []int32) []int32 {
	for len(index) > 0 && index[len(index)-1] < 0 {
		index = index[:len(index)-1]
	}
	return index
}

// rowSet lists distinct rows in the order of their arrival.
type rowSet struct {
	rows []int32
	seen []uint8
}

// newRowSet returns a set of rows below n that takes up to offers additions.
func newRowSet(n, offers int) *rowSet {
	return &rowSet{rows: make([]int32, 0, offers), seen: make([]uint8, n)}
}

// add does not branch on repeats, which no processor could predict.
func (s *rowSet) add(more []int32) {
	rows, seen, n := s.rows[:cap(s.rows)], s.seen, len(s.rows)
	for _, j := range more {
		rows[n] = j
		n += int(1 - seen[j])
		seen[j] = 1
	}
	s.rows = rows[:n]
}

func (s *rowSet) clear() {
	for _, j := range s.rows {
		s.seen[j] = 0
	}
	s.rows = s.rows[:0]
}
