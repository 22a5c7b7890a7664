package community

import (
	"slices"

	"microtome/dataset"
	"microtome/models/neighbors"
)

// PAGA returns the connectivity of each pair of groups (Wolf et al. 2019;
// scanpy's model v1.2): the number of neighbour links between them over the number
// expected by chance, capped at 1. Rows with a negative label are left out.
func PAGA(lists neighbors.Lists, labels []int) dataset.Dense {
	groups := max(slices.Max(labels)+1, 0)
	between := make([]float64, groups*groups)
	size, outgoing, rows := make([]float64, groups), make([]float64, groups), 0.0
	for i, a := range labels {
		if a < 0 {
			continue
		}
		rows++
		size[a]++
		index, _ := lists.Row(i)
		for _, j := range index {
			if b := labels[j]; b >= 0 {
				outgoing[a]++
				between[a*groups+b]++
			}
		}
	}
	connectivity := dataset.NewDense(groups, groups)
	for a := range groups {
		for b := range groups {
			if observed := between[a*groups+b] + between[b*groups+a]; a != b && observed > 0 {
				expected := (outgoing[a]*size[b] + outgoing[b]*size[a]) / (rows - 1)
				connectivity.Row(a)[b] = float32(min(observed/expected, 1))
			}
		}
	}
	return connectivity
}
