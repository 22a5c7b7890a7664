// Package impute carries labels and expression from the observed nodes of a
// section to the others, by boosted trees on STForte's encodings.
package impute

import (
	"errors"
	"slices"

	"microtome/dataset"
	"microtome/models/boost"
)

// Section describes every node, observed or not.
type Section struct {
	Points []dataset.Point
	// Observed lists the nodes that were measured, ascending.
	Observed []int
	Topo     dataset.Dense
	// Profile is the default recipe's. Without one, the paper's trees are used.
	Profile dataset.Dense
}

func (s Section) unobserved() (nodes []int) {
	for node := range s.Points {
		if _, observed := slices.BinarySearch(s.Observed, node); !observed {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// Labels takes a label for each observed node, negative where there is none, and
// returns one for every node. Confidence is the probability of a predicted label,
// and one for a given label.
func (s Section) Labels(given []int) (labels []int, confidence []float32, err error) {
	labels, confidence = make([]int, len(s.Points)), make([]float32, len(s.Points))
	for k, node := range s.Observed {
		labels[node], confidence[node] = given[k], 1
	}
	unobserved := s.unobserved()
	if len(unobserved) == 0 {
		return labels, confidence, nil
	}
	if slices.Max(given) < 0 {
		return nil, nil, errors.New("no observed spot has a value to carry")
	}
	trees, err := boost.FitClassifier(s.Topo.SelectRows(s.Observed), given, boost.Defaults())
	if err != nil {
		return nil, nil, err
	}
	predicted, chances, err := trees.Predict(s.Topo.SelectRows(unobserved))
	for k := range predicted {
		labels[unobserved[k]], confidence[unobserved[k]] = predicted[k], chances[k]
	}
	return labels, confidence, err
}

// Expression takes a row for each observed node, and returns one for every node.
// Predictions below zero are clipped.
func (s Section) Expression(measured dataset.Dense) (dataset.Dense, error) {
	all := dataset.NewDense(len(s.Points), measured.Cols)
	for k, node := range s.Observed {
		copy(all.Row(node), measured.Row(k))
	}
	unobserved := s.unobserved()
	if len(unobserved) == 0 || measured.Cols == 0 {
		return all, nil
	}
	trees, err := boost.FitRegressors(s.Topo.SelectRows(s.Observed), measured, boost.Defaults())
	if err != nil {
		return all, err
	}
	predicted, err := trees.Predict(s.Topo.SelectRows(unobserved))
	for k := range predicted.Rows {
		for gene, value := range predicted.Row(k) {
			all.Row(unobserved[k])[gene] = max(value, 0)
		}
	}
	return all, err
}
