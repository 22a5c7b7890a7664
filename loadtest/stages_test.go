package loadtest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// stopwatch returns a function that adds the time since its last call to a stage.
func stopwatch(seconds map[string]float64) (lap func(stage string)) {
	last := time.Now()
	return func(stage string) {
		seconds[stage] += time.Since(last).Seconds()
		last = time.Now()
	}
}

// reportStages reports the seconds of each of our stages, which are summed over
// the benchmark's iterations, the peer's for one run, and the ratio of the totals.
func reportStages(b *testing.B, ours, peer map[string]float64) {
	b.Helper()
	var ourTotal, peerTotal float64
	for stage, seconds := range ours {
		b.ReportMetric(seconds/float64(b.N), stage+"-s")
		b.ReportMetric(peer[stage], stage+"-peer-s")
		ourTotal, peerTotal = ourTotal+seconds/float64(b.N), peerTotal+peer[stage]
	}
	b.ReportMetric(peerTotal/ourTotal, "x-faster")
}

// readArray reads what NumPy's tofile wrote.
func readArray[T float32 | int32](b *testing.B, dir, name string) []T {
	b.Helper()
	raw, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		b.Fatal(err)
	}
	values := make([]T, len(raw)/4)
	if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
		b.Fatal(err)
	}
	return values
}

// writeArray writes values for NumPy's fromfile.
func writeArray(b *testing.B, dir, name string, values []float32) {
	b.Helper()
	raw, err := binary.Append(nil, binary.LittleEndian, values)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name), raw, 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func readInts(b *testing.B, dir, name string) []int {
	b.Helper()
	var ints []int
	for _, value := range readArray[int32](b, dir, name) {
		ints = append(ints, int(value))
	}
	return ints
}
