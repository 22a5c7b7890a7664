package tasks

import (
	"math"
	"slices"
	"strings"

	"microtome/models/stats"
)

// Metric is one figure for metrics.csv.
type Metric struct {
	Name  string
	Value float64
}

// defined drops the metrics that have no value for their input.
func defined(metrics ...Metric) []Metric {
	return slices.DeleteFunc(metrics, func(metric Metric) bool { return math.IsNaN(metric.Value) })
}

// ScoreArgs are domains and the labels to compare them with.
type ScoreArgs struct {
	Domains Artifact[[]int]
	Labels  Artifact[Truth]
	// Ignore lists labels that count as blank, in any letter case.
	Ignore []string
}

// ScoreResult holds the metrics that are defined.
type ScoreResult struct {
	Metrics []Metric
}

// Score compares domains with labels, over the spots that have one.
var Score = define(Kind[ScoreArgs, ScoreResult]{
	Name: "score", Version: 1,
	Seconds: func(args ScoreArgs) float64 { return 0.02 * megabytes(args.Labels.Blob) },
	Run: func(args ScoreArgs, _ Progress) (ScoreResult, error) {
		var labels []string
		var domains []int
		for spot, label := range args.Labels.Get().without(args.Ignore) {
			if label != "" {
				labels, domains = append(labels, label), append(domains, args.Domains.Get()[spot])
			}
		}
		truth := stats.Codes(labels)
		return ScoreResult{Metrics: defined(
			Metric{"ari", stats.ARI(truth, domains)},
			Metric{"nmi", stats.NMI(truth, domains)},
			Metric{"scored_spots", float64(len(labels))},
		)}, nil
	},
})

// without blanks the ignored labels, in any letter case.
func (t Truth) without(ignore []string) Truth {
	kept := slices.Clone(t)
	for spot, label := range t {
		if slices.ContainsFunc(ignore, func(ignored string) bool { return strings.EqualFold(ignored, label) }) {
			kept[spot] = ""
		}
	}
	return kept
}
