package hdf5

// eachLeaf visits the children of the lowest nodes of a version 1 B-tree, each
// with the key before it.
func (w *walk) eachLeaf(address, keySize int, visit func(key *cursor, child int)) {
	prefixSize := 8 + 2*w.offsetSize
	var descend func(address, above int)
	descend = func(address, above int) {
		prefix := w.at(address, prefixSize).expect("TREE")
		prefix.skip(1)
		level, children := prefix.uint(1), prefix.uint(2)
		check(level < above, "B-tree level")
		node := w.visit(address+prefixSize, children*(keySize+w.offsetSize))
		for range children {
			key, child := node.sub(keySize), node.address()
			if level == 0 {
				visit(key, child)
			} else {
				descend(child, level)
			}
		}
	}
	descend(address, 256)
}

// eachRecord visits the records of a version 2 B-tree, in no useful order.
func (f *file) eachRecord(address int, visit func(record *cursor)) {
	const prefixSize, checksumSize = 6, 4
	c := f.upTo(address, 64).expect("BTHD")
	c.skip(2)
	nodeSize, recordSize, depth := c.uint(4), c.uint(2), c.uint(2)
	c.skip(2)
	root, rootRecords, _ := c.address(), c.uint(2), c.length()
	c.verify()
	room := nodeSize - prefixSize - checksumSize
	check(recordSize > 0 && room >= recordSize && depth < 32, "B-tree header")

	// A pointer to a child holds counts, in as few bytes as a full tree would need.
	capacity := room / recordSize
	countSize := bytesFor(capacity)
	pointerSize := []int{0, f.offsetSize + countSize}
	for level := 1; level < depth; level++ {
		records := max(0, room-pointerSize[level]) / (recordSize + pointerSize[level])
		capacity = product(records+1, capacity) + records
		pointerSize = append(pointerSize, pointerSize[1]+bytesFor(capacity))
	}

	w := f.walk()
	var descend func(address, records, level int)
	descend = func(address, records, level int) {
		node := w.visit(address, prefixSize+records*recordSize+(records+1)*pointerSize[level]+checksumSize).verified()
		node.skip(prefixSize)
		for range records {
			visit(node.sub(recordSize))
		}
		for level > 0 && node.left() > 0 {
			pointer := node.sub(pointerSize[level])
			descend(pointer.address(), pointer.uint(countSize), level-1)
		}
	}
	if root != undefined {
		descend(root, rootRecords, depth)
	}
}
