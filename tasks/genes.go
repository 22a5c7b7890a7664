package tasks

import (
	"fmt"

	"microtome/dataset"
	"microtome/models/joint"
)

// GenesArgs are the samples of a stack or a joint group.
type GenesArgs struct {
	Names []string
	Genes []Artifact[[]string]
}

// GenesResult counts the genes that all have.
type GenesResult struct {
	Shared   int
	Warnings []string
}

// Genes checks that samples share enough genes: 100, or half of a smaller panel, and at least 10.
var Genes = define(Kind[GenesArgs, GenesResult]{
	Name: "genes", Version: 1,
	Seconds: func(args GenesArgs) float64 {
		return 0.002 * float64(len(args.Names))
	},
	Run: func(args GenesArgs, _ Progress) (result GenesResult, err error) {
		shared := args.Genes[0].Get()
		smallest := len(shared)
		for _, own := range values(args.Genes) {
			smallest = min(smallest, len(own))
		}
		for k, own := range values(args.Genes) {
			before := shared
			shared = joint.SharedGenes(shared, own)
			if needed := max(10, min(100, smallest/2)); len(shared) < needed {
				return result, &dataset.Problem{
					Cause: fmt.Sprintf("too few shared genes: %s has %d in common with %s, and %d are needed (its genes: %s; theirs: %s)",
						args.Names[k], len(shared), dataset.Listed(args.Names[:max(k, 1)], 3), needed, dataset.Listed(own, 2), dataset.Listed(before, 2)),
					Remedy: "name the genes in one way in all samples, or take this sample out of the group",
				}
			}
		}
		if result.Shared = len(shared); 2*len(shared) < smallest {
			result.Warnings = []string{fmt.Sprintf("the samples share only %d genes, though each has at least %d", len(shared), smallest)}
		}
		return result, nil
	},
})
