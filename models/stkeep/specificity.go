package stkeep

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"microtome/dataset"
	"microtome/models/markers"
)

// Activity describes one ligand-receptor pair in one domain.
type Activity struct {
	// Strength and Score are means over the domain's spots.
	Strength, Score float64
	// Test compares the strength there with that in the other domains.
	Test markers.Marker
	// Specific says that the test meets the thresholds of a marker.
	Specific bool
}

// PairSummary describes one pair in all domains.
type PairSummary struct {
	Edge
	ByDomain []Activity
	// Gini runs from 0, for a strength that is equal in all c domains, to (c-1)/c
	// for one that is confined to Top, the domain where it is highest.
	Gini float64
	Top  int
}

// Summarize describes each pair of the signals by domain.
func Summarize(signals Signals, domains []int) ([]PairSummary, error) {
	ranked, err := markers.Rank(dataset.SparseOf(signals.Strength), domains)
	if err != nil {
		return nil, err
	}
	strengths, scores := domainMeans(signals.Strength, domains), domainMeans(signals.Score, domains)
	summaries := make([]PairSummary, len(signals.Pairs))
	for k, pair := range signals.Pairs {
		summaries[k] = PairSummary{Edge: pair, Gini: gini(strengths[k]), Top: floats.MaxIdx(strengths[k])}
		for domain := range ranked {
			summaries[k].ByDomain = append(summaries[k].ByDomain,
				Activity{Strength: strengths[k][domain], Score: scores[k][domain], Test: markers.Marker{P: 1, AdjustedP: 1}})
		}
	}
	for domain, tests := range ranked {
		for _, test := range tests {
			activity := &summaries[test.Gene].ByDomain[domain]
			activity.Test, activity.Specific = test, IsMarker(test)
		}
	}
	return summaries, nil
}

// domainMeans returns each column's mean in each domain.
func domainMeans(x dataset.Dense, domains []int) [][]float64 {
	means := make([][]float64, x.Cols)
	for _, spots := range members(domains) {
		sums := make([]float64, x.Cols)
		for _, spot := range spots {
			for col, value := range x.Row(spot) {
				sums[col] += float64(value)
			}
		}
		for col, sum := range sums {
			means[col] = append(means[col], sum/float64(max(len(spots), 1)))
		}
	}
	return means
}

func gini(means []float64) float64 {
	var differences float64
	for _, a := range means {
		for _, b := range means {
			differences += math.Abs(a - b)
		}
	}
	if differences == 0 {
		return 0
	}
	return differences / (2 * float64(len(means)) * floats.Sum(means))
}
