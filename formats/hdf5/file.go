// Package hdf5 reads and writes the part of HDF5 that h5py, anndata, R and 10x
// software use. Names follow the HDF5 File Format Specification, version 3.0.
//
// Reading trusts nothing in the file: every structure is visited at most once,
// and nothing is allocated that the file's bytes could not expand to.
package hdf5

import (
	"errors"
	"fmt"
	"io"
)

const signature = "\x89HDF\r\n\x1a\n"

// ErrNotFound is wrapped by errors about an absent object, attribute or field.
var ErrNotFound = errors.New("not found")

type file struct {
	r io.ReaderAt
	// base is the length of the user block. Addresses and size count from it.
	base, size             int
	offsetSize, lengthSize int
	root                   int
}

// Open returns the root group of a file of the given size. Objects read from r
// on demand, and may be used concurrently.
func Open(r io.ReaderAt, size int64) (root *Object, err error) {
	defer catch(&err, "")
	for base := 0; base+len(signature) <= int(size); base = max(512, 2*base) {
		f := &file{r: r, base: base, size: int(size) - base}
		if string(f.read(0, len(signature))) == signature {
			f.root = f.readSuperblock()
			return f.object(f.root, "/"), nil
		}
	}
	return nil, errors.New("not an HDF5 file")
}

// readSuperblock returns the address of the root group.
func (f *file) readSuperblock() int {
	c := f.upTo(len(signature), 128)
	version := c.uint(1)
	if version > 3 {
		unsupported("superblock version %d", version)
	}
	if version < 2 {
		c.skip(4)
	}
	f.offsetSize, f.lengthSize = c.uint(1), c.uint(1)
	check(f.offsetSize >= 2 && f.offsetSize <= 8 && f.lengthSize >= 2 && f.lengthSize <= 8, "superblock")
	c.skip([]int{9, 13, 1, 1}[version])
	base, _, end := c.address(), c.address(), c.address()
	if end-base > f.size {
		fail(fmt.Errorf("the file is truncated: it has %d of %d bytes", f.base+f.size, f.base+end-base))
	}
	if version < 2 {
		c.skip(f.offsetSize + f.lengthSize)
	}
	return c.address()
}

func (f *file) checkRange(address, n int) {
	check(address >= 0 && n >= 0 && n <= f.size-address, "address, outside the file")
}

func (f *file) readInto(dst []byte, address int) {
	f.checkRange(address, len(dst))
	if n, err := f.r.ReadAt(dst, int64(f.base+address)); n < len(dst) {
		fail(err)
	}
}

func (f *file) read(address, n int) []byte {
	f.checkRange(address, n)
	data := make([]byte, n)
	f.readInto(data, address)
	return data
}

func (f *file) at(address, n int) *cursor {
	return f.over(f.read(address, n))
}

// upTo is at for a structure whose length is not known yet.
func (f *file) upTo(address, n int) *cursor {
	return f.at(address, min(n, f.size-address))
}

func (f *file) over(data []byte) *cursor {
	return &cursor{file: f, data: data}
}

// A walk follows linked blocks. In a sound file none is reached twice and none
// overlap, so together they are no larger than the file.
type walk struct {
	*file
	seen  map[int]bool
	bytes int
}

func (f *file) walk() *walk {
	return &walk{file: f, seen: map[int]bool{}}
}

func (w *walk) visit(address, n int) *cursor {
	w.checkRange(address, n)
	w.bytes += n
	check(!w.seen[address] && w.bytes <= w.size, "link between blocks, which loops")
	w.seen[address] = true
	return w.at(address, n)
}
