package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/random"
	"microtome/models/reduce"
)

func randomCounts(rng *rand.Rand, rows, cols int) *dataset.Sparse {
	m := dataset.NewDense(rows, cols)
	for i := cols; i < len(m.Data); i++ { // the first row stays empty
		m.Data[i] = []float32{0, 0, 0, 0, 0, 1, 1, 2, 2.5, 5, 30}[rng.IntN(11)]
	}
	return dataset.SparseOf(m)
}

func TestAttentionAndCountGradients(t *testing.T) {
	const nodes = 300
	rng := random.Stream(3).Rand()
	g, input := graph.WithLoops(scatteredGraph(rng, nodes)), Constant(normalMatrix(rng, nodes, 7))
	near, counts := NewNeighbours(g), randomCounts(rng, 20, 130)
	signals := Signals{dataset.NewDense(nodes, 19), dataset.NewDense(nodes, 19), g}
	for i := range signals.Ligands.Data {
		signals.Ligands.Data[i], signals.Receptors.Data[i] = rng.Float32(), rng.Float32()
	}
	contrast := func(negatives int) func(*Tape) func() {
		return func(tape *Tape) func() {
			first, second, c := tape.NewNormalLayer(7, 9), tape.NewNormalLayer(7, 9), Contrast{near, 0.3, negatives}
			return func() {
				u, v := tape.UnitRows(tape.Linear(input, first, Identity)), tape.UnitRows(tape.Linear(input, second, Identity))
				tape.Contrast(c, View{u, 0.7}, View{v, 2})
			}
		}
	}
	checkGradients(t, map[string]func(*Tape) func(){
		"all negatives":     contrast(nodes),
		"sampled negatives": contrast(70),
		"attention to a table": func(tape *Tape) func() {
			own, table, a := tape.NewNormalLayer(7, 5), tape.NewNormalLayer(130, 5), tape.NewVector(10)
			genes, few := NewNeighbours(counts), Constant(input.Value.RowRange(0, 20))
			return func() {
				h := tape.ELU(tape.Drop(tape.Linear(few, own, Identity), 0.2))
				tape.Classify(tape.Attend(h, tape.Table(table), tape.Drop(a, 0.1), genes, 0.01), true, 100)
			}
		},
		"fused channels": func(tape *Tape) func() {
			own, key, a, q := tape.NewNormalLayer(7, 5), tape.NewNormalLayer(5, 5), tape.NewVector(10), tape.NewVector(5)
			return func() {
				h := tape.Linear(input, own, Identity)
				p := tape.ELU(tape.Attend(h, h, a, near, 0.2))
				shares := tape.Shares(q, tape.Tanh(tape.Linear(h, key, Identity)), tape.Tanh(tape.Linear(p, key, Identity)))
				tape.Classify(tape.Mix(shares, h, p), false, 5)
			}
		},
		"counts": func(tape *Tape) func() {
			in, norm, out := tape.NewLayer(130, 300), tape.NewBatchNorm(300), tape.NewLayer(300, 260)
			return func() {
				h := tape.Rectify(tape.Standardize(tape.SparseLinear(counts, in), norm, true))
				tape.PredictCounts(tape.WideLinear(h, out), counts, 0.001)
			}
		},
		"signals": func(tape *Tape) func() {
			p, out := tape.NewSignalParameters(19), tape.NewLayer(19, 4)
			return func() { tape.Classify(tape.Linear(tape.Signal(signals, p), out, Identity), true, 10) }
		},
	})
}

func TestContrastMatchesItsDefinition(t *testing.T) {
	const nodes, temperature = 600, 0.05
	rng := random.Stream(4).Rand()
	g, x := graph.WithLoops(scatteredGraph(rng, nodes)), reduce.UnitRows(normalMatrix(rng, nodes, 6))
	var want float64
	for i := range nodes {
		positives, _ := g.Row(i)
		var all, near float64
		for j := range nodes {
			var cosine float64
			for k, value := range x.Row(i) {
				cosine += float64(value) * float64(x.Row(j)[k])
			}
			if all += math.Exp(cosine / temperature); slices.Contains(positives, int32(j)) {
				near += math.Exp(cosine / temperature)
			}
		}
		want += math.Log(all/near) / nodes
	}
	for negatives, tolerance := range map[int]float64{nodes: 1e-5, nodes / 2: 0.1} {
		tape := NewTape(1)
		tape.Contrast(Contrast{NewNeighbours(g), temperature, negatives}, View{Constant(x), 1})
		if got := tape.Discard(); !(math.Abs(got/want-1) < tolerance) {
			t.Errorf("with %d negatives the loss is %v, want %v", negatives, got, want)
		}
	}
}

// A negative binomial is a Poisson whose rate has a gamma distribution.
func TestCountLossMatchesGammaPoisson(t *testing.T) {
	x, shares, sizes := []float32{0, 3, 27}, []float64{0.1, 0.3, 0.6}, []float64{2, 3.5, 40}
	heads, want := dataset.NewDense(1, 6), 0.0
	for gene, size := range sizes {
		heads.Data[gene], heads.Data[3+gene] = float32(math.Log(shares[gene])+5), float32(math.Log(size))
		const step = 0.002
		prior, chance := distuv.Gamma{Alpha: size, Beta: size / (30 * shares[gene])}, 0.0
		for rate := step / 2; rate < 100; rate += step {
			chance += step * prior.Prob(rate) * distuv.Poisson{Lambda: rate}.Prob(float64(x[gene]))
		}
		want -= math.Log(chance)
	}
	tape := NewTape(1)
	tape.PredictCounts(Constant(heads), dataset.SparseOf(dataset.DenseOf(1, 3, x)), 1)
	if got := tape.Discard(); !(math.Abs(got-want) < 1e-3) {
		t.Errorf("the loss is %v, want %v", got, want)
	}
}

func TestLayerWithoutBiasKeepsNone(t *testing.T) {
	tape := NewTape(1)
	l := tape.WithoutBias(tape.NewLayer(3, 2))
	before := slices.Clone(l.weights().Data)
	tape.Classify(tape.Linear(Constant(normalMatrix(random.Stream(1).Rand(), 9, 3)), l, Identity), true, 1)
	if _, err := tape.Step(0.1); err != nil || !slices.Equal(l.bias(), []float32{0, 0}) || slices.Equal(before, l.weights().Data) {
		t.Errorf("after a step the layer is %v (%v)", l.Value.Data, err)
	}
}

func TestDecayAloneShrinksWeights(t *testing.T) {
	tape := NewTape(1)
	tape.Decay = 0.01
	p := tape.NewParameter(1, 2)
	copy(p.Value.Data, []float32{3, -2})
	if _, err := tape.Step(0.5); err != nil || math.Abs(float64(p.Value.Data[0]-2.5))+math.Abs(float64(p.Value.Data[1]+1.5)) > 1e-4 {
		t.Errorf("the weights are %v (%v)", p.Value.Data, err)
	}
}
