package hdf5

import (
	"bytes"
	"cmp"
	"sync"

	"microtome/parallel"
)

// blockBytes is how much unchunked data is handled at once: it stays in cache.
const blockBytes = 256 << 10

// storage is where the elements of a dataset or an attribute lie: in compact,
// in chunks, or else contiguously at address.
type storage struct {
	*file
	// shape has at least one dimension; rowSize is the product of all but the first.
	shape                []int
	rowSize, elementSize int
	fill                 []byte
	compact              []byte
	address              int
	external             bool

	chunkShape []int
	chunks     func() []chunk
	filters    []filter
}

func (f *file) newStorage(shape []int, elementSize int) *storage {
	if len(shape) == 0 {
		shape = []int{1}
	}
	s := &storage{file: f, shape: shape, rowSize: product(shape[1:]...), elementSize: elementSize, address: undefined}
	s.bytes() // fails if it overflows
	return s
}

func (s *storage) bytes() int {
	return product(s.shape[0], s.rowSize, s.elementSize)
}

func (h header) readStorage(shape, limits []int, elementSize int) *storage {
	const compact, contiguous, chunked = 0, 1, 2
	s := h.newStorage(shape, elementSize)
	s.fill = h.readFill()
	check(len(s.fill) == 0 || len(s.fill) == elementSize, "fill value")
	c := h.require(msgLayout)
	version, class := c.uint(1), c.uint(1)
	switch {
	case version < 3 || version > 5:
		unsupported("layout version %d", version)
	case class == compact:
		s.compact = c.sub(c.uint(2)).take(s.bytes())
	case class == contiguous:
		s.address, s.external = c.address(), h.find(msgExternalFiles) != nil
	case class == chunked:
		s.filters = h.readFilters()
		s.chunks = sync.OnceValue(s.readChunkLayout(c, version, limits).list)
	default: // virtual
		s.external = true
	}
	return s
}

func (h header) readFill() []byte {
	c := h.find(msgFill)
	switch {
	case c == nil:
		if c = h.find(msgOldFill); c == nil {
			return nil
		}
	case c.uint(1) < 3:
		if defined := c.take(3)[2]; defined == 0 {
			return nil
		}
	case c.uint(1)&0x20 == 0:
		return nil
	}
	return c.take(max(0, c.optional(4)))
}

// checkStored fails if the file has bytes for few of the elements that it claims.
func (s *storage) checkStored() {
	const maxUnwritten = 16 << 20
	written := 0
	switch {
	case s.external:
		unsupported("data kept in other files")
	case s.compact != nil:
		written = len(s.compact)
	case s.chunks != nil:
		written = product(len(s.chunks()), s.chunkBytes())
	case s.address != undefined:
		written = s.bytes()
		s.checkRange(s.address, written)
	}
	check(s.bytes() <= written+maxUnwritten, "dataset, most of which was never written")
}

// A sink receives consecutive elements, which it may overwrite, and their place
// in the range being read. It is called concurrently.
type sink func(at int, elements []byte)

// scan delivers rows lo to hi-1.
func (s *storage) scan(lo, hi int, deliver sink) {
	switch {
	case s.external:
		unsupported("data kept in other files")
	case lo == hi || s.rowSize == 0:
	case s.chunks != nil:
		s.scanChunks(lo, hi, deliver)
	case s.compact != nil:
		rowBytes := s.rowSize * s.elementSize
		deliver(0, bytes.Clone(s.compact[lo*rowBytes:hi*rowBytes]))
	case s.address == undefined:
		s.scanFill((hi-lo)*s.rowSize, deliver)
	default:
		s.scanBlocks((hi-lo)*s.rowSize, deliver, func(at int, block []byte) {
			s.readInto(block, s.address+(lo*s.rowSize+at)*s.elementSize)
		})
	}
}

func (s *storage) scanFill(n int, deliver sink) {
	s.scanBlocks(n, deliver, func(_ int, block []byte) {
		clear(block)
		for i := 0; i < len(block) && len(s.fill) > 0; i += len(s.fill) {
			copy(block[i:], s.fill)
		}
	})
}

func (s *storage) scanBlocks(n int, deliver, load sink) {
	inParallel(n, max(1, blockBytes/s.elementSize), func(lo, hi int, work *workspace) {
		block := work.next((hi - lo) * s.elementSize)
		load(lo, block)
		deliver(lo, block)
	})
}

// inParallel is parallel.For with a workspace, passing on the earliest failure.
func inParallel(n, grain int, body func(lo, hi int, work *workspace)) {
	errs := make([]error, ceilDiv(n, grain))
	parallel.For(n, grain, func(lo, hi int) {
		defer catch(&errs[lo/grain], "")
		work := workspaces.Get().(*workspace)
		defer workspaces.Put(work)
		body(lo, hi, work)
	})
	if err := cmp.Or(errs...); err != nil {
		fail(err)
	}
}
