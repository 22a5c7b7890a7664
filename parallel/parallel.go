// Package parallel spreads loops over the processors that GOMAXPROCS allows.
package parallel

import (
	"runtime"
	"sync/atomic"
)

// For calls body on [0, grain), [grain, 2·grain), … up to n, in no fixed order.
// The ranges do not depend on the number of threads, so a sum kept per range
// (lo/grain) and added up afterwards is reproducible. Calls may nest. A body
// must not wait for another range, which the same goroutine may be due to run.
func For(n, grain int, body func(lo, hi int)) {
	ranges := (n + grain - 1) / grain
	threads := min(runtime.GOMAXPROCS(0), ranges)
	if threads <= 1 {
		for lo := 0; lo < n; lo += grain {
			body(lo, min(lo+grain, n))
		}
		return
	}
	l := &loop{n: n, grain: grain, body: body, shares: make([]share, threads), finished: make(chan struct{})}
	for i := range l.shares {
		l.shares[i].next.Store(int64(i * ranges / threads))
		l.shares[i].end = int64((i + 1) * ranges / threads)
	}
	l.pending.Store(int64(ranges))
	crew.offer(l)
	l.work(0)
	if !poll(func() bool { return l.pending.Load() == 0 }) {
		<-l.finished
	}
}

type loop struct {
	n, grain int
	body     func(lo, hi int)
	shares   []share
	pending  atomic.Int64
	finished chan struct{}
}

// share is the ranges that one thread starts on. In loop after loop it gets
// the same part of the rows, which are then in its own cache.
type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // keeps each counter on a cache line of its own
}

// work runs the share of the given thread, and then what is left of the others.
func (l *loop) work(thread int) {
	var done int64
	for i := range l.shares {
		s := &l.shares[(thread+i)%len(l.shares)]
		for claimed := s.next.Add(1); claimed <= s.end; claimed = s.next.Add(1) {
			lo := int(claimed-1) * l.grain
			l.body(lo, min(lo+l.grain, l.n))
			done++
		}
	}
	if done > 0 && l.pending.Add(-done) == 0 {
		close(l.finished)
	}
}

func (l *loop) allClaimed() bool {
	for i := range l.shares {
		if s := &l.shares[i]; s.next.Load() < s.end {
			return false
		}
	}
	return true
}
