package community

import "microtome/dataset"

// network is a graph whose nodes may stand for groups of nodes. Its rows are
// unsorted and leave out the links within a node, which strength still counts.
type network struct {
	*dataset.Sparse
	strength []float64
}

// merge returns the network with one node for each group.
func (net network) merge(group []int32, groups int, links *tally) network {
	// Each group's members form a chain, with links one higher than the node.
	first, next := make([]int32, groups), make([]int32, net.Rows)
	for v := net.Rows - 1; v >= 0; v-- {
		first[group[v]], next[v] = int32(v+1), first[group[v]]
	}
	merged := network{dataset.NewSparse(groups), make([]float64, groups)}
	merged.Index, merged.Value = make([]int32, 0, len(net.Index)/3), make([]float32, 0, len(net.Index)/3)
	for g, member := range first {
		for ; member != 0; member = next[member-1] {
			merged.strength[g] += net.strength[member-1]
			links.add(net, member-1, group)
		}
		for _, other := range links.labels {
			if int(other) != g {
				merged.Append(other, float32(links.weight[other]))
			}
		}
		merged.EndRow()
		links.clear()
	}
	return merged
}

// strengthOf returns the total strength under each label.
func (net network) strengthOf(labels []int32) []float64 {
	totals := make([]float64, net.Rows)
	for v, label := range labels {
		totals[label] += net.strength[v]
	}
	return totals
}

// tally adds up the weight of links by the label at their far end.
type tally struct {
	labels []int32 // those met, in order
	weight []float64
	met    []uint8
}

func newTally(n int) *tally {
	return &tally{labels: make([]int32, 0, n+1), weight: make([]float64, n), met: make([]uint8, n)}
}

// add counts the links of node v. It does not branch on whether a label is new,
// which no processor could predict.
func (t *tally) add(net network, v int32, label []int32) {
	labels, n := t.labels[:cap(t.labels)], len(t.labels)
	weight, met := t.weight, t.met[:len(t.weight)]
	others, weights := net.Row(int(v))
	for k, u := range others {
		c := label[u]
		weight[c] += float64(weights[k])
		labels[n] = c
		n += int(1 - met[c])
		met[c] = 1
	}
	t.labels = labels[:n]
}

func (t *tally) clear() {
	for _, c := range t.labels {
		t.weight[c], t.met[c] = 0, 0
	}
	t.labels = t.labels[:0]
}
