package reduce

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
)

func TestMatchesScanpy(t *testing.T) {
	want := testenv.Fixture[struct {
		Counts, PCA, ScaledPCA, Correspondence []float32
		Variable                               []int
	}](t, "counts.json")
	counts := dataset.SparseOf(dataset.DenseOf(40, 120, want.Counts))
	logged := LogNormalize(counts)
	if got := VariableGenes(logged, 30); !slices.Equal(got, want.Variable) {
		t.Errorf("variable genes = %v, want %v", got, want.Variable)
	}
	plain, scaled := Options{Components: 3}, Options{Components: 3, Scale: true}
	for name, pair := range map[string][2][]float32{
		"sparse":         {testenv.Must(PCA(logged, plain)).Scores.Data, want.PCA},
		"dense":          {testenv.Must(DensePCA(logged.ToDense(), plain)).Scores.Data, want.PCA},
		"sparse, scaled": {testenv.Must(PCA(logged, scaled)).Scores.Data, want.ScaledPCA},
		"dense, scaled":  {testenv.Must(DensePCA(logged.ToDense(), scaled)).Scores.Data, want.ScaledPCA},
		"correspondence": {testenv.Must(Correspondence(counts, 3)).Data, want.Correspondence},
	} {
		if diff := cmp.Diff(pair[1], pair[0], cmpopts.EquateApprox(0, 1e-3)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func exactVariances(x dataset.Dense) []float64 {
	var exact stat.PC
	exact.PrincipalComponents(mat.NewDense(x.Rows, x.Cols, convert[float64](x.Data)), nil)
	return exact.VarsTo(nil)
}

func TestEveryRouteFindsTheLeadingVariances(t *testing.T) {
	for _, c := range []struct {
		rows, cols int
		density    float64
	}{{600, 200, 0.02}, {200, 600, 0.02}, {600, 100, 0.9}, {100, 600, 0.9}} {
		// Columns of very unequal size, as in counts without a logarithm.
		x, rng := dataset.NewDense(c.rows, c.cols), random.Stream(1).Rand()
		for k := range x.Data {
			if rng.Float64() < c.density {
				x.Data[k] = float32(rng.ExpFloat64() * 1000 / math.Pow(float64(1+k%c.cols), 1.5))
			}
		}
		want := exactVariances(x)[:20]
		testenv.SameOnAnyThreads(t, func() []Result {
			options := Options{Components: len(want)}
			results := []Result{testenv.Must(PCA(dataset.SparseOf(x), options)), testenv.Must(DensePCA(x, options))}
			for _, got := range results {
				if diff := cmp.Diff(want, got.Variance, cmpopts.EquateApprox(1e-3, 0)); diff != "" {
					t.Errorf("%+v: %s", c, diff)
				}
			}
			return results
		})
	}
}

func TestRankDeficientInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(2, 50).Draw(t, "rows"), rapid.IntRange(1, 50).Draw(t, "cols")
		kinds := rapid.IntRange(1, 6).Draw(t, "kinds of row")
		values := rapid.SliceOfN(rapid.SampledFrom([]float32{0, 0, 1, 30}), kinds*cols, kinds*cols).Draw(t, "values")
		x := dataset.NewDense(rows, cols)
		for i := 1; i < rows; i++ {
			copy(x.Row(i), values[i%kinds*cols:])
		}
		x.Data[0] = 5
		options := Options{Components: rapid.IntRange(1, 60).Draw(t, "components")}
		want := exactVariances(x)[:min(options.Components, rows-1, cols)]
		for _, got := range []Result{testenv.Must(PCA(dataset.SparseOf(x), options)), testenv.Must(DensePCA(x, options))} {
			if diff := cmp.Diff(want, got.Variance, cmpopts.EquateApprox(1e-3, 1e-7*want[0])); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestUnfitInputIsAProblem(t *testing.T) {
	for name, values := range map[string][]float32{
		"no rows": {}, "one row": {1, 2}, "zeros": {0, 0, 0, 0}, "NaN": {1, 2, 3, float32(math.NaN())},
	} {
		s := dataset.SparseOf(dataset.DenseOf(len(values)/2, 2, values))
		_, pca := PCA(s, Options{Components: 2})
		_, ca := Correspondence(s, 2)
		if problem := new(dataset.Problem); !errors.As(pca, &problem) || !errors.As(ca, &problem) {
			t.Errorf("%s: errors %v and %v", name, pca, ca)
		}
	}
}

func TestScalingSparesEmptyRows(t *testing.T) {
	x := dataset.DenseOf(3, 2, []float32{3, 4, 0, 0, 0, 21})
	got := slices.Concat(UnitRows(x).Data, ScaleDepth(dataset.SparseOf(x), 0).ToDense().Data)
	if diff := cmp.Diff([]float32{0.6, 0.8, 0, 0, 0, 1, 6, 8, 0, 0, 0, 14}, got, cmpopts.EquateApprox(1e-6, 0)); diff != "" {
		t.Error(diff)
	}
}
