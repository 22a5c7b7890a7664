package community

import "slices"

// move puts each node in the community that suits it best, and looks again at
// the neighbours of any node that moved. It returns the gain.
func (o *optimizer) move(net network, community []int32) (gain float64) {
	n := net.Rows
	strength, size := net.strengthOf(community), make([]int32, n)
	for _, c := range community {
		size[c]++
	}
	unused := slices.DeleteFunc(singletons(n), func(c int32) bool { return size[c] > 0 })
	queue, queued := o.shuffled(n), slices.Repeat([]bool{true}, n)
	for head, tail := 0, n; head < tail; head++ {
		v := queue[head%n]
		queued[v] = false
		own, cost := community[v], o.penalty*net.strength[v]
		strength[own] -= net.strength[v]
		size[own]--

		o.links.add(net, v, community)
		staying := o.links.weight[own] - cost*strength[own]
		// The margin stops rounding errors from moving a node back and forth.
		best, highest := own, staying+1e-10*net.strength[v]
		for _, c := range o.links.labels {
			if worth := o.links.weight[c] - cost*strength[c]; worth > highest {
				best, highest = c, worth
			}
		}
		o.links.clear()
		if highest < 0 && size[own] > 0 { // better off alone
			best, highest, unused = unused[len(unused)-1], 0, unused[:len(unused)-1]
		}

		community[v] = best
		strength[best] += net.strength[v]
		size[best]++
		if best == own {
			continue
		}
		gain += highest - staying
		if size[own] == 0 {
			unused = append(unused, own)
		}
		others, _ := net.Row(int(v))
		for _, u := range others {
			if !queued[u] && community[u] != best {
				queue[tail%n], queued[u] = u, true
				tail++
			}
		}
	}
	return gain
}

// refine splits each community into parts, by letting lone nodes join the part
// that gains most. Only those well connected to their community take part.
func (o *optimizer) refine(net network, community []int32) []int32 {
	whole := net.strengthOf(community)
	part, strength := singletons(net.Rows), slices.Clone(net.strength)
	grown := make([]bool, net.Rows)
	outward := make([]float64, net.Rows) // from a part to the rest of its community
	for v, c := range community {
		others, weights := net.Row(v)
		sum := 0.0
		for k, u := range others {
			if community[u] == c {
				sum += float64(weights[k])
			}
		}
		outward[v] = sum
	}
	// A part is named after its first node, and so shares that node's community.
	wellConnected := func(p int32) bool {
		return outward[p] >= o.penalty*strength[p]*(whole[community[p]]-strength[p])
	}
	for _, v := range o.shuffled(net.Rows) {
		if grown[v] || !wellConnected(v) {
			continue
		}
		o.links.add(net, v, part)
		best, highest, cost := v, 0.0, o.penalty*strength[v]
		for _, p := range o.links.labels {
			worth := o.links.weight[p] - cost*strength[p]
			if worth > highest && community[p] == community[v] && wellConnected(p) {
				best, highest = p, worth
			}
		}
		if best != v {
			part[v], grown[best] = best, true
			strength[best] += strength[v]
			outward[best] += outward[v] - 2*o.links.weight[best]
		}
		o.links.clear()
	}
	return part
}
