package stkeep

import (
	"maps"
	"slices"

	"microtome/models/markers"
)

// Link is an edge of a receptor-gene network.
type Link struct {
	Domain         int
	Receptor, Gene int32
	// Kind says what Gene is to the receptor: one of the constants below.
	Kind string
}

// The kinds of link.
const (
	LigandLink      = "ligand"
	InteractionLink = "interaction"
	RegulatoryLink  = "regulatory"
)

// Priors are a sample's edges in the two networks of the gene module.
type Priors struct{ Interactions, Regulatory []Edge }

// ReceptorNetworks links each receptor that marks a domain, and that a specific
// pair signals to there, to those pairs' ligands and to its neighbours in the
// priors among the domain's markers and module genes.
func ReceptorNetworks(pairs []PairSummary, ranked [][]markers.Marker, modules []Module, priors Priors) []Link {
	neighbours := map[int32][]Link{}
	for _, pair := range pairs {
		neighbours[pair.To] = nil
	}
	for k, edges := range [][]Edge{priors.Interactions, priors.Regulatory} {
		for _, edge := range edges {
			for _, ends := range []Edge{edge, {edge.To, edge.From}} {
				if links, isReceptor := neighbours[ends.From]; isReceptor && edge.From != edge.To {
					neighbours[ends.From] = append(links, Link{Receptor: ends.From, Gene: ends.To, Kind: []string{InteractionLink, RegulatoryLink}[k]})
				}
			}
		}
	}
	var links []Link
	for domain, tests := range ranked {
		own, ligands := markerSet(tests), map[int32][]Link{}
		for _, pair := range pairs {
			if own[pair.To] && pair.ByDomain[domain].Specific {
				ligands[pair.To] = append(ligands[pair.To], Link{domain, pair.To, pair.From, LigandLink})
			}
		}
		for _, module := range modules {
			if module.Domain == domain {
				for _, gene := range module.Genes {
					own[int32(gene)] = true
				}
			}
		}
		for _, receptor := range slices.Sorted(maps.Keys(ligands)) {
			links = append(links, ligands[receptor]...)
			seen := map[Link]bool{}
			for _, link := range neighbours[receptor] {
				if link.Domain = domain; own[link.Gene] && !seen[link] {
					links, seen[link] = append(links, link), true
				}
			}
		}
	}
	return links
}

func markerSet(tests []markers.Marker) map[int32]bool {
	set := map[int32]bool{}
	for _, test := range tests {
		if IsMarker(test) {
			set[int32(test.Gene)] = true
		}
	}
	return set
}
