package tasks

import (
	"microtome/dataset"
	"microtome/models/reduce"
)

// FeaturesArgs say how to reduce the observed spots. There is no seed, so every
// seed shares the result.
type FeaturesArgs struct {
	Measured Artifact[*dataset.Sample]
	Observed Artifact[[]int]
	// Log takes logarithms of counts, after scaling them to the median depth.
	// Any other kind of matrix is never normalised again.
	Log bool
	// Components is how many principal components to keep; zero keeps the columns as they are.
	Components int
	// UnitRows finally scales each spot's features to length one.
	UnitRows bool
}

// FeaturesResult has a row for each observed spot.
type FeaturesResult struct {
	Features Artifact[dataset.Dense]
}

// Features reduces expression to a model's input.
var Features = define(Kind[FeaturesArgs, FeaturesResult]{
	Name: "features", Version: 1,
	Seconds: func(args FeaturesArgs) float64 {
		return 1e-4 * float64(50+args.Components) * megabytes(args.Measured.Blob)
	},
	Run: func(args FeaturesArgs, _ Progress) (FeaturesResult, error) {
		features, err := args.reduce(args.normalised())
		if err != nil {
			return FeaturesResult{}, err
		}
		if args.UnitRows {
			features = reduce.UnitRows(features)
		}
		return FeaturesResult{Features: Keep(features)}, nil
	},
})

func (args FeaturesArgs) normalised() *dataset.Sparse {
	sample, observed := args.Measured.Get(), args.Observed.Get()
	matrix := sample.Matrix
	if len(observed) < matrix.Rows {
		matrix = matrix.SelectRows(observed)
	}
	sample.Matrix = nil // frees what the steps here replace; each task loads its own copy
	switch {
	case sample.Kind != dataset.Counts:
		return matrix
	case args.Log:
		return reduce.LogNormalize(matrix)
	}
	return reduce.ScaleDepth(matrix, 0)
}

func (args FeaturesArgs) reduce(matrix *dataset.Sparse) (dataset.Dense, error) {
	if args.Components == 0 {
		return matrix.ToDense(), nil
	}
	pca, err := reduce.PCA(matrix, reduce.Options{Components: args.Components})
	return pca.Scores, err
}
