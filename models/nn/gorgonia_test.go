package nn

import (
	"math"
	"testing"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/random"
)

// oracle writes the same network in gorgonia: dense, float64, and from the definitions.
type oracle struct {
	graph      *G.ExprGraph
	parameters G.Nodes
	nodes      int
}

func (o *oracle) matrix(m dataset.Dense) *G.Node {
	values := make([]float64, len(m.Data))
	for i, value := range m.Data {
		values[i] = float64(value)
	}
	o.nodes++
	return G.NewMatrix(o.graph, tensor.Float64, G.WithName(string(rune('A'+o.nodes))), G.WithShape(m.Rows, m.Cols),
		G.WithValue(tensor.New(tensor.WithShape(m.Rows, m.Cols), tensor.WithBacking(values))))
}

// affine returns mix·x·W + b as a function of x and mix, which may be nil.
func (o *oracle) affine(l Layer) func(mix, x *G.Node) *G.Node {
	w, b := o.matrix(l.weights()), o.matrix(dataset.DenseOf(1, l.outputs(), l.bias()))
	o.parameters = append(o.parameters, w, b)
	return func(mix, x *G.Node) *G.Node {
		product := G.Must(G.Mul(x, w))
		if mix != nil {
			product = G.Must(G.Mul(mix, product))
		}
		return G.Must(G.BroadcastAdd(product, b, nil, []byte{0}))
	}
}

func softplus(x *G.Node) *G.Node { return G.Must(G.Log1p(G.Must(G.Exp(x)))) }

func scaled(weight float64, x *G.Node) *G.Node { return G.Must(G.Mul(G.NewConstant(weight), x)) }

// pairShares has, for each pair of nodes, its share of the listed pairs.
func pairShares(nodes int, p pairs) dataset.Dense {
	shares := dataset.NewDense(nodes, nodes)
	for k, i := range p.first {
		shares.Row(int(i))[p.second[k]] += 1 / float32(len(p.first))
	}
	return shares
}

func TestLossAndGradientsMatchGorgonia(t *testing.T) {
	const nodes, features = 130, 105
	rng := random.Stream(3).Rand()
	g, x := scatteredGraph(rng, nodes), normalMatrix(rng, nodes, features)
	n, links, tape := graph.Normalized(g), NewLinks(g), NewTape(4)
	attrEncoder, topoEncoder := NewMLP(tape.NewLayer, features, 100, 8), NewMLP(tape.NewLayer, features, 20, 8)
	decoder, critic := NewMLP(tape.NewLayer, 8, 100, features), tape.NewLayer(8, 2)

	loss, gradients := differentiate(tape, func() {
		adjacency := NewPattern(n).Fixed()
		attr := tape.Apply(Constant(x), attrEncoder)
		topo := tape.Convolve(adjacency, tape.Convolve(adjacency, Constant(x), topoEncoder[0], Rectified), topoEncoder[1], Identity)
		tape.Reconstruct(NewTarget(x), decoder[1], Attempt{tape.Hidden(attr, decoder), 1}, Attempt{tape.Hidden(topo, decoder), 10})
		tape.PredictLinks(topo, links, 2)
		tape.Classify(tape.Linear(attr, critic, Identity), true, 4)
	})

	o := &oracle{graph: G.NewGraph()}
	var layers []func(mix, x *G.Node) *G.Node
	for _, p := range tape.parameters {
		layers = append(layers, o.affine(Layer{p.Tensor}))
	}
	input, mix := o.matrix(x), o.matrix(n.ToDense())
	chain := func(first int, mix, x *G.Node) *G.Node {
		return layers[first+1](mix, G.Must(G.Rectify(layers[first](mix, x))))
	}
	attr, topo := chain(0, nil, input), chain(2, mix, input)
	squaredError := func(z *G.Node) *G.Node {
		return G.Must(G.Mean(G.Must(G.Square(G.Must(G.Sub(chain(4, nil, z), input))))))
	}
	logits := G.Must(G.Mul(topo, G.Must(G.Transpose(topo))))
	meanOver := func(p pairs, losses *G.Node) *G.Node {
		return G.Must(G.Sum(G.Must(G.HadamardProd(o.matrix(pairShares(nodes, p)), losses))))
	}
	directed := pairs{NewPattern(g).row, g.Index}
	total := G.Must(G.ReduceAdd(G.Nodes{
		squaredError(attr), scaled(10, squaredError(topo)),
		scaled(2, meanOver(directed, softplus(G.Must(G.Neg(logits))))), scaled(2, meanOver(links.others, softplus(logits))),
		scaled(4, G.Must(G.Mean(softplus(G.Must(G.Neg(layers[6](nil, attr))))))),
	}))
	var wantLoss G.Value
	G.Read(total, &wantLoss)
	if _, err := G.Grad(total, o.parameters...); err != nil {
		t.Fatal(err)
	}
	machine := G.NewTapeMachine(o.graph, G.BindDualValues(o.parameters...))
	defer machine.Close()
	if err := machine.RunAll(); err != nil {
		t.Fatal(err)
	}

	if want := wantLoss.Data().(float64); math.Abs(loss-want) > 1e-5*want {
		t.Errorf("the loss is %v, want %v", loss, want)
	}
	for i, got := range gradients {
		var want []float64
		for _, node := range o.parameters[2*i : 2*i+2] {
			gradient, err := node.Grad()
			if err != nil {
				t.Fatal(err)
			}
			want = append(want, gradient.Data().([]float64)...)
		}
		var difference, norm float64
		for k, w := range want {
			difference, norm = math.Hypot(difference, float64(got[k])-w), math.Hypot(norm, w)
		}
		if !(difference < 1e-4*norm) {
			t.Errorf("layer %d: a gradient of length %v is off by %v", i, norm, difference)
		}
	}
}
