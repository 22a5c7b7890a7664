package transport

const none = -1

// tree is a basis: a spanning tree whose nodes are the rows and then the columns.
// next and previous link them in a ring, in preorder, so each subtree is one stretch.
type tree struct {
	rows, root     int32
	nodes          []node
	next, previous []int32
	// last is the end of each node's stretch.
	last []int32
	// An arc's reduced cost is its cost, less its row's potential, plus its
	// column's. It is zero on the tree.
	potential []float64
}

type node struct {
	parent, size int32
	// flow is on the arc to the parent.
	flow int64
}

// newTree hangs the arcs of a spanning tree from the last row.
func newTree(rows, cols int, arcs []Flow) tree {
	count := rows + cols
	t := tree{
		rows: int32(rows), root: int32(rows - 1), nodes: make([]node, count), potential: make([]float64, count),
		next: make([]int32, count), previous: make([]int32, count), last: make([]int32, count),
	}
	touching := make([][]Flow, count)
	for _, a := range arcs {
		a.Col += t.rows
		touching[a.Row], touching[a.Col] = append(touching[a.Row], a), append(touching[a.Col], a)
	}
	tail := t.root
	var hang func(at, parent int32, flow int64) (size int32)
	hang = func(at, parent int32, flow int64) (size int32) {
		t.link(tail, at)
		tail, size = at, 1
		for _, a := range touching[at] {
			if other := a.Row + a.Col - at; other != parent {
				size += hang(other, at, a.Mass)
			}
		}
		t.nodes[at], t.last[at] = node{parent, size, flow}, tail
		return size
	}
	hang(t.root, none, 0)
	t.link(tail, t.root)
	return t
}

func (t *tree) link(first, second int32) { t.next[first], t.previous[second] = second, first }

// ends returns the row and column of the arc from a node to its parent.
func (t *tree) ends(child int32) (row, col int32) {
	parent := t.nodes[child].parent
	return min(child, parent), max(child, parent) - t.rows
}

// pivot brings in the arc between two nodes, whose reduced cost is negative.
func (t *tree) pivot(row, col int32, reduced float64) {
	join, leaving := t.cycle(row, col)
	inner, outer := row, col
	if leaving >= t.rows {
		inner, outer, reduced = col, row, -reduced
	}
	mass, moved := t.nodes[leaving].flow, t.nodes[leaving].size
	t.push(inner, join, mass, -moved)
	t.push(outer, join, mass, moved)
	t.detach(leaving)
	end := t.evert(inner, leaving, node{outer, moved, mass})
	t.attach(inner, end, outer)
	if rest := int32(len(t.nodes)) - moved; rest < moved {
		t.shift(t.next[end], t.previous[inner], rest, -reduced)
	} else {
		t.shift(inner, end, moved, reduced)
	}
}

// cycle returns where the paths up from a row and a column meet, and the node
// whose arc empties first as mass goes round: a row on the row's path, or a
// column on the column's.
func (t *tree) cycle(row, col int32) (join, leaving int32) {
	nodes, least := t.nodes, int64(1<<63-1)
	for row != col {
		if a, b := &nodes[row], &nodes[col]; a.size < b.size {
			if row < t.rows && a.flow < least {
				least, leaving = a.flow, row
			}
			row = a.parent
		} else {
			if col >= t.rows && b.flow < least {
				least, leaving = b.flow, col
			}
			col = b.parent
		}
	}
	return row, leaving
}

// push sends mass along one side of the cycle, whose arcs lose and gain in turn,
// and changes the size of each subtree on the way.
func (t *tree) push(from, join int32, mass int64, growth int32) {
	for from != join {
		n := &t.nodes[from]
		n.flow -= mass
		n.size += growth
		from, mass = n.parent, -mass
	}
}

// detach takes a subtree out of the ring.
func (t *tree) detach(top int32) {
	before, end := t.previous[top], t.last[top]
	t.link(before, t.next[end])
	t.replaceLast(t.nodes[top].parent, end, before)
}

// attach puts a stretch into the ring as the first child of parent.
func (t *tree) attach(first, end, parent int32) {
	t.link(end, t.next[parent])
	t.link(parent, first)
	t.replaceLast(parent, parent, end)
}

func (t *tree) replaceLast(from, old, end int32) {
	for ; from != none && t.last[from] == old; from = t.nodes[from].parent {
		t.last[from] = end
	}
}

// evert makes inner the top of the detached subtree, hung as given, and returns
// the subtree's new end. Each node on the way to the old top becomes the last
// child of its former child.
func (t *tree) evert(inner, top int32, hung node) (end int32) {
	end = t.last[inner]
	before, after := t.previous[inner], t.next[end]
	for at := inner; ; {
		old := t.nodes[at]
		t.nodes[at] = hung
		if at == top {
			break
		}
		up := old.parent
		// push has taken the whole subtree off this size, which leaves minus the new one.
		hung = node{at, -old.size, old.flow}
		earlier, later := t.previous[up], after
		if t.last[up] != t.last[at] {
			later = t.next[t.last[up]]
		}
		t.link(end, up)
		if end = before; t.last[up] != t.last[at] {
			t.link(before, after)
			end = t.last[up]
		}
		at, before, after = up, earlier, later
	}
	for at := top; at != t.nodes[inner].parent; at = t.nodes[at].parent {
		t.last[at] = end
	}
	return end
}

// shift adds to the potentials of a stretch. It walks in from both ends, since
// each step of one walk must wait for the step before.
func (t *tree) shift(first, end, count int32, change float64) {
	potential, next, previous := t.potential, t.next, t.previous
	for range count / 2 {
		potential[first] += change
		potential[end] += change
		first, end = next[first], previous[end]
	}
	if count%2 == 1 {
		potential[first] += change
	}
}
