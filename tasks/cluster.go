package tasks

import (
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/community"
	"microtome/models/domains"
	"microtome/models/neighbors"
	"microtome/models/random"
	"microtome/models/stkeep"
)

// Algorithm is a way to find domains, as cluster.method spells it.
type Algorithm string

// The algorithms.
const (
	Consensus Algorithm = "consensus"
	Mixture   Algorithm = "mixture"
	Leiden    Algorithm = "leiden"
	Louvain   Algorithm = "louvain"
	// SharedNeighbours is Louvain on Seurat's graph.
	SharedNeighbours Algorithm = "snn"
)

// Modular reports whether the algorithm divides a neighbour graph, at some resolution.
func (a Algorithm) Modular() bool { return a == Leiden || a == Louvain || a == SharedNeighbours }

func (a Algorithm) community() community.Method {
	if a == Louvain {
		return community.Louvain
	}
	return community.Leiden
}

// Clustering is what to divide into domains, and how.
type Clustering struct {
	Encoding Encoding
	// Among, if given, lists the only spots to divide. The others get the domain -1.
	Among Artifact[[]int]
	// Graph is the spots' spatial graph, for Consensus and for a Survey.
	Graph     Artifact[*dataset.Sparse]
	Algorithm Algorithm
	Seed      random.Stream
}

func (c Clustering) rows() dataset.Dense {
	if among := c.Among.Get(); among != nil {
		return c.Encoding.joined().SelectRows(among)
	}
	return c.Encoding.joined()
}

func (c Clustering) connectivities(rows dataset.Dense) (*dataset.Sparse, error) {
	lists, err := neighbors.Find(rows, neighbors.DefaultK, c.Seed)
	if err != nil {
		return nil, err
	}
	return lists.Connectivities(), nil
}

// ClusterArgs give the number of domains, or else a Modular algorithm's resolution.
type ClusterArgs struct {
	Clustering
	Domains    int
	Resolution float64
}

// ClusterResult gives each spot a domain, numbered from zero by falling size.
type ClusterResult struct {
	Domains  Artifact[[]int]
	Count    int
	Metrics  []Metric
	Warnings []string
}

// Cluster finds domains.
var Cluster = define(Kind[ClusterArgs, ClusterResult]{
	Name: "cluster", Version: 1,
	Seconds: func(args ClusterArgs) float64 { return args.Encoding.megabytes() },
	Run: func(args ClusterArgs, _ Progress) (result ClusterResult, err error) {
		labels, metrics, err := args.divide(args.rows())
		if err != nil {
			return result, err
		}
		result.Count, result.Metrics = slices.Max(labels)+1, metrics
		if args.Domains > 0 && result.Count != args.Domains {
			result.Warnings = []string{fmt.Sprintf("%s found %d domains, the nearest that it could get to %d", args.Algorithm, result.Count, args.Domains)}
		}
		if among := args.Among.Get(); among != nil {
			labels = spread(labels, among, args.Encoding[0].Get().Rows)
		}
		result.Domains = Keep(labels)
		return result, nil
	},
})

func (args ClusterArgs) divide(rows dataset.Dense) ([]int, []Metric, error) {
	switch args.Algorithm {
	case Consensus:
		found, err := domains.Consensus(rows, args.Graph.Get(), args.Domains, args.Seed)
		return found.Labels, defined(Metric{"stability", found.Stability}), err
	case SharedNeighbours:
		found, err := stkeep.Louvain(rows, args.Domains, args.Resolution, args.Seed)
		return found.Labels, []Metric{{"resolution", found.Resolution}}, err
	case Mixture:
		fit, err := cluster.Mixture(rows, cluster.Options{Components: args.Domains, Seed: args.Seed})
		if err != nil {
			return nil, nil, err
		}
		return fit.Labels, nil, nil
	}
	links, err := args.connectivities(rows)
	if err != nil {
		return nil, nil, err
	}
	var found community.Partition
	if args.Domains > 0 {
		found, _ = args.Algorithm.community().WithCount(links, args.Domains, args.Seed)
	} else {
		found = args.Algorithm.community().AtResolution(links, args.Resolution, args.Seed)
	}
	return found.Labels, []Metric{{"resolution", found.Resolution}}, nil
}
