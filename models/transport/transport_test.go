package transport

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
	"microtome/models/random"
)

// price checks that the flows are a vertex with the right marginals, and returns their cost.
func price(t rapid.TB, flows []Flow, supply, demand []int64, cost dataset.Dense) (sum float64) {
	t.Helper()
	sent, received := make([]int64, len(supply)), make([]int64, len(demand))
	for _, f := range flows {
		sent[f.Row] += f.Mass
		received[f.Col] += f.Mass
		sum += float64(f.Mass) * float64(cost.Row(int(f.Row))[f.Col])
	}
	if !slices.Equal(sent, supply) || !slices.Equal(received, demand) || len(flows) >= len(supply)+len(demand) {
		t.Fatalf("%d flows send %v of %v, and deliver %v of %v", len(flows), sent, supply, received, demand)
	}
	return sum
}

func TestMatchesPOT(t *testing.T) {
	type problem struct {
		Supply, Demand []int64
		First, Second  [][3]float64
		Optimum        float64
	}
	for k, p := range testenv.Fixture[[]problem](t, "pot.json") {
		cost := dataset.NewDense(len(p.First), len(p.Second))
		for i, a := range p.First {
			for j, b := range p.Second {
				cost.Row(i)[j] = float32(math.Abs(a[0]-b[0]) + math.Abs(a[1]-b[1]) + math.Abs(a[2]-b[2]))
			}
		}
		if got := price(t, New(p.Supply, p.Demand).Solve(cost), p.Supply, p.Demand, cost); got != p.Optimum {
			t.Errorf("problem %d costs %v; POT finds %v", k, got, p.Optimum)
		}
	}
}

func uniform(n int, mass int64) []int64 { return slices.Repeat([]int64{mass}, n) }

func randomCosts(rows, cols, levels int, seed random.Stream) dataset.Dense {
	cost := dataset.NewDense(rows, cols)
	for k := range cost.Data {
		cost.Data[k] = float32(seed.At(uint64(k))%uint64(levels))/7 - 1
	}
	return cost
}

// Prices under which no arc has a negative reduced cost, and whose value is the
// plan's cost, prove the plan optimal.
func TestEverySolveIsProvedByItsPrices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(1, 150).Draw(t, "rows"), rapid.IntRange(1, 150).Draw(t, "cols")
		supply, demand := uniform(rows, int64(cols)), uniform(cols, int64(rows))
		solver := New(supply, demand)
		for range 3 {
			levels := rapid.SampledFrom([]int{1, 2, 5, 1 << 20}).Draw(t, "levels")
			cost := randomCosts(rows, cols, levels, random.Stream(rapid.Uint64().Draw(t, "seed")))
			primal, dual := price(t, solver.Solve(cost), supply, demand, cost), 0.0
			for i := range rows {
				for j, c := range cost.Row(i) {
					gap := solver.potential[i] - solver.potential[rows+j]
					if dual += gap; float64(c)-gap < -1e-9*float64(levels) {
						t.Fatalf("arc %d, %d has reduced cost %v", i, j, float64(c)-gap)
					}
				}
			}
			if math.Abs(primal-dual) > 1e-6*float64(levels) {
				t.Fatalf("the plan costs %v, but the bound is %v", primal, dual)
			}
		}
	})
}

func TestSameOnAnyThreads(t *testing.T) {
	testenv.SameOnAnyThreads(t, func() []Flow {
		return New(uniform(300, 280), uniform(280, 300)).Solve(randomCosts(300, 280, 50, 1))
	})
}
