package tasks

import "slices"

// MergeArgs send each domain d to Into[d].
type MergeArgs struct {
	Domains Artifact[[]int]
	Into    []int
}

// MergeResult holds the merged domains.
type MergeResult struct {
	Domains Artifact[[]int]
}

// Merge joins the domains that the user gave one name.
var Merge = define(Kind[MergeArgs, MergeResult]{
	Name: "merge", Version: 1,
	Seconds: func(args MergeArgs) float64 { return 0.01 * megabytes(args.Domains.Blob) },
	Run: func(args MergeArgs, _ Progress) (MergeResult, error) {
		domains := slices.Clone(args.Domains.Get())
		for spot, domain := range domains {
			if domain >= 0 {
				domains[spot] = args.Into[domain]
			}
		}
		return MergeResult{Domains: Keep(domains)}, nil
	},
})
