package stkeep

import (
	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

const (
	profileComponents = 26
	// decodingComponents of the embedding predict them.
	decodingComponents = 60
	decodedShare       = 0.5
)

// Profile returns what the default recipe divides into domains: the features'
// spatial components, half as measured and half as least squares predicts them
// from the embedding. The embedding's own distances are shaped to tell places
// apart, even within one tissue; this keeps those of expression.
func Profile(s Section, embedding dataset.Dense) (dataset.Dense, error) {
	around := graph.Mean(graph.Symmetrize(graph.Nearest(s.Positions, graphSpots-1)))
	profile := reduce.Spatial(s.Features, around, min(profileComponents, s.Features.Cols))
	pca, err := reduce.DensePCA(embedding, reduce.Options{Components: decodingComponents})
	if err != nil {
		return dataset.Dense{}, err
	}
	// The predictors are orthogonal, so each coefficient is a covariance.
	predictors := reduce.Standardize(pca.Scores)
	coefficients, decoded := dataset.NewDense(predictors.Cols, profile.Cols), dataset.NewDense(profile.Rows, profile.Cols)
	kernel.MulTA(coefficients, predictors, profile)
	kernel.Mul(decoded, predictors, coefficients)
	kernel.Combine(profile.Data, decodedShare/float32(profile.Rows-1), decoded.Data, 1-decodedShare, profile.Data)
	return profile, nil
}
