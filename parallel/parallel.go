// Package parallel spreads loops over the processors that GOMAXPROCS allows.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body on [0, grain), [grain, 2·grain), … up to n, in no fixed order.
// The ranges do not depend on the number of threads, so a sum kept per range
// (lo/grain) and added up afterwards is reproducible. Calls may nest.
func For(n, grain int, body func(lo, hi int)) {
	var next atomic.Int64
	work := func() {
		for lo := int(next.Add(int64(grain))) - grain; lo < n; lo = int(next.Add(int64(grain))) - grain {
			body(lo, min(lo+grain, n))
		}
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (n+grain-1)/grain) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
}
