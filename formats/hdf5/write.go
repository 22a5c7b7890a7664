package hdf5

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

const superblockSize = 48

// A writer lays a file out from the leaves up. The superblock comes first and
// states the file's length, so the compressed pieces wait in memory until then.
type writer struct {
	pieces [][]byte
	end    int
	heap   collection
}

// Write writes the tree below root as a file that HDF5 1.8 and later can read.
// Arrays are compressed with gzip, and equal trees give equal bytes.
func Write(out io.Writer, root Node) (err error) {
	defer catch(&err, "")
	w := &writer{end: superblockSize}
	address := w.object(root)
	w.closeCollection()

	const version = 2
	buffered := bufio.NewWriterSize(out, 1<<16)
	superblock := record(signature).uint(1, version, 8, 8, 0).uint(8, 0, undefined, w.end, address).withChecksum()
	for _, piece := range slices.Insert(w.pieces, 0, []byte(superblock)) {
		if _, err := buffered.Write(piece); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// add appends a piece to the file and returns its address.
func (w *writer) add(piece []byte) int {
	w.pieces = append(w.pieces, piece)
	w.end += len(piece)
	return w.end - len(piece)
}

func (w *writer) object(n Node) int {
	const utf8 = 1
	var messages record
	if n.Members == nil {
		messages = w.dataset(n)
	} else {
		messages = messages.message(msgLinkInfo, record{0, 0}.uint(8, undefined, undefined)).message(msgGroupInfo, record{0, 0})
	}
	for _, name := range slices.Sorted(maps.Keys(n.Members)) {
		if name == "" || name == "." || strings.ContainsAny(name, "/\x00") {
			fail(fmt.Errorf("%q cannot name an HDF5 object", name))
		}
		const version, flags = 1, 0x11 // a character set, and two bytes of length
		link := record{version, flags, utf8}.uint(2, len(name)).text(name).uint(8, w.object(n.Members[name]))
		messages = messages.message(msgLink, link)
	}
	for _, name := range slices.Sorted(maps.Keys(n.Attrs)) {
		const version = 3
		value := n.Attrs[name]
		space := value.dataspace()
		attribute := record{version, 0}.uint(2, len(name)+1, len(value.datatype), len(space)).uint(1, utf8)
		messages = messages.message(msgAttribute, attribute.text(name+"\x00").raw(value.datatype).raw(space).raw(w.elements(value)))
	}
	const version, flags = 2, 2 // four bytes of length
	return w.add(record("OHDR").uint(1, version, flags).uint(4, len(messages)).raw(messages).withChecksum())
}

func (r record) message(kind int, body []byte) record {
	if len(body) > math.MaxUint16 {
		fail(fmt.Errorf("a name or an attribute takes %d bytes, and HDF5 allows %d", len(body), math.MaxUint16))
	}
	return r.uint(1, kind).uint(2, len(body)).uint(1, 0).raw(body)
}

func (w *writer) dataset(n Node) record {
	const minCompressed = 4096 // a chunk index takes half of this
	const layoutVersion, contiguous, chunked = 3, 1, 2
	const fillVersion, fillIfSet, allocateLate, allocateIncrementally = 3, 2 << 2, 2, 3
	data := w.elements(n)
	messages := record{}.message(msgDataspace, n.dataspace()).message(msgDatatype, n.datatype)
	if len(data) < minCompressed {
		address := undefined
		if len(data) > 0 {
			address = w.add(data)
		}
		return messages.message(msgFill, record{fillVersion, fillIfSet | allocateLate}).
			message(msgLayout, record{layoutVersion, contiguous}.uint(8, address, len(data)))
	}
	chunkShape, index := w.chunks(n, data)
	return messages.message(msgFill, record{fillVersion, fillIfSet | allocateIncrementally}).
		message(msgFilters, pipeline(n.elementSize)).
		message(msgLayout, record{layoutVersion, chunked}.uint(1, len(chunkShape)).uint(8, index).uint(4, chunkShape...))
}

// elements returns a node's values as they are stored, having put its strings in the heap.
func (w *writer) elements(n Node) []byte {
	data := record(n.data)
	for _, text := range n.text {
		data = w.putString(data, text)
	}
	if len(data) != product(n.shape...)*n.elementSize || n.datatype == nil {
		fail(fmt.Errorf("%d bytes of values do not fill the shape %v", len(data), n.shape))
	}
	return data
}
