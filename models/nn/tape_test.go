package nn

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
	"microtome/models/graph"
	"microtome/models/random"
)

func TestARivalTrainsOnlyItsOwnLayers(t *testing.T) {
	generator := NewTape(1)
	critic := generator.Rival()
	ours, theirs := generator.NewLayer(3, 4), critic.NewLayer(4, 1)
	x := Constant(normalMatrix(random.Stream(2).Rand(), 10, 3))
	for tape, trained := range map[*Tape]Layer{generator: ours, critic: theirs} {
		before := map[Layer][]float32{ours: slices.Clone(ours.Value.Data), theirs: slices.Clone(theirs.Value.Data)}
		tape.Classify(tape.Apply(x, MLP{ours, theirs}), true, 1)
		if _, err := tape.Step(0.1); err != nil {
			t.Fatal(err)
		}
		for layer, values := range before {
			if changed := !slices.Equal(values, layer.Value.Data); changed != (layer == trained) || slices.Max(layer.gradient.Data) != 0 {
				t.Errorf("changed: %v, trained: %v, gradient left: %v", changed, layer == trained, layer.gradient.Data)
			}
		}
	}
}

func TestStepRefusesALossThatIsNotFinite(t *testing.T) {
	tape := NewTape(1)
	m := NewMLP(tape.NewLayer, 1, 4, 1)
	tape.Classify(tape.Apply(Constant(dataset.DenseOf(1, 1, []float32{float32(math.NaN())})), m), true, 1)
	if _, err := tape.Step(0.1); !errors.Is(err, ErrNotFinite) {
		t.Errorf("got %v", err)
	}
}

func TestStepsReuseTheirBuffers(t *testing.T) {
	tape, rng := NewTape(1), random.Stream(2).Rand()
	m, x, links := NewMLP(tape.NewLayer, 6, 9, 4), normalMatrix(rng, 30, 6), NewLinks(scatteredGraph(rng, 30))
	output := tape.NewLayer(4, 6)
	buffersAfterStep := func() (count int) {
		z := tape.Apply(Constant(x), m)
		tape.PredictLinks(z, links, 1)
		tape.Reconstruct(NewTarget(x), output, Attempt{z, 1})
		if _, err := tape.Step(0.01); err != nil {
			t.Fatal(err)
		}
		for _, spare := range tape.arena.spare {
			count += len(spare)
		}
		return count
	}
	if first, second := buffersAfterStep(), buffersAfterStep(); first == 0 || second != first {
		t.Errorf("%d buffers after one step, %d after two", first, second)
	}
}

func TestSampledPairsAreNeverEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stream := random.Stream(rapid.Uint64().Draw(t, "seed"))
		g := scatteredGraph(stream.Rand(), rapid.IntRange(1, 30).Draw(t, "nodes"))
		links := NewLinks(g)
		links.redraw(links.others, stream)
		if complete := len(g.Index) == g.Rows*(g.Rows-1); !complete && len(links.others.first) != len(g.Index)+g.Rows {
			t.Fatalf("%d samples for %d edges and %d nodes", len(links.others.first), len(g.Index), g.Rows)
		}
		for k, i := range links.others.first {
			if neighbours, _ := g.Row(int(i)); links.others.second[k] == i || slices.Contains(neighbours, links.others.second[k]) {
				t.Fatalf("sampled %d-%d", i, links.others.second[k])
			}
		}
	})
}

func TestCertainEdgesNormalizeToThePlainConvolution(t *testing.T) {
	want := graph.Normalized(scatteredGraph(random.Stream(1).Rand(), 20))
	logits := dataset.DenseOf(len(want.Index), 1, slices.Repeat([]float32{30}, len(want.Index)))
	for entry, got := range NewTape(1).Normalize(NewPattern(want), Constant(logits)).entries.Value.Data {
		if math.Abs(float64(got-want.Value[entry])) > 1e-6 {
			t.Fatalf("entry %d is %v, want %v", entry, got, want.Value[entry])
		}
	}
}

func TestNoiseIsStandardNormal(t *testing.T) {
	var values []float64
	for _, value := range NewTape(1).Noise(3000, 32).Value.Data {
		values = append(values, float64(value))
	}
	if mean, sd := stat.MeanStdDev(values, nil); math.Abs(mean) > 0.015 || math.Abs(sd-1) > 0.01 || math.Abs(stat.ExKurtosis(values, nil)) > 0.07 {
		t.Errorf("mean %v, standard deviation %v, excess kurtosis %v", mean, sd, stat.ExKurtosis(values, nil))
	}
}
