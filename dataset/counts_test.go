package dataset_test

import (
	"math"
	"testing"

	"microtome/dataset"
)

func TestHoldsCounts(t *testing.T) {
	for value, want := range map[float64]bool{0: true, 3: true, 1<<23 + 1: true, 3e12: true, 0.5: false, 1e-30: false, 4000.25: false, -1: false, math.Inf(1): false, math.NaN(): false} {
		if m := (dataset.Sparse{Value: []float32{1, float32(value), 2}}); m.HoldsCounts() != want {
			t.Errorf("with %v, HoldsCounts is not %v", value, want)
		}
	}
}
