package hdf5

// A fractalHeap holds the links of a large group, or an object's many attributes.
type fractalHeap struct {
	*walk
	idSize, idOffsetSize, idLengthSize int
	// The doubling table: rows of width blocks, whose size doubles from the third row on.
	width, startSize, maxDirectSize int
	root, rootRows                  int
	// huge maps the id of an object that is stored apart to its address and length.
	huge map[int][2]int
}

func (f *file) readFractalHeap(address int) *fractalHeap {
	h := &fractalHeap{walk: f.walk(), huge: map[int][2]int{}}
	c := f.upTo(address, 160).expect("FRHP")
	c.skip(1)
	h.idSize = c.uint(2)
	if c.uint(2) != 0 {
		unsupported("compressed links")
	}
	c.skip(1)
	maxManagedSize, _, hugeTree := c.uint(4), c.length(), c.address()
	c.skip(9*f.lengthSize + f.offsetSize) // statistics
	h.width, h.startSize, h.maxDirectSize = c.uint(2), c.length(), c.length()
	h.idOffsetSize = ceilDiv(c.uint(2), 8)
	h.idLengthSize = min(ceilDiv(log2(h.maxDirectSize), 8), bytesFor(maxManagedSize))
	c.skip(2)
	h.root, h.rootRows = c.address(), c.uint(2)
	c.verify()
	check(h.width > 0 && h.startSize > 0 && h.startSize <= h.maxDirectSize, "fractal heap")
	if hugeTree != undefined {
		f.eachRecord(hugeTree, func(record *cursor) {
			place := [2]int{record.address(), record.length()}
			h.huge[record.length()] = place
		})
	}
	return h
}

func (h *fractalHeap) get(id *cursor) *cursor {
	const managed, huge = 0, 1
	switch first := id.uint(1); first >> 4 {
	case managed:
		return h.visit(h.locate(id.uint(h.idOffsetSize)), id.uint(h.idLengthSize))
	case huge:
		place := h.huge[id.uint(min(id.left(), 8))]
		return h.visit(place[0], place[1])
	default: // tiny, and held in the id itself
		return id.sub(first&15 + 1)
	}
}

// locate turns an offset in the heap into an address in the file.
func (h *fractalHeap) locate(offset int) int {
	block := h.root
	for indirect := h.rootRows > 0; indirect; {
		row, size := 0, h.startSize
		for ; offset >= product(h.width, size); row++ {
			offset -= h.width * size
			if row > 0 {
				size *= 2
			}
		}
		entries := block + 5 + h.offsetSize + h.idOffsetSize
		block = h.at(entries+(row*h.width+offset/size)*h.offsetSize, h.offsetSize).address()
		check(block != undefined, "fractal heap block")
		offset %= size
		indirect = size > h.maxDirectSize
	}
	return block + offset
}

// A globalHeap holds the text of variable-length strings, by collection and index.
type globalHeap struct {
	*walk
	collections map[int]map[int]string
}

// get decodes one element of a variable-length string type.
func (h *globalHeap) get(element *cursor) string {
	length, address, index := element.uint(4), element.address(), element.uint(4)
	if length == 0 {
		return ""
	}
	if h.collections[address] == nil {
		h.collections[address] = h.readCollection(address)
	}
	text := h.collections[address][index]
	check(length <= len(text), "string")
	return text[:length]
}

func (h *globalHeap) readCollection(address int) map[int]string {
	prefixSize := roundUp(8+h.lengthSize, 8) // of the collection, and of each object
	prefix := h.at(address, prefixSize).expect("GCOL")
	prefix.skip(4)
	c := h.visit(address, prefix.length())
	c.skip(prefixSize)
	text := string(c.data) // one allocation for all the strings
	objects := make(map[int]string, min(len(text)/32, 1<<16))
	for c.left() >= prefixSize {
		index := c.uint(2)
		if index == 0 { // the free space
			break
		}
		c.skip(6)
		size := c.length()
		c.skip(prefixSize - 8 - h.lengthSize)
		start := c.next
		c.skip(roundUp(size, 8))
		objects[index] = text[start : start+size]
	}
	return objects
}
