package stkeep

import (
	"fmt"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/nn"
	"microtome/parallel"
)

const (
	// senderSpots is how many spots, counting itself, a spot's ligands come from.
	senderSpots = 11
	// fewestDetections is in how many spots both genes of a pair must be detected.
	fewestDetections = 5
	// profileWidth is that of the space in which spots' signals are contrasted.
	profileWidth = 100
	// scoreDepth is the total to which the unscaled score normalises every spot.
	scoreDepth = 10_000
	// After warmEpochs, training stops once an epoch changes the loss by at most settledChange.
	warmEpochs, settledChange = 51, 0.005
)

// SignalInput is what the communication module learns from.
type SignalInput struct {
	// Counts are raw, and cover all genes.
	Counts *dataset.Sparse
	// Embedding is the cell module's.
	Embedding dataset.Dense
	Positions []dataset.Point
	// Regions are nil if there are none.
	Regions []int
	// Pairs are distinct, each from a ligand to its receptor.
	Pairs []Edge
}

// PaperSignals returns the published settings for a section of that many spots.
func PaperSignals(spots int) Training {
	return Training{Epochs: 1000, Patience: 1000, Rate: 0.001, Temperature: 0.05, Negatives: paperNegatives(spots)}
}

// DefaultSignals is PaperSignals with sampled negatives. Their noise would hide
// a settled loss, so it trains for as long as the paper's rule usually allows.
func DefaultSignals(spots int) Training {
	config := PaperSignals(spots)
	config.Epochs, config.Negatives = warmEpochs+1, defaultNegatives(spots)
	return config
}

// Signals is the communication module's result. Its matrices are spots by pairs.
type Signals struct {
	Pairs []Edge
	// Strength is learned, and scaled to [0, 1] for each pair.
	Strength dataset.Dense
	// Score is the receptor's expression times the mean of the ligand's around it,
	// both as ln(1 + counts per 10,000). Nothing in it is learned or scaled to the sample.
	Score dataset.Dense
}

// WeighSignals trains the communication module. Each spot attends over its
// neighbours' ligands, so that its profile of signals tells its spatial
// neighbours from all other spots.
func WeighSignals(in SignalInput, config Training, progress Progress) (Signals, error) {
	pairs := detectedPairs(in.Counts, in.Pairs)
	if len(pairs) == 0 {
		return Signals{}, fmt.Errorf("%w: no pair has both genes detected in %d spots", ErrTooFew, fewestDetections)
	}
	similar, err := nearestRows(in.Embedding, signallingSpots, config.Seed.Sub(0))
	if err != nil {
		return Signals{}, err
	}
	genes, ligands, receptors := endsOf(pairs)
	senders := nearestInSpace(in.Positions, senderSpots)
	expression, depths := pooledRates(in.Counts, similar, genes)
	signals := Signals{Pairs: pairs, Score: unscaledScores(expression, senders, ligands, receptors)}

	slices.Sort(depths)
	logAtDepth(expression.Data, expression.Data, depths[len(depths)/2])
	scaleColumns(expression)
	inputs := nn.Signals{Ligands: pickColumns(expression, ligands), Receptors: pickColumns(expression, receptors), Senders: senders}
	if signals.Strength, err = learnStrengths(inputs, spotPositives(in.Positions, in.Regions), config, progress); err != nil {
		return Signals{}, fmt.Errorf("communication module, %w", err)
	}
	scaleColumns(signals.Strength)
	return signals, nil
}

func learnStrengths(inputs nn.Signals, positives *dataset.Sparse, config Training, progress Progress) (dataset.Dense, error) {
	t, pairs := nn.NewTape(config.Seed.Sub(1)), inputs.Ligands.Cols
	parameters, profile := t.NewSignalParameters(pairs), t.WithoutBias(t.NewLayer(pairs, profileWidth))
	contrast, previous := config.contrast(nn.NewNeighbours(positives)), 0.0
	strengths := func() *nn.Tensor {
		nn.ConstrainSignal(parameters)
		return t.Signal(inputs, parameters)
	}
	err := config.train(t, func() {
		t.Contrast(contrast, nn.View{Rows: t.UnitRows(t.Linear(strengths(), profile, nn.Identity)), Weight: 100})
	}, func(epoch int, loss float64) bool {
		change := math.Abs(loss - previous)
		previous = loss
		return epoch > warmEpochs && change <= settledChange*loss
	}, progress)
	if err != nil {
		return dataset.Dense{}, err
	}
	strength := strengths().Value
	return strength, nn.Finite(strength)
}

func detectedPairs(counts *dataset.Sparse, pairs []Edge) []Edge {
	spots := detections(counts)
	return slices.DeleteFunc(slices.Clone(pairs), func(pair Edge) bool {
		return min(spots[pair.From], spots[pair.To]) < fewestDetections
	})
}

// endsOf lists the edges' genes, ascending, and where each edge's ends are in that list.
func endsOf(edges []Edge) (genes, from, to []int) {
	for _, edge := range edges {
		genes = append(genes, int(edge.From), int(edge.To))
	}
	slices.Sort(genes)
	genes = slices.Compact(genes)
	for _, edge := range edges {
		a, _ := slices.BinarySearch(genes, int(edge.From))
		b, _ := slices.BinarySearch(genes, int(edge.To))
		from, to = append(from, a), append(to, b)
	}
	return genes, from, to
}

func unscaledScores(rates dataset.Dense, senders *dataset.Sparse, ligands, receptors []int) dataset.Dense {
	logged := dataset.NewDense(rates.Rows, rates.Cols)
	logAtDepth(logged.Data, rates.Data, scoreDepth)
	scores := pickColumns(logged, receptors)
	parallel.For(rates.Rows, 256, func(lo, hi int) {
		around := make([]float32, rates.Cols)
		for spot := lo; spot < hi; spot++ {
			clear(around)
			others, _ := senders.Row(spot)
			for _, other := range others {
				kernel.Axpy(around, 1/float32(len(others)), logged.Row(int(other)))
			}
			for k, ligand := range ligands {
				scores.Row(spot)[k] *= around[ligand]
			}
		}
	})
	return scores
}
