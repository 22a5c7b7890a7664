// Package stkeep implements stKeep (Zuo et al., Nature Communications 2024): three
// contrastive models that embed a section's spots, embed its genes, and weigh its
// ligand-receptor signals, with the analyses that follow from them.
//
// Matrices have a row for each observed spot, and genes are their columns.
package stkeep

import (
	"fmt"

	"microtome/models/nn"
	"microtome/models/random"
)

const (
	// width is that of every projection and view.
	width = 50
	// exactNodes is the most nodes among which the paper's recipe compares all pairs.
	exactNodes = 5000
)

// paperNegatives compares all pairs in a Visium section, and keeps larger samples linear.
func paperNegatives(nodes int) int {
	if nodes <= exactNodes {
		return nodes
	}
	return 1024
}

// defaultNegatives are fewer in a large sample, whose gradient is a mean over more groups.
func defaultNegatives(nodes int) int {
	if nodes <= exactRows {
		return 512
	}
	return 128
}

// Training is a module's schedule.
type Training struct {
	// Epochs is the most that are trained.
	Epochs int
	// Patience is how many epochs in a row may fail to lower the loss.
	Patience          int
	Rate, Temperature float64
	// Negatives is the most nodes that each is compared with in an epoch.
	Negatives int
	Seed      random.Stream
}

// Progress is told the number of epochs done. It may be nil.
type Progress func(epoch int)

// train steps until the loss reaches a plateau, or settled, unless nil, says so.
func (c Training) train(t *nn.Tape, addLoss func(), settled func(epoch int, loss float64) bool, progress Progress) error {
	plateau := nn.Plateau{Patience: c.Patience}
	for epoch := 1; epoch <= c.Epochs; epoch++ {
		addLoss()
		loss, err := t.Step(c.Rate)
		if err != nil {
			return fmt.Errorf("epoch %d: %w", epoch, err)
		}
		if progress != nil {
			progress(epoch)
		}
		if plateau.Reached(loss) || settled != nil && settled(epoch, loss) {
			break
		}
	}
	return nil
}

func (c Training) contrast(positives *nn.Neighbours) nn.Contrast {
	return nn.Contrast{Positives: positives, Temperature: c.Temperature, Negatives: c.Negatives}
}
