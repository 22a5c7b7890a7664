package paste

import (
	"math"
	"slices"
	"testing"

	"microtome/dataset"
	"microtome/internal/testenv"
)

type oracle struct {
	Positions      [2][][2]float64
	Counts         [2][][]float32
	Divergences    []float64
	Whole, Partial float64
}

func (o oracle) section(side int) (s Section) {
	for _, p := range o.Positions[side] {
		s.Positions = append(s.Positions, dataset.Point{X: p[0], Y: p[1]})
	}
	counts := o.Counts[side]
	s.Counts = dataset.SparseOf(dataset.DenseOf(len(counts), len(counts[0]), slices.Concat(counts...)))
	return s
}

func usual() Options { return Options{Alpha: 0.1, Megabytes: 256} }

func align(t testing.TB, first, second Section, options Options) *Pair {
	t.Helper()
	pair, err := Align(first, second, options)
	if err != nil {
		t.Fatal(err)
	}
	return pair
}

func alone(n int) (groups [][]int) {
	for i := range n {
		groups = append(groups, []int{i})
	}
	return groups
}

// checkMarginals fails unless the plan has the given mass, and no spot more than its share.
func checkMarginals(t *testing.T, plan []Match, n, m int, mass float64) {
	t.Helper()
	rows, cols, total := make([]float64, n), make([]float64, m), 0.0
	for _, match := range plan {
		rows[match.First] += match.Mass * float64(n)
		cols[match.Second] += match.Mass * float64(m)
		total += match.Mass
	}
	if most := max(slices.Max(rows), slices.Max(cols)); most > 1+1e-9 || math.Abs(total-mass) > 1e-4 {
		t.Errorf("the plan has mass %v, want %v, and a spot with %v times its share", total, mass, most)
	}
}

func TestDivergenceMatchesNumPy(t *testing.T) {
	o := testenv.Fixture[oracle](t, "pot.json")
	got := divergence(o.section(0).Counts, o.section(1).Counts).between(alone(1), alone(len(o.Divergences)))
	for j, want := range o.Divergences {
		if math.Abs(float64(got.Data[j])-want) > 1e-4 {
			t.Errorf("the divergence to spot %d is %v, want %v", j, got.Data[j], want)
		}
	}
}

func TestObjectiveMatchesPOT(t *testing.T) {
	o := testenv.Fixture[oracle](t, "pot.json")
	first, second := o.section(0), o.section(1)
	for overlap, want := range map[float64]float64{1: o.Whole, 0.8: o.Partial} {
		options := usual()
		options.AsMounted, options.Overlap = true, overlap
		pair := align(t, first, second, options)
		checkMarginals(t, pair.Plan, first.Counts.Rows, second.Counts.Rows, overlap)
		if math.Abs(pair.Objective/want-1) > 0.005 {
			t.Errorf("overlap %v: the objective is %v; POT's is %v", overlap, pair.Objective, want)
		}
	}
}

func TestCoarseToFineComesClose(t *testing.T) {
	first, second := serial(t, 900, 0), serial(t, 850, 1)
	options := usual()
	direct := align(t, first.Section, second.Section, options)
	options.Megabytes = 1
	for _, options.Overlap = range []float64{0.9, 1} {
		pair := align(t, first.Section, second.Section, options)
		checkMarginals(t, pair.Plan, 900, 850, options.Overlap)
		if options.Overlap == 1 && math.Abs(pair.Objective/direct.Objective-1) > 0.01 {
			t.Errorf("the objective is %v, against %v in one step", pair.Objective, direct.Objective)
		}
	}
	testenv.SameOnAnyThreads(t, func() *Pair { return align(t, first.Section, second.Section, options) })
}

func TestColoursMakeUpHalfTheCost(t *testing.T) {
	o := testenv.Fixture[oracle](t, "pot.json")
	first, second := o.section(0), o.section(1)
	rows, cols := alone(first.Counts.Rows), alone(second.Counts.Rows)
	plain := divergence(first.Counts, second.Counts).between(rows, cols)
	first.Colours, second.Colours = dataset.NewDense(len(rows), 3), dataset.NewDense(len(cols), 3)
	copy(second.Colours.Row(0), []float32{30, 40, 0})
	copy(second.Colours.Row(1), []float32{0, 0, 100})
	c, err := newCost(KL, first, second, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, got := range []dataset.Dense{c.calibrated(rows, cols), c.between(rows, cols)} {
		for j, share := range []float64{0.5, 1, 0} {
			if want := (float64(plain.Data[j]) + share*largest(plain)) / 2; math.Abs(float64(got.Data[j])-want) > 1e-4 {
				t.Errorf("the cost to spot %d is %v, want %v", j, got.Data[j], want)
			}
		}
	}
}

func TestColoursAverageUnderEachSpot(t *testing.T) {
	image := &dataset.Image{Width: 4, Height: 3, RGB: make([]byte, 36), Scale: 0.5, SpotDiameter: 4}
	image.RGB[0], image.RGB[35] = 90, 200
	got := Colours(image, []dataset.Point{{X: 2, Y: 2}, {X: 500, Y: 500}})
	for k, want := range []float64{10, 0, 0, 0, 0, 200} {
		if math.Abs(float64(got.Data[k])-want) > 1e-3 {
			t.Fatalf("the colours are %v", got.Data)
		}
	}
}
