package loadtest

import (
	"fmt"
	"strconv"
	"testing"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/community"
	"microtome/models/neighbors"
	"microtome/models/umap"
)

// BenchmarkEmbedding runs neighbours, Leiden and UMAP on the principal components
// of Xenium cells, beside scanpy after its warm-up.
func BenchmarkEmbedding(b *testing.B) {
	for _, cells := range []int{4000, 36000} {
		b.Run(strconv.Itoa(cells), func(b *testing.B) {
			dir := b.TempDir()
			shape := runPeer(b, "embedding.py", "prepare", testenv.Data(b, "formats", "xenium_mousebrain"), strconv.Itoa(cells), dir)
			pcs := dataset.DenseOf(cells, int(shape["columns"]), readArray[float32](b, dir, "pcs.f32"))
			ours := map[string]float64{}
			labels := make([]float32, cells)
			var layout dataset.Dense
			for b.Loop() {
				lap := stopwatch(ours)
				lists, err := neighbors.Find(pcs, neighbors.DefaultK, 1)
				if err != nil {
					b.Fatal(err)
				}
				graph := lists.Connectivities()
				lap("neighbors")
				for i, label := range community.Leiden.AtResolution(graph, 1, 1).Labels {
					labels[i] = float32(label)
				}
				lap("leiden")
				if layout, err = umap.Layout(pcs, graph, 2, 1); err != nil {
					b.Fatal(err)
				}
				lap("umap")
			}
			reportStages(b, ours, runPeer(b, "embedding.py", "run", dir))
			writeArray(b, dir, "ours.umap.f32", layout.Data)
			writeArray(b, dir, "ours.labels.f32", labels)
			for _, side := range []string{"ours", "scanpy"} {
				for measure, value := range runPeer(b, "embedding.py", "score", dir, side) {
					b.ReportMetric(value, fmt.Sprintf("%s-%s", measure, side))
				}
			}
		})
	}
}
