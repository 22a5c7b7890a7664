package tasks

import (
	"microtome/dataset"
	"microtome/models/neighbors"
	"microtome/models/random"
	"microtome/models/umap"
)

// NeighboursArgs are the encoding in which to find each spot's nearest.
type NeighboursArgs struct {
	Encoding Encoding
	Seed     random.Stream
}

// NeighboursResult holds the lists that every view of an encoding starts from.
type NeighboursResult struct {
	Lists Artifact[neighbors.Lists]
}

// Neighbours finds scanpy's default number of neighbours.
var Neighbours = define(Kind[NeighboursArgs, NeighboursResult]{
	Name: "neighbours", Version: 1,
	Seconds: func(args NeighboursArgs) float64 { return 0.1 * args.Encoding.megabytes() },
	Run: func(args NeighboursArgs, _ Progress) (NeighboursResult, error) {
		lists, err := neighbors.Find(args.Encoding.joined(), neighbors.DefaultK, args.Seed)
		return NeighboursResult{Lists: Keep(lists)}, err
	},
})

// UMAPArgs are an encoding and its neighbours.
type UMAPArgs struct {
	NeighboursArgs
	Lists Artifact[neighbors.Lists]
	// Colours asks for a 3-D layout as red, green and blue from 0 to 1, not a 2-D one.
	Colours bool
}

// UMAPResult has a row for every spot.
type UMAPResult struct {
	Layout Artifact[dataset.Dense]
}

// UMAP lays out an encoding. It does not depend on the domains.
var UMAP = define(Kind[UMAPArgs, UMAPResult]{
	Name: "umap", Version: 1,
	Seconds: func(args UMAPArgs) float64 { return megabytes(args.Lists.Blob) },
	Run: func(args UMAPArgs, _ Progress) (UMAPResult, error) {
		dimensions := 2
		if args.Colours {
			dimensions = 3
		}
		layout, err := umap.Layout(args.Encoding.joined(), args.Lists.Get().Connectivities(), dimensions, args.Seed)
		if err == nil && args.Colours {
			for spot, colour := range umap.Colors(layout) {
				for channel, level := range colour {
					layout.Row(spot)[channel] = float32(level) / 255
				}
			}
		}
		return UMAPResult{Layout: Keep(layout)}, err
	},
})
