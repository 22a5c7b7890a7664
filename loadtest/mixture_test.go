package loadtest

import (
	"path/filepath"
	"strconv"
	"testing"

	"microtome/formats"
	"microtome/formats/sheet"
	"microtome/internal/testenv"
	"microtome/models/cluster"
	"microtome/models/graph"
	"microtome/models/reduce"
)

// BenchmarkMixture finds seven domains in 64 neighbour-averaged components of a
// Visium section, beside scikit-learn with as many starts and mclust with one.
func BenchmarkMixture(b *testing.B) {
	const columns, domains = 64, 7
	source, err := formats.Locate(sheet.Row{Path: testenv.Data(b, "dlpfc", "151673")}, formats.Options{})
	if err != nil {
		b.Fatal(err)
	}
	sample, err := source.Read(formats.Options{})
	if err != nil {
		b.Fatal(err)
	}
	pca, err := reduce.PCA(reduce.LogNormalize(sample.Matrix), reduce.Options{Components: columns})
	if err != nil {
		b.Fatal(err)
	}
	x, dir := graph.Average(graph.Nearest(sample.Positions, 6), pca.Scores), b.TempDir()
	writeArray(b, dir, "x.f32", x.Data)
	starts := cluster.DefaultStarts.Hierarchical + cluster.DefaultStarts.KMeans
	peer := runPeer(b, "mixture.py", filepath.Join(dir, "x.f32"), strconv.Itoa(columns), strconv.Itoa(domains), strconv.Itoa(starts))

	var fit *cluster.Fit
	for b.Loop() {
		if fit, err = cluster.Mixture(x, cluster.Options{Components: domains, Seed: 1}); err != nil {
			b.Fatal(err)
		}
	}
	seconds := b.Elapsed().Seconds() / float64(b.N)
	b.ReportMetric(fit.LogLikelihood/float64(x.Rows), "likelihood")
	for _, name := range []string{"sklearn", "mclust"} {
		b.ReportMetric(peer[name], name+"-s")
		b.ReportMetric(peer[name]/seconds, "x-"+name)
		b.ReportMetric(peer[name+"-likelihood"], name+"-likelihood")
	}
}
