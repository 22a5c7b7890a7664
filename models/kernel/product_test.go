package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"microtome/dataset"
	"microtome/parallel"
)

func toGonum(m dataset.Dense) *mat.Dense {
	converted := mat.NewDense(m.Rows, m.Cols, nil)
	converted.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, converted)
	return converted
}

// checkProduct compares compute with gonum's float64 a·b, plus c's first contents if accumulates.
func checkProduct(t rapid.TB, rng *rand.Rand, a, b mat.Matrix, accumulates bool, compute func(c dataset.Dense)) {
	t.Helper()
	var product mat.Dense
	product.Mul(a, b)
	rows, cols := product.Dims()
	initial := randomMatrix(rng, rows, cols)
	if accumulates {
		product.Add(&product, toGonum(initial))
	}
	want := slices.Repeat([]float64{math.NaN()}, len(initial.Data))
	for i := range rows {
		copy(want[i*initial.Stride:], product.RawRowView(i))
	}
	depth, _ := b.Dims()
	agree(t, want, 1e-6*float64(depth+1), func() []float32 {
		c := initial
		c.Data = slices.Clone(c.Data)
		compute(c)
		return c.Data
	})
}

func checkAllProducts(t rapid.TB, rng *rand.Rand, m, k, n int) {
	a, at, b, bt := randomMatrix(rng, m, k), randomMatrix(rng, k, m), randomMatrix(rng, k, n), randomMatrix(rng, n, k)
	checkProduct(t, rng, toGonum(a), toGonum(b), false, func(c dataset.Dense) { Mul(c, a, b) })
	checkProduct(t, rng, toGonum(at).T(), toGonum(b), false, func(c dataset.Dense) { MulTA(c, at, b) })
	checkProduct(t, rng, toGonum(a), toGonum(bt).T(), false, func(c dataset.Dense) { MulTB(c, a, bt) })
	checkProduct(t, rng, toGonum(b).T(), toGonum(b), false, func(c dataset.Dense) { Gram(c, b) })

	for _, left := range []dataset.Dense{a, at} {
		for i := range left.Rows {
			Rectifier{Dropout: 0.1}.Apply(left.Row(i), left.Row(i), i*left.Cols)
		}
	}
	for _, p := range []*Panels{{}, {HalfZero: true}} {
		checkProduct(t, rng, toGonum(a), toGonum(b), true, func(c dataset.Dense) { p.Pack(b); p.Mul(c, a, c) })
		checkProduct(t, rng, toGonum(at).T(), toGonum(bt).T(), false, func(c dataset.Dense) { p.PackT(bt); p.MulTA(c, at, dataset.Dense{}) })
		checkProduct(t, rng, toGonum(b).T(), toGonum(b), false, func(c dataset.Dense) { p.Pack(b); p.MulTAUpper(c, b, dataset.Dense{}); Mirror(c) })
	}
}

func TestProductsOfSmallShapes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, k, n := rapid.IntRange(1, 20).Draw(t, "m"), rapid.IntRange(1, 70).Draw(t, "k"), rapid.IntRange(1, 140).Draw(t, "n")
		checkAllProducts(t, drawSource(t)(), m, k, n)
	})
}

func TestProductsAcrossBlocks(t *testing.T) {
	for _, shape := range [][3]int{{101, 330, 400}, {400, 64, 104}, {7, 3, 1030}, {13, 4000, 19}, {200, 700, 1}} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			checkAllProducts(t, rand.New(rand.NewPCG(1, 0)), shape[0], shape[1], shape[2])
		})
	}
}

func TestProductOverNothingIsZero(t *testing.T) {
	c := dataset.DenseOf(1, 2, []float32{5, 6})
	Mul(c, dataset.NewDense(1, 0), dataset.NewDense(0, 2))
	if !slices.Equal(c.Data, []float32{0, 0}) {
		t.Errorf("got %v", c.Data)
	}
}

func TestRepeatAddsABias(t *testing.T) {
	agree(t, []float64{13, 24, 16, 28}, 0, func() []float32 {
		var p Panels
		p.Pack(dataset.DenseOf(1, 2, []float32{3, 4}))
		c := dataset.NewDense(2, 2)
		p.Mul(c, dataset.DenseOf(2, 1, []float32{1, 2}), Repeat([]float32{10, 20}, 2))
		return c.Data
	})
}

func TestSparseProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := drawSource(t)()
		m, k, n := rapid.IntRange(1, 60).Draw(t, "m"), rapid.IntRange(1, 12).Draw(t, "k"), 1+rng.IntN(420)
		a, b := randomMatrix(rng, m, k).Clone(), randomMatrix(rng, k, n)
		for i := range a.Data {
			a.Data[i] *= float32(rng.IntN(3) / 2)
		}
		s := dataset.SparseOf(a)
		checkProduct(t, rng, toGonum(a), toGonum(b), false, func(c dataset.Dense) { SparseMul(c, s, b) })
		checkProduct(t, rng, toGonum(a), toGonum(b), true, func(c dataset.Dense) { SparseMulRows(c, s, 0, b, c) })
	})
}

func BenchmarkMul(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, shape := range [][3]int{{4096, 300, 128}, {4096, 32, 4096}, {3639, 300, 200}, {3639, 200, 50}, {3639, 50, 200}, {2000, 2000, 2000}} {
		m, k, n := shape[0], shape[1], shape[2]
		x, w, y := randomMatrix(rng, m, k).Clone(), randomMatrix(rng, k, n).Clone(), randomMatrix(rng, m, n).Clone()
		run := func(name string, product func()) {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", name, m, k, n), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(2*float64(m*k*n*b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
			})
		}
		run("Mul", func() { Mul(y, x, w) })
		gradient := w.Clone()
		run("MulTA", func() { MulTA(gradient, x, y) })
		Rectifier{Dropout: 0.1}.Apply(x.Data, x.Data, 0)
		skipping := Panels{HalfZero: true}
		run("Rectified", func() {
			skipping.Pack(w)
			parallel.For(m, 4*BlockRows, func(lo, hi int) { skipping.Mul(y.RowRange(lo, hi), x.RowRange(lo, hi), dataset.Dense{}) })
		})
	}
}
