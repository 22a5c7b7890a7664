package tasks

import (
	"fmt"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/random"
	"microtome/models/stats"
	"microtome/settings"
)

// The numbers of domains that are tried when the user gives none.
const fewestDomains, mostDomains = 3, 12

// Encoding is a method's view of every spot: its parts, side by side.
type Encoding []Artifact[dataset.Dense]

func (e Encoding) joined() dataset.Dense {
	parts := make([]dataset.Dense, len(e))
	for i, part := range e {
		parts[i] = part.Get()
	}
	return dataset.Beside(parts...)
}

// ClusterArgs are an encoding and how many domains to find in it.
type ClusterArgs struct {
	Encoding Encoding
	// Domains may be settings.Auto.
	Domains int
	Seed    random.Stream
}

// ClusterResult gives each spot a domain, numbered from zero by falling size.
type ClusterResult struct {
	Domains Artifact[[]int]
	Metrics []Metric
	Notes   []string
}

// Cluster finds domains with a Gaussian mixture.
var Cluster = define(Kind[ClusterArgs, ClusterResult]{
	Name: "cluster", Version: 1,
	Seconds: func(args ClusterArgs) float64 {
		return 0.5 * float64(len(args.Encoding)) * megabytes(args.Encoding[0].Blob)
	},
	Run: func(args ClusterArgs, _ Progress) (result ClusterResult, err error) {
		x, count := args.Encoding.joined(), args.Domains
		if count == settings.Auto {
			if count, err = bestSeparated(x, args.Seed); err != nil {
				return result, err
			}
			result.Notes = []string{fmt.Sprintf("%d domains have the best silhouette among %d to %d; set domains to choose yourself", count, fewestDomains, mostDomains)}
		}
		fit, err := cluster.Mixture(x, cluster.Options{Components: count, Seed: args.Seed})
		if err != nil {
			return result, err
		}
		result.Domains = Keep(fit.Labels)
		result.Metrics = defined(Metric{"domains", float64(slices.Max(fit.Labels) + 1)}, Metric{"silhouette", stats.Silhouette(x, fit.Labels, args.Seed)})
		return result, nil
	},
})

func bestSeparated(x dataset.Dense, seed random.Stream) (int, error) {
	best, widest := fewestDomains, math.Inf(-1)
	for count := fewestDomains; count <= min(mostDomains, x.Rows/2); count++ {
		labels, err := cluster.KMeans(x, count, seed)
		if err != nil {
			return 0, err
		}
		if width := stats.Silhouette(x, labels, seed); width > widest {
			best, widest = count, width
		}
	}
	return best, nil
}
