package dataset

import (
	"math"
	"slices"
	"sync/atomic"

	"microtome/parallel"
)

// HoldsCounts reports whether every value is a whole number from zero.
func (s *Sparse) HoldsCounts() bool {
	// Adding 2^23 rounds a smaller float32 to a whole number. Negative and
	// non-finite values have bits above those of any such number.
	const rounder = 1 << 23
	var other atomic.Bool
	parallel.For(len(s.Value), 1<<16, func(lo, hi int) {
		var changed, highest uint32
		for _, value := range s.Value[lo:hi] {
			bits := math.Float32bits(value)
			changed, highest = changed|(bits^math.Float32bits(float32(value+rounder)-rounder)), max(highest, bits)
		}
		if (changed != 0 || highest >= math.Float32bits(rounder)) && slices.ContainsFunc(s.Value[lo:hi], isNoCount) {
			other.Store(true)
		}
	})
	return !other.Load()
}

func isNoCount(value float32) bool {
	return value < 0 || float64(value)-math.Trunc(float64(value)) != 0
}
