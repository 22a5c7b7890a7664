package tasks

import (
	"microtome/dataset"
	"microtome/models/stforte"
)

// TrainArgs are the features of the observed spots, and the graph of all.
type TrainArgs struct {
	Features Artifact[dataset.Dense]
	Observed Artifact[[]int]
	Graph    Artifact[*dataset.Sparse]
	Config   stforte.Config
}

// TrainResult holds STForte's two encodings, each with a row for every spot.
type TrainResult struct {
	Attr, Topo Artifact[dataset.Dense]
}

// Train trains STForte on one graph.
var Train = define(Kind[TrainArgs, TrainResult]{
	Name: "train", Version: 1,
	Seconds: func(args TrainArgs) float64 {
		return float64(args.Config.Epochs) * (0.005*megabytes(args.Features.Blob) + 0.05*megabytes(args.Graph.Blob))
	},
	Run: func(args TrainArgs, progress Progress) (TrainResult, error) {
		input := stforte.Input{Features: args.Features.Get(), Observed: args.Observed.Get(), Graph: args.Graph.Get()}
		encodings, err := stforte.Train(input, args.Config, func(epoch int) { progress(epoch, args.Config.Epochs) })
		if err != nil {
			return TrainResult{}, err
		}
		return TrainResult{Attr: Keep(encodings.Attr), Topo: Keep(encodings.Topo)}, nil
	},
})
