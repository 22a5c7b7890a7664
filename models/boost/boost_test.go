package boost

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
)

const trainingRows = 800

type fixture struct {
	X, Y                           dataset.Dense
	Labels, CoarseLabels           []int
	CoarseValues, CoarseConfidence []float32
	DefaultError, DefaultAccuracy  float64
}

func regress(t rapid.TB, x, y, queries dataset.Dense, o Options) []float32 {
	t.Helper()
	model, err := FitRegressors(x, y, o)
	if err != nil {
		t.Fatal(err)
	}
	predicted, err := model.Predict(queries)
	if err != nil {
		t.Fatal(err)
	}
	return predicted.Data
}

func classify(t *testing.T, x dataset.Dense, labels []int, queries dataset.Dense, o Options) ([]int, []float32) {
	t.Helper()
	model, err := FitClassifier(x, labels, o)
	if err != nil {
		t.Fatal(err)
	}
	predicted, confidence, err := model.Predict(queries)
	if err != nil {
		t.Fatal(err)
	}
	return predicted, confidence
}

func (f fixture) heldOut(t *testing.T, o Options) (values []float32, labels []int, confidence []float32) {
	t.Helper()
	x, queries := f.X.RowRange(0, trainingRows), f.X.RowRange(trainingRows, f.X.Rows)
	labels, confidence = classify(t, x, f.Labels[:trainingRows], queries, o)
	return regress(t, x, f.Y.RowRange(0, trainingRows), queries, o), labels, confidence
}

func TestSameTreesAsXGBoostOnTheSameBins(t *testing.T) {
	f := testenv.Fixture[fixture](t, "xgboost.json")
	for i, v := range f.X.Data {
		f.X.Data[i] = float32(math.Floor(4 * float64(v)))
	}
	values, labels, confidence := f.heldOut(t, Options{Trees: 10, Depth: 4, Rate: 0.2, L2: 2, MinLeafWeight: 15, Base: new(0.25)})
	want := []any{f.CoarseValues, f.CoarseLabels, f.CoarseConfidence}
	if diff := cmp.Diff(want, []any{values, labels, confidence}, cmpopts.EquateApprox(0, 2e-5)); diff != "" {
		t.Errorf("-XGBoost +ours:\n%s", diff)
	}
}

func TestDefaultsAreLevelWithXGBoost(t *testing.T) {
	f := testenv.Fixture[fixture](t, "xgboost.json")
	values, labels, _ := f.heldOut(t, Defaults())
	var squaredError, accuracy float64
	for i, want := range f.Y.RowRange(trainingRows, f.Y.Rows).Data {
		squaredError += math.Pow(float64(values[i]-want), 2) / float64(len(values))
	}
	for i, want := range f.Labels[trainingRows:] {
		accuracy += float64(oneIf(labels[i] == want)) / float64(len(labels))
	}
	t.Logf("error %.4f, XGBoost %.4f; accuracy %.3f, XGBoost %.3f", squaredError, f.DefaultError, accuracy, f.DefaultAccuracy)
	if squaredError > 1.1*f.DefaultError || accuracy < f.DefaultAccuracy-0.03 {
		t.Fail()
	}
}

func TestUnpenalisedTreeLearnsAnyTableAtAnyScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := rapid.SliceOfN(rapid.IntRange(-9, 9), 1, 10).Draw(t, "table")
		scale := math.Pow(10, float64(rapid.IntRange(-20, 20).Draw(t, "scale")))
		x, y := dataset.NewDense(len(table), rapid.IntRange(1, 20).Draw(t, "features")), dataset.NewDense(len(table), 1)
		feature := rapid.IntRange(0, x.Cols-1).Draw(t, "feature")
		for i, v := range table {
			x.Row(i)[feature], y.Data[i] = float32(i), float32(float64(v)*scale)
		}
		got := regress(t, x, y, x, Options{Trees: 1, Depth: 9, Rate: 1})
		if !cmp.Equal(y.Data, got, cmpopts.EquateApprox(0, 1e-4*scale)) {
			t.Fatalf("got %v, want %v", got, y.Data)
		}
	})
}

func TestClassifierKeepsLabelsAndSkipsUnlabelledRows(t *testing.T) {
	x, labels := dataset.NewDense(90, 1), make([]int, 90)
	for i := range labels {
		x.Data[i], labels[i] = float32(i), []int{7, 3, -1}[i/30]
	}
	if got, _ := classify(t, x, labels, x.SelectRows([]int{0, 40, 80}), Defaults()); !slices.Equal(got, []int{7, 3, 3}) {
		t.Errorf("got %v", got)
	}
	if got, sure := classify(t, x.RowRange(0, 30), labels[:30], x.RowRange(89, 90), Defaults()); got[0] != 7 || sure[0] != 1 {
		t.Errorf("with one class, got %v with confidence %v", got, sure)
	}
}

func TestSameOnAnyThreads(t *testing.T) {
	rng := random.Stream(1).Rand()
	x, labels := dataset.NewDense(sampledRows+100, 12), make([]int, sampledRows+100)
	for i := range x.Data {
		x.Data[i], labels[i/12] = rng.Float32(), rng.IntN(3)
	}
	o := Defaults()
	o.Trees = 3
	testenv.SameOnAnyThreads(t, func() []float32 {
		_, confidence := classify(t, x, labels, x, o)
		return append(confidence, regress(t, x, x.ColRange(7, 10), x, o)...)
	})
}

func TestRefusesBadInput(t *testing.T) {
	good, bad := dataset.DenseOf(2, 1, []float32{1, 2}), dataset.DenseOf(2, 1, []float32{1, float32(math.NaN())})
	failure := func(_ any, err error) error { return err }
	model, err := FitRegressors(good, good, Defaults())
	if err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"NaN feature":    failure(FitRegressors(bad, good, Defaults())),
		"NaN target":     failure(FitRegressors(good, bad, Defaults())),
		"NaN query":      failure(model.Predict(bad)),
		"wider query":    failure(model.Predict(dataset.NewDense(1, 2))),
		"too few labels": failure(FitClassifier(good, []int{0}, Defaults())),
		"no label":       failure(FitClassifier(good, []int{-1, -1}, Defaults())),
		"no trees":       failure(FitRegressors(good, good, Options{Depth: 6, Rate: 0.3})),
		"too deep":       failure(FitRegressors(good, good, Options{Trees: 1, Depth: 40, Rate: 0.3})),
		"no rate":        failure(FitRegressors(good, good, Options{Trees: 1, Depth: 6})),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
