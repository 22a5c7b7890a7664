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
const patience = 2 * time.Millisecond

// helpers are the goroutines that work on loops beside their callers.
type helpers struct {
	mutex sync.Mutex
	// running is keyed by thread number, from 1.
	running map[int]bool
	open    []*loop
	// offers lets an idle helper watch for work without the mutex.
	offers atomic.Int64
}

var crew = helpers{running: map[int]bool{}}

func (h *helpers) offer(l *loop) {
	h.mutex.Lock()
	h.open = append(slices.DeleteFunc(h.open, (*loop).allClaimed), l)
	for thread := 1; thread < len(l.shares); thread++ {
		if !h.running[thread] {
			h.running[thread] = true
			go h.help(thread)
		}
	}
	h.mutex.Unlock()
	h.offers.Add(1)
}

func (h *helpers) help(thread int) {
	for retire := false; ; {
		seen := h.offers.Load()
		l, leave := h.take(thread, retire)
		switch {
		case leave:
			return
		case l != nil:
			l.work(thread)
			retire = false
		default:
			retire = !poll(func() bool { return h.offers.Load() != seen })
		}
	}
}

// take returns the oldest loop with ranges left. Failing that, a helper that
// is ready to retire leaves, as does one that GOMAXPROCS no longer allows.
func (h *helpers) take(thread int, retire bool) (l *loop, leave bool) {
	threads := runtime.GOMAXPROCS(0)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.open = slices.DeleteFunc(h.open, (*loop).allClaimed)
	if thread >= threads || retire && len(h.open) == 0 {
		delete(h.running, thread)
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
		for range 50_000 {
			if ready() {
				return true
			}
		}
	}
	return false
}
