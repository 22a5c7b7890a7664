package hdf5

import "slices"

// The kinds of chunk index.
const (
	indexBTree1 = iota
	indexSingle
	indexImplicit
	indexFixedArray
	indexExtensibleArray
	indexBTree2
)

// maxExpansion is a little above the best ratio that deflate can reach.
const maxExpansion = 1040

type chunkIndex struct {
	*storage
	kind, root int
	limits     []int
	// plainEdges means that chunks which overhang the dataset are not filtered.
	plainEdges bool
	single     chunk

	found      []chunk
	foundBytes int
}

func (s *storage) readChunkLayout(c *cursor, version int, limits []int) *chunkIndex {
	x := &chunkIndex{storage: s, limits: limits}
	flags, fieldSize := 0, 4
	if version > 3 {
		flags = c.uint(1)
	}
	check(c.uint(1) == len(limits)+1 && len(limits) > 0, "chunk rank")
	if version > 3 {
		fieldSize = c.uint(1)
	} else {
		x.root = c.address()
	}
	for range limits {
		s.chunkShape = append(s.chunkShape, c.uint(fieldSize))
	}
	check(c.uint(fieldSize) == s.elementSize && s.chunkBytes() > 0 && s.chunkBytes() < 1<<32, "chunk shape")
	if version == 3 {
		return x
	}
	x.kind, x.plainEdges, x.single.size = c.uint(1), flags&1 != 0, s.chunkBytes()
	check(x.kind >= indexSingle && x.kind <= indexBTree2, "chunk index")
	if x.kind == indexSingle && flags&2 != 0 {
		x.single = chunk{size: c.length(), skipped: c.uint(4)}
	}
	c.skip([]int{indexFixedArray: 1, indexExtensibleArray: 5, indexBTree2: 6}[x.kind]) // repeated in the index's header
	x.root = c.address()
	return x
}

// list returns the chunks that were written, in row-major order.
func (x *chunkIndex) list() []chunk {
	if x.root == undefined {
		return nil
	}
	rank := len(x.shape)
	switch x.kind {
	case indexBTree1:
		x.walk().eachLeaf(x.root, 16+8*rank, func(key *cursor, address int) {
			found := chunk{address: address, size: key.uint(4), skipped: key.uint(4)}
			for range rank {
				found.origin = append(found.origin, key.uint(8))
			}
			x.add(found)
		})
	case indexSingle:
		x.single.address = x.root
		x.addNumbered(0, x.single)
	case indexImplicit:
		count, size := product(x.grid(x.limits)...), x.chunkBytes()
		x.checkRange(x.root, product(count, size))
		for i := range count {
			x.addNumbered(i, chunk{address: x.root + i*size, size: size})
		}
	case indexFixedArray:
		x.eachFixedEntry(x.root, x.addEntry)
	case indexExtensibleArray:
		x.eachExtensibleEntry(x.root, x.addEntry)
	case indexBTree2:
		x.eachRecord(x.root, func(record *cursor) {
			found := x.entry(record.sub(record.left() - 8*rank))
			for _, side := range x.chunkShape {
				found.origin = append(found.origin, product(record.uint(8), side))
			}
			x.add(found)
		})
	}
	slices.SortFunc(x.found, func(a, b chunk) int { return slices.Compare(a.origin, b.origin) })
	for i := 1; i < len(x.found); i++ {
		check(!slices.Equal(x.found[i-1].origin, x.found[i].origin), "chunk index, which lists a chunk twice")
	}
	return x.found
}

// entry decodes an address, which in a filtered dataset has a size and a mask after it.
func (x *chunkIndex) entry(c *cursor) chunk {
	found := chunk{address: c.address(), size: x.chunkBytes()}
	if c.left() > 0 {
		found.size, found.skipped = c.uint(c.left()-4), c.uint(4)
	}
	return found
}

func (x *chunkIndex) addEntry(number int, entry *cursor) {
	if found := x.entry(entry); found.address != undefined {
		x.addNumbered(number, found)
	}
}

// addNumbered places a chunk by its row-major number in the largest shape that
// the dataset may take. An unlimited dimension counts as the first.
func (x *chunkIndex) addNumbered(number int, found chunk) {
	grid, slowest := x.grid(x.limits), max(0, slices.Index(x.limits, undefined))
	found.origin = make([]int, len(grid))
	for d, count := range slices.Backward(grid) {
		if d != slowest {
			check(count > 0, "chunk index")
			found.origin[d], number = number%count*x.chunkShape[d], number/count
		}
	}
	found.origin[slowest] = product(number, x.chunkShape[slowest])
	x.add(found)
}

func (x *chunkIndex) add(found chunk) {
	for d, start := range found.origin {
		check(start%x.chunkShape[d] == 0, "chunk position")
		if start >= x.shape[d] { // left over from before the dataset shrank
			return
		}
		if x.plainEdges && start+x.chunkShape[d] > x.shape[d] {
			found.skipped = -1
		}
	}
	x.checkFilters(found.skipped)
	x.checkRange(found.address, found.size)
	x.foundBytes += found.size
	check(x.foundBytes <= x.size && x.chunkBytes()/maxExpansion <= found.size && found.size > 0, "chunk size")
	x.found = append(x.found, found)
}
