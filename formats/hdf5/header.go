package hdf5

// The types of header message.
const (
	msgDataspace     = 0x01
	msgLinkInfo      = 0x02
	msgDatatype      = 0x03
	msgOldFill       = 0x04
	msgFill          = 0x05
	msgLink          = 0x06
	msgExternalFiles = 0x07
	msgLayout        = 0x08
	msgGroupInfo     = 0x0a
	msgFilters       = 0x0b
	msgAttribute     = 0x0c
	msgContinuation  = 0x10
	msgSymbolTable   = 0x11
	msgAttributeInfo = 0x15
)

type message struct {
	kind int
	// shared means that data only says where the message is.
	shared bool
	data   []byte
}

// A header holds the messages that describe one object.
type header struct {
	*file
	messages []message
}

func (f *file) readHeader(address int) header {
	w := f.walk()
	prefix := f.upTo(address, 40)
	modern := string(prefix.take(4)) == "OHDR"
	var first *cursor
	kindSize, padding := 2, 3
	if modern {
		prefix.skip(1)
		flags := prefix.uint(1)
		prefix.skipIf(flags&0x20 != 0, 16) // times
		prefix.skipIf(flags&0x10 != 0, 4)  // limits of compact attributes
		size := prefix.uint(1 << (flags & 3))
		first = w.visit(address, prefix.next+size+4).verified()
		first.skip(prefix.next)
		kindSize, padding = 1, flags&4/2 // the creation order takes two bytes
	} else {
		check(prefix.data[0] == 1, "object header")
		prefix.skip(4)
		first = w.visit(address+16, prefix.uint(4))
	}

	h := header{file: f}
	for blocks := []*cursor{first}; len(blocks) > 0; blocks = blocks[1:] {
		for c := blocks[0]; c.left() >= kindSize+3+padding; {
			kind, size, flags := c.uint(kindSize), c.uint(2), c.uint(1)
			c.skip(padding)
			body := c.sub(size)
			if kind != msgContinuation {
				h.messages = append(h.messages, message{kind, flags&2 != 0, body.data})
				continue
			}
			block := w.visit(body.address(), body.length())
			if modern {
				block.verified().expect("OCHK")
			}
			blocks = append(blocks, block)
		}
	}
	return h
}

// find returns the first message of a kind, or nil.
func (h header) find(kind int) *cursor {
	for _, m := range h.messages {
		if m.kind != kind {
			continue
		}
		if m.shared {
			return h.over(m.data).followShared(kind)
		}
		return h.over(m.data)
	}
	return nil
}

func (h header) require(kind int) *cursor {
	c := h.find(kind)
	check(c != nil, "dataset header")
	return c
}

// followShared returns a message, such as a named type, that another header holds.
func (c *cursor) followShared(kind int) *cursor {
	version, place := c.uint(1), c.uint(1)
	if version == 3 && place == 1 {
		unsupported("a table of shared header messages")
	}
	c.skipIf(version == 1, 6+c.lengthSize)
	for _, m := range c.readHeader(c.address()).messages {
		if m.kind == kind && !m.shared {
			return c.over(m.data)
		}
	}
	check(false, "shared message")
	return nil
}

// all returns the links or the attributes, from the header and from the dense
// storage that an info message points to.
func (h header) all(kind int) (found []*cursor) {
	for _, m := range h.messages {
		if m.kind == kind {
			if m.shared {
				unsupported("a table of shared header messages")
			}
			found = append(found, h.over(m.data))
		}
	}
	infoKind, orderSize, hashSize := msgLinkInfo, 8, 4
	if kind == msgAttribute {
		infoKind, orderSize, hashSize = msgAttributeInfo, 2, 0
	}
	info := h.find(infoKind)
	if info == nil {
		return found
	}
	info.skip(1)
	info.skipIf(info.uint(1)&1 != 0, orderSize)
	heapAddress, names := info.address(), info.address()
	if heapAddress == undefined {
		return found
	}
	heap := h.readFractalHeap(heapAddress)
	h.eachRecord(names, func(record *cursor) {
		record.skip(hashSize)
		found = append(found, heap.get(record.sub(heap.idSize)))
	})
	return found
}
