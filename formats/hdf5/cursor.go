package hdf5

import (
	"bytes"
	"math/bits"
)

const (
	// undefined is an address, or an unlimited dimension, with all its bits set.
	undefined = -1
	// maxSize bounds every size and address, so that sums of them cannot overflow.
	maxSize = 1 << 56
)

// A cursor decodes the little-endian fields of one structure, in order.
type cursor struct {
	*file
	data []byte
	next int
}

func (c *cursor) left() int {
	return len(c.data) - c.next
}

func (c *cursor) take(n int) []byte {
	check(n >= 0 && n <= c.left(), "structure, which ends early")
	c.next += n
	return c.data[c.next-n : c.next : c.next]
}

func (c *cursor) skip(n int) {
	c.take(n)
}

func (c *cursor) skipIf(present bool, n int) {
	if present {
		c.skip(n)
	}
}

func (c *cursor) sub(n int) *cursor {
	return c.over(c.take(n))
}

func (c *cursor) bits(n int) (value uint64) {
	for i, b := range c.take(n) {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (c *cursor) uint(n int) int {
	return asSize(c.bits(n))
}

func (c *cursor) optional(n int) int {
	value := c.bits(n)
	if bits.OnesCount64(value) == 8*n {
		return undefined
	}
	return asSize(value)
}

func (c *cursor) address() int {
	return c.optional(c.offsetSize)
}

func (c *cursor) length() int {
	return c.uint(c.lengthSize)
}

// name reads a null-terminated string that is padded to a multiple of align.
func (c *cursor) name(align int) string {
	n := bytes.IndexByte(c.data[c.next:], 0)
	check(n >= 0, "name")
	return string(c.take(roundUp(n+1, align))[:n])
}

func (c *cursor) expect(magic string) *cursor {
	check(string(c.take(len(magic))) == magic, "signature of a "+magic+" block")
	return c
}

// verify reads the checksum of everything before it.
func (c *cursor) verify() {
	sum := lookup3(c.data[:c.next])
	check(c.uint(4) == int(sum), "checksum")
}

// verified checks and drops the checksum at the end of the structure.
func (c *cursor) verified() *cursor {
	whole := c.over(c.data)
	c.data = whole.take(len(c.data) - 4)
	whole.verify()
	check(c.left() >= 0, "structure, which ends early")
	return c
}

func asSize(value uint64) int {
	check(value <= maxSize, "size")
	return int(value)
}

func product(factors ...int) int {
	total := 1
	for _, factor := range factors {
		high, low := bits.Mul64(uint64(total), uint64(factor))
		check(high == 0, "size")
		total = asSize(low)
	}
	return total
}

func ceilDiv(n, divisor int) int {
	return (n + divisor - 1) / divisor
}

func roundUp(n, multiple int) int {
	return ceilDiv(n, multiple) * multiple
}

func log2(n int) int {
	return max(0, bits.Len(uint(n))-1)
}

// bytesFor is the width of a field that holds values up to limit.
func bytesFor(limit int) int {
	return log2(limit)/8 + 1
}
