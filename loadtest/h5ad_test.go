package loadtest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"microtome/dataset"
	"microtome/formats/h5ad"
)

// BenchmarkH5AD writes 100,000 simulated cells beside anndata, and reads what anndata wrote.
func BenchmarkH5AD(b *testing.B) {
	const cells, genes = 100_000, 1000
	s, random := &dataset.Sample{Matrix: dataset.NewSparse(genes)}, rand.New(rand.NewPCG(1, 2))
	for gene := range genes {
		s.Genes = append(s.Genes, fmt.Sprint("Gene", gene))
	}
	for cell := range cells {
		for gene := random.IntN(17); gene < genes; gene += 1 + random.IntN(17) {
			s.Matrix.Append(int32(gene), float32(1+int(2*random.ExpFloat64())))
		}
		s.Matrix.EndRow()
		s.Barcodes = append(s.Barcodes, fmt.Sprint(cell/4000, "_", cell%4000))
		s.Positions = append(s.Positions, dataset.Point{X: random.Float64(), Y: random.Float64()})
	}
	folder := b.TempDir()
	ours := filepath.Join(folder, "ours.h5ad")
	write := func() error {
		file, err := os.Create(ours)
		if err != nil {
			return err
		}
		return errors.Join(h5ad.Write(file, h5ad.FromSample("s", s)), file.Close())
	}
	seconds := map[string]float64{"write": fastestOfThree(b, write)}
	peer := runPeer(b, "h5ad.py", ours)
	for _, layout := range []string{"gzip", "lzf", "dense"} {
		file := openInput(b, folder, layout+".h5ad")
		seconds[layout] = fastestOfThree(b, func() error {
			_, err := h5ad.Read(file, "")
			return err
		})
	}
	for step, taken := range seconds {
		b.ReportMetric(1000*taken, step+"-ms")
		b.ReportMetric(peer[step]/taken, step+"-x-anndata")
	}
	b.ReportMetric(float64(openInput(b, ours).Size)/float64(openInput(b, folder, "gzip.h5ad").Size), "size-vs-anndata")
}

func fastestOfThree(b *testing.B, step func() error) float64 {
	best := math.Inf(1)
	for range 3 {
		start := time.Now()
		if err := step(); err != nil {
			b.Fatal(err)
		}
		best = min(best, time.Since(start).Seconds())
	}
	return best
}
