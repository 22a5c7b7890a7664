package stforte

import (
	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/kernel"
	"microtome/models/nn"
)

// pathfinderWidth is the hidden width of the network that weighs an edge.
const pathfinderWidth = 16

// topologyEncoder is a chain of graph layers, N·H·W + b.
type topologyEncoder struct {
	layers  nn.MLP
	pattern nn.Pattern
	// pathfinders has a network per layer that learns N; without them N is fixed.
	pathfinders []nn.MLP
	// input is X on all nodes, or N·X where N is fixed, since that never changes.
	input *nn.Tensor
}

func newTopologyEncoder(t *nn.Tape, in Input, pathfinder bool, widths ...int) topologyEncoder {
	e := topologyEncoder{layers: nn.NewMLP(t.NewGlorotLayer, widths...)}
	x := graph.Propagate(in.Graph, in.Observed, in.Features)
	if pathfinder {
		for range e.layers {
			e.pathfinders = append(e.pathfinders, nn.NewMLP(t.NewLayer, 1, pathfinderWidth, 1))
		}
		e.pattern, e.input = nn.NewPattern(graph.WithLoops(graph.Closeness(in.Graph))), nn.Constant(x)
		return e
	}
	n, smoothed := graph.Normalized(in.Graph), dataset.NewDense(x.Rows, x.Cols)
	kernel.SparseMul(smoothed, n, x)
	e.pattern, e.input = nn.NewPattern(n), nn.Constant(smoothed)
	return e
}

// first returns the first layer's output, before its activation.
func (e topologyEncoder) first(t *nn.Tape) *nn.Tensor {
	if e.pathfinders == nil {
		return t.Linear(e.input, e.layers[0], nn.Identity)
	}
	return t.Convolve(e.adjacency(t, 0), e.input, e.layers[0], nn.Identity)
}

// rest finishes what first began.
func (e topologyEncoder) rest(t *nn.Tape, first *nn.Tensor) *nn.Tensor {
	h, last := t.Rectify(first), len(e.layers)-1
	for i := 1; i < last; i++ {
		h = t.Convolve(e.adjacency(t, i), h, e.layers[i], nn.Rectified)
	}
	return t.Convolve(e.adjacency(t, last), h, e.layers[last], nn.Identity)
}

func (e topologyEncoder) adjacency(t *nn.Tape, layer int) nn.Adjacency {
	if e.pathfinders == nil {
		return e.pattern.Fixed()
	}
	// Dropout would weigh an edge and its reverse differently.
	defer func(dropout float64) { t.Dropout = dropout }(t.Dropout)
	t.Dropout = 0
	return t.Normalize(e.pattern, t.Apply(e.pattern.Values(), e.pathfinders[layer]))
}
