// Package parallel spreads loops over the processors that GOMAXPROCS allows.
package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread polls before it sleeps. A training step is a
// hundred short loops in a row, and waking a thread takes as long as some do.
const patience = 200 * time.Microsecond

// For calls body on [0, grain), [grain, 2·grain), … up to n, in no fixed order.
// The ranges do not depend on the number of threads, so a sum kept per range
// (lo/grain) and added up afterwards is reproducible. Calls may nest. A body
// must not wait for another range, which the same goroutine may be due to run.
func For(n, grain int, body func(lo, hi int)) {
	l := &loop{n: n, grain: grain, body: body}
	threads := min(runtime.GOMAXPROCS(0), (n+grain-1)/grain)
	if threads <= 1 {
		l.work()
		return
	}
	l.finished = make(chan struct{})
	crew.offer(l, threads-1)
	l.work()
	if !poll(func() bool { return l.done.Load() == int64(n) }) {
		<-l.finished
	}
}

type loop struct {
	n, grain int
	body     func(lo, hi int)
	// claimed and done count indices.
	claimed, done atomic.Int64
	finished      chan struct{}
}

func (l *loop) work() {
	for {
		lo := int(l.claimed.Add(int64(l.grain))) - l.grain
		if lo >= l.n {
			return
		}
		hi := min(lo+l.grain, l.n)
		l.body(lo, hi)
		if l.done.Add(int64(hi-lo)) == int64(l.n) && l.finished != nil {
			close(l.finished)
		}
	}
}

func (l *loop) allClaimed() bool { return l.claimed.Load() >= int64(l.n) }

// helpers are the goroutines that work on loops beside their callers.
type helpers struct {
	mutex sync.Mutex
	count int
	open  []*loop
	// offers lets an idle helper watch for work without the mutex.
	offers atomic.Int64
}

var crew helpers

func (h *helpers) offer(l *loop, wanted int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.open = append(slices.DeleteFunc(h.open, (*loop).allClaimed), l)
	h.offers.Add(1)
	for ; h.count < wanted; h.count++ {
		go h.help()
	}
}

func (h *helpers) help() {
	for retire := false; ; {
		seen := h.offers.Load()
		l, leave := h.take(retire)
		switch {
		case leave:
			return
		case l != nil:
			l.work()
			retire = false
		default:
			retire = !poll(func() bool { return h.offers.Load() != seen })
		}
	}
}

// take returns the oldest loop with ranges left. Failing that, a helper that
// is ready to retire leaves, as does one that GOMAXPROCS no longer allows.
func (h *helpers) take(retire bool) (l *loop, leave bool) {
	threads := runtime.GOMAXPROCS(0)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.open = slices.DeleteFunc(h.open, (*loop).allClaimed)
	if h.count >= threads || retire && len(h.open) == 0 {
		h.count--
		return nil, true
	}
	if len(h.open) == 0 {
		return nil, false
	}
	return h.open[0], false
}

// poll reports whether ready came true within patience.
func poll(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 2000 {
			if ready() {
				return true
			}
		}
	}
	return false
}
