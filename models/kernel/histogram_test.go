package kernel

import (
	"testing"

	"pgregory.net/rapid"

	_ "microtome/internal/seeded"
)

func TestHistogramKernelsAgreeWithPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := drawSource(t)()
		var whole, part, rest Histogram
		var total int64
		for row := range rapid.IntRange(0, 500).Draw(t, "rows") {
			pair := (rng.Int64N(1<<21)-1<<20)<<32 | rng.Int64N(1<<20)
			into := &part
			if row%3 != 0 {
				into, total = &rest, total+pair
			}
			for lane := range 8 {
				bin := rng.IntN(256 >> lane)
				whole[bin][lane] += pair
				into[bin][lane] += pair
			}
		}
		l2, minimum := float32(rng.IntN(2)<<20), 1+rng.Int32N(1<<23)
		var want Splits
		bestSplitsGo(&want.Score, &want.LastLeft, &rest, int32(total>>32), int32(total), minimum, l2)
		for _, set := range supported {
			h, got := whole, Splits{Score: [8]float32{1e30}}
			set.subtractHistogram(&h, &part)
			set.bestSplits(&got.Score, &got.LastLeft, &h, int32(total>>32), int32(total), minimum, l2)
			if h != rest || got != want {
				t.Fatalf("%s: got %v, want %v", set.name, got, want)
			}
		}
	})
}
