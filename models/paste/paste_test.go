package paste

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/models/graph"
	"microtome/models/random"
	"microtome/models/simulate"
)

type labelled struct {
	Section
	labels []string
}

// serial returns a section of one simulated block.
func serial(t testing.TB, spots, index int) labelled {
	t.Helper()
	sample, err := simulate.Visium(simulate.Options{Spots: spots, Genes: 300, Seed: 1, Serial: true}, index)
	if err != nil {
		t.Fatal(err)
	}
	return labelled{Section{Positions: sample.Positions, Counts: sample.Matrix}, sample.Columns[0].Text}
}

func turned(degrees, scale float64, mirror bool) Transform {
	return frames{scale: scale}.between(motion{mirror: mirror, turn: cmplx.Rect(1, degrees*math.Pi/180)})
}

// apart is the greatest distance between two images of the points, in their pitch.
func apart(t, u Transform, points []dataset.Point) (farthest float64) {
	a, b := t.Apply(points), u.Apply(points)
	for i := range a {
		farthest = max(farthest, math.Hypot(a[i].X-b[i].X, a[i].Y-b[i].Y))
	}
	return farthest / graph.Pitch(a)
}

func TestEveryMethodAndCostMatchesLayers(t *testing.T) {
	first, second := serial(t, 400, 1), serial(t, 400, 2)
	for _, method := range []Method{PASTE, PASTE2} {
		for _, cost := range []Cost{KL, PCA, GLMPCA} {
			options := usual()
			options.Method, options.Cost, options.Procrustes = method, cost, true
			pair := align(t, first.Section, second.Section, options)
			if accuracy := Accuracy(pair.Plan, first.labels, second.labels); accuracy < 0.6 || !pair.Transform.Mirrored() || pair.Doubt() != "" {
				t.Errorf("%s with %s: accuracy %.2f, transform %v, %+v", method, cost, accuracy, pair.Transform, pair.Quality)
			}
		}
	}
}

func TestMountingDoesNotMatter(t *testing.T) {
	first, second := serial(t, 600, 0), serial(t, 600, 1)
	upright := align(t, first.Section, second.Section, usual())
	for k, mount := range []Transform{turned(33, 1, false), turned(180, 1, true), turned(-101, 0.37, true), turned(12.5, 3, false)} {
		pair := align(t, first.Section, Section{Positions: mount.Apply(second.Positions), Counts: second.Counts}, usual())
		if d := apart(pair.Transform.After(mount), upright.Transform, second.Positions); d > 0.3 || math.Abs(pair.Objective/upright.Objective-1) > 0.005 {
			t.Errorf("mount %d: spots lie up to %.2f pitches off, and the objective is %v against %v", k, d, pair.Objective, upright.Objective)
		}
	}
}

func TestACroppedSectionStaysInPlace(t *testing.T) {
	first, second := serial(t, 1000, 0), serial(t, 1000, 1)
	whole := align(t, first.Section, second.Section, usual())
	for _, method := range []Method{PASTE, PASTE2} {
		for _, top := range []int{0, 300} {
			spots, options := slices.Concat(alone(1000)[top:top+700]...), usual()
			options.Method, options.Cost = method, PCA
			pair := align(t, first.Section, second.Only(spots), options)
			if d := apart(pair.Transform, whole.Transform, second.Positions); d > 2 || math.Abs(pair.Overlap-0.7) > 0.05 {
				t.Errorf("%s from spot %d: %.2f pitches off, with overlap %.2f", method, top, d, pair.Overlap)
			}
			if accuracy := Accuracy(pair.Plan, first.labels, dataset.Pick(second.labels, spots)); accuracy < 0.6 {
				t.Errorf("%s from spot %d: accuracy %.2f", method, top, accuracy)
			}
		}
	}
}

func TestTheScanSeesACrop(t *testing.T) {
	first, second := serial(t, 300, 0), serial(t, 300, 1)
	options := usual()
	options.Method, options.Cost, options.ScanOverlap = PASTE2, PCA, true
	whole := align(t, first.Section, second.Section, options)
	if half := align(t, first.Section, second.Only(slices.Concat(alone(150)...)), options); half.Overlap >= whole.Overlap {
		t.Errorf("half a section overlaps by %v, and a whole one by %v", half.Overlap, whole.Overlap)
	}
}

func TestUnrelatedExpressionIsDoubted(t *testing.T) {
	first, second := serial(t, 600, 0), serial(t, 600, 1)
	second.Counts = second.Counts.SelectRows(random.Stream(1).Rand().Perm(600))
	if pair := align(t, first.Section, second.Section, usual()); pair.Doubt() == "" {
		t.Errorf("shuffled spots pass with %+v", pair.Quality)
	}
}

func TestOddSections(t *testing.T) {
	good := serial(t, 60, 0).Section
	line, pile, blank := slices.Clone(good.Positions), make([]dataset.Point, 60), dataset.SparseOf(dataset.NewDense(60, 300))
	for i := range line {
		line[i] = dataset.Point{X: 140 * float64(i)}
	}
	stray := append(slices.Clone(good.Positions[1:]), dataset.Point{X: 1e9, Y: -1e9})
	for name, c := range map[string]struct {
		first, second Section
		refused       bool
	}{
		"a line":       {good, Section{Positions: line, Counts: good.Counts}, false},
		"a stray spot": {Section{Positions: stray, Counts: good.Counts}, good, false},
		"one is empty": {good, Section{Positions: good.Positions, Counts: blank}, false},
		"both empty":   {Section{Positions: good.Positions, Counts: blank}, Section{Positions: good.Positions, Counts: blank}, true},
		"one place":    {good, Section{Positions: pile, Counts: good.Counts}, true},
		"five spots":   {good.Only([]int{0, 1, 2, 3, 4}), good, true},
	} {
		pair, err := Align(c.first, c.second, usual())
		if _, refused := errors.AsType[*dataset.Problem](err); refused != c.refused || !refused && (err != nil || math.IsNaN(pair.Objective+pair.Transform[0][2])) {
			t.Errorf("%s: %v, %+v", name, err, pair)
		}
	}
}

func TestProcrustesRecoversAnyMotion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := random.Stream(rapid.Uint64().Draw(t, "seed")).Rand()
		want := motion{rapid.Bool().Draw(t, "mirror"), cmplx.Rect(1, 7*rng.Float64()), complex(rng.NormFloat64(), rng.NormFloat64())}
		var b []complex128
		var plan []Match
		for i := range int32(8) {
			b, plan = append(b, complex(rng.NormFloat64(), rng.NormFloat64())), append(plan, Match{i, i, 0.1 + rng.Float64()})
		}
		a := want.applyAll(b)
		// A wild match of next to no mass must count for next to nothing.
		plan = append(plan, Match{0, 1, 1e-12})
		if got := procrustes(plan, a, b); got.residual(plan[:8], a, b) > 1e-9 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
