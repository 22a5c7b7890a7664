package hdf5

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// A filter is a step of a dataset's pipeline, by its registered number.
type filter int

const (
	deflate  filter = 1
	shuffle  filter = 2
	fletcher filter = 3
	lzf      filter = 32000
)

var otherFilters = map[filter]string{
	4: "szip", 5: "nbit", 6: "scaleoffset", 307: "bzip2",
	32001: "blosc", 32004: "lz4", 32008: "bitshuffle", 32015: "zstd", 32026: "blosc2",
}

func (h header) readFilters() (filters []filter) {
	c := h.find(msgFilters)
	if c == nil {
		return nil
	}
	version, count := c.uint(1), c.uint(1)
	check(count <= 32, "filter pipeline")
	c.skipIf(version == 1, 6)
	for range count {
		id, nameSize := c.uint(2), 0
		if version == 1 || id >= 256 {
			nameSize = c.uint(2)
		}
		c.skip(2)
		values := c.uint(2)
		c.skip(nameSize + 4*values)
		c.skipIf(version == 1 && values%2 == 1, 4)
		filters = append(filters, filter(id))
	}
	return filters
}

func (s *storage) checkFilters(skipped int) {
	for i, f := range s.filters {
		if skipped>>i&1 == 0 && f != deflate && f != shuffle && f != fletcher && f != lzf {
			unsupported("the %s filter (only gzip and lzf compression are read)", cmp.Or(otherFilters[f], strconv.Itoa(int(f))))
		}
	}
}

// A workspace has two buffers, so that each filter writes into the one it is not reading.
type workspace struct {
	buffers  [2][]byte
	source   bytes.Reader
	inflater io.ReadCloser
	deflater *zlib.Writer
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (w *workspace) next(n int) []byte {
	w.buffers[0], w.buffers[1] = slices.Grow(w.buffers[1][:0], n)[:n], w.buffers[0]
	return w.buffers[0]
}

// decode reads a chunk and undoes its filters.
func (s *storage) decode(c chunk, work *workspace) []byte {
	data := work.next(c.size)
	s.readInto(data, c.address)
	room := s.chunkBytes() + 8 // for a checksum, and to see the end of the stream
	for i, f := range slices.Backward(s.filters) {
		if c.skipped>>i&1 != 0 {
			continue
		}
		switch f {
		case deflate:
			data = work.inflate(work.next(room), data)
		case lzf:
			data = expandLZF(work.next(room), data)
		case shuffle:
			data = unshuffle(work.next(len(data)), data, s.elementSize)
		case fletcher:
			end := len(data) - 4
			check(end >= 0 && fletcher32(data[:end]) == binary.LittleEndian.Uint32(data[end:]), "checksum of a chunk")
			data = data[:end]
		}
	}
	check(len(data) == s.chunkBytes(), "chunk length")
	return data
}

func (w *workspace) inflate(dst, src []byte) []byte {
	w.source.Reset(src)
	var err error
	if w.inflater == nil {
		w.inflater, err = zlib.NewReader(&w.source)
	} else {
		err = w.inflater.(zlib.Resetter).Reset(&w.source, nil)
	}
	n := 0
	for err == nil && n < len(dst) {
		var more int
		more, err = w.inflater.Read(dst[n:])
		n += more
	}
	if err != io.EOF { //nolint:errorlint // Read returns it bare, and only after the checksum matched
		w.inflater = nil
		check(false, "compressed chunk")
	}
	return dst[:n]
}
