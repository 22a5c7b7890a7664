package stforte

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

const (
	// With fewer spots than this for each feature, noise alone yields directions that look spatial.
	spotsPerFeature = 20
	fewestFeatures  = 15
	// spread is the components' root mean square. It sets the weight of
	// reconstructing them against the other losses, whatever the features' unit.
	spread = 3
	// decodedShare is how much of the profile comes from the decoder. More of it
	// hides the noise by which the mixtures judge what counts as a difference.
	decodedShare = 0.25
)

// spatialComponents reduces the features, whose leading columns matter most.
func spatialComponents(in Input, count int) dataset.Dense {
	usable := min(in.Features.Cols, max(fewestFeatures, in.Features.Rows/spotsPerFeature))
	// Rows of unit length keep a few extreme spots from claiming components.
	x := reduce.UnitRows(in.Features.ColRange(0, usable))
	components := reduce.Spatial(x, graph.Mean(graph.Subgraph(graph.Surroundings(in.Graph), in.Observed)), count)
	if _, variances := reduce.Moments(components); stat.Mean(variances, nil) > 0 {
		kernel.Scale(components.Data, float32(spread/math.Sqrt(stat.Mean(variances, nil))), components.Data)
	}
	return components
}
