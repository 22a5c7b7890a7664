package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/domains"
	"microtome/models/reduce"
)

const (
	// Two domains are listed and never chosen, as names can merge domains and nothing splits them.
	fewestListed, fewestChosen = 2, 3
	// A second range is tried only if the best count lies at the end of the first.
	firstRange, secondRange = 13, 30
	spotsPerDomain          = 10
)

// scanCounts chooses the number of domains whose consensus is worth most.
func (args SurveyArgs) scanCounts() (SurveyResult, error) {
	profile, observed, yardstick := args.Encoding.joined(), args.Observed.Get(), args.Yardstick.Get()
	if args.Algorithm == Consensus {
		yardstick = profile.SelectRows(observed)
	} else {
		components, err := reduce.DensePCA(profile, reduce.Options{Components: profile.Cols})
		if profile = components.Scores; err != nil {
			return SurveyResult{}, err
		}
	}
	var candidates []Candidate
	var best Candidate
	for _, end := range []int{firstRange, secondRange} {
		fewest, most := fewestListed+len(candidates), min(end, max(fewestChosen, len(observed)/spotsPerDomain))
		if fewest > most || candidates != nil && best.Domains < fewest-2 {
			break
		}
		results, err := domains.Survey(profile, args.Graph.Get(), fewest, most, args.Seed)
		if err != nil {
			return SurveyResult{}, err
		}
		for i, result := range results {
			worth := cluster.Worth(yardstick, dataset.Pick(result.Labels, observed))
			candidates = append(candidates, Candidate{Domains: fewest + i, Stability: result.Stability, Score: worth})
		}
		best = slices.MaxFunc(candidates[fewestChosen-fewestListed:], func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) })
	}
	candidates[best.Domains-fewestListed].Chosen = true
	return SurveyResult{
		Domains: best.Domains, Candidates: Keep(candidates),
		Reason: fmt.Sprintf("%d domains (stability %.2f) score best among %d to %d, where each must halve the variation left within domains",
			best.Domains, best.Stability, fewestChosen, candidates[len(candidates)-1].Domains),
	}, nil
}
