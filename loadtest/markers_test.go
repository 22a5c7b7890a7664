package loadtest

import (
	"math"
	"testing"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/markers"
)

// BenchmarkMarkers ranks all genes of a Visium section in each cortical layer, beside scanpy.
func BenchmarkMarkers(b *testing.B) {
	dir := b.TempDir()
	peer := runPeer(b, "markers.py", testenv.Data(b, "dlpfc", "151673"), dir)
	labels := readInts(b, dir, "labels.i32")
	logged := &dataset.Sparse{
		Rows: len(labels), Cols: int(peer["genes"]), Start: readInts(b, dir, "start.i32"),
		Index: readArray[int32](b, dir, "index.i32"), Value: readArray[float32](b, dir, "value.f32"),
	}
	ours := map[string]float64{}
	var ranked [][]markers.Marker
	for b.Loop() {
		lap := stopwatch(ours)
		var err error
		if ranked, err = markers.Rank(logged, labels); err != nil {
			b.Fatal(err)
		}
		lap("rank")
	}
	if got := ranked[0][0].Score; math.Abs(got-peer["top_score"]) > 1e-3 {
		b.Errorf("the first layer's top score is %g, and scanpy's %g", got, peer["top_score"])
	}
	reportStages(b, ours, peer)
}
