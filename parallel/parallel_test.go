package parallel_test

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "microtome/internal/seeded"
	"microtome/parallel"
)

func TestNestedLoopsCoverEachIndexOnceInFixedRanges(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		runtime.GOMAXPROCS(rapid.IntRange(1, 5).Draw(t, "threads"))
		outer, n, grain := rapid.IntRange(0, 6).Draw(t, "outer"), rapid.IntRange(0, 200).Draw(t, "n"), rapid.IntRange(1, 50).Draw(t, "grain")
		visits := make([]int, outer*n)
		var strayRanges atomic.Int64
		parallel.For(outer, 1, func(o, _ int) {
			parallel.For(n, grain, func(lo, hi int) {
				if lo%grain != 0 || hi != min(lo+grain, n) {
					strayRanges.Add(1)
				}
				for i := lo; i < hi; i++ {
					visits[o*n+i]++
				}
			})
		})
		for i, count := range visits {
			if count != 1 || strayRanges.Load() > 0 {
				t.Fatalf("index %d visited %d times; %d stray ranges", i, count, strayRanges.Load())
			}
		}
	})
}

func TestEveryAllowedThreadTakesPart(t *testing.T) {
	const threads = 4
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	for range 20 {
		var arrived atomic.Int64
		deadline := time.Now().Add(time.Minute)
		parallel.For(threads, 1, func(_, _ int) {
			for arrived.Add(1); arrived.Load() < threads; runtime.Gosched() {
				if time.Now().After(deadline) {
					t.Error("the ranges never ran all at once")
					return
				}
			}
		})
	}
}
