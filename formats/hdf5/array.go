package hdf5

// An array is a fixed or extensible array of chunk entries.
type array struct {
	*walk
	entrySize, pageEntries int
	each                   func(number int, entry *cursor)
}

func (f *file) newArray(entrySize, pageBits int, each func(int, *cursor)) *array {
	check(entrySize > 0 && pageBits < 32, "chunk array")
	return &array{walk: f.walk(), entrySize: entrySize, pageEntries: 1 << pageBits, each: each}
}

// block reads a block that has extra bytes between its prefix and its checksum.
func (a *array) block(magic string, address, extra int) *cursor {
	c := a.visit(address, 10+a.offsetSize+extra).verified().expect(magic)
	c.skip(2 + a.offsetSize)
	return c
}

func (a *array) entries(c *cursor, first, n int) {
	for i := range n {
		a.each(first+i, c.sub(a.entrySize))
	}
}

// pageCount is zero for a block so small that it holds its entries itself.
func (a *array) pageCount(entries int) int {
	if entries <= a.pageEntries {
		return 0
	}
	return ceilDiv(entries, a.pageEntries)
}

// dataBlock visits n entries, which follow skip bytes. If they are in pages,
// written says which of those exist.
func (a *array) dataBlock(magic string, address, skip, first, n int, written func(skipped []byte, page int) bool) {
	if address == undefined {
		return
	}
	size := product(n, a.entrySize)
	if a.pageCount(n) == 0 {
		c := a.block(magic, address, skip+size)
		c.skip(skip)
		a.entries(c, first, n)
		return
	}
	c := a.block(magic, address, skip)
	skipped := c.take(skip)
	address += len(c.data) + 4
	for page := range a.pageCount(n) {
		count := min(a.pageEntries, n-page*a.pageEntries)
		if written(skipped, page) {
			a.entries(a.visit(address, count*a.entrySize+4).verified(), first+page*a.pageEntries, count)
		}
		address += count*a.entrySize + 4
	}
}

func bitSet(bitmap []byte, i int) bool {
	check(i/8 < len(bitmap), "chunk array")
	return bitmap[i/8]&(0x80>>(i%8)) != 0
}

func (f *file) eachFixedEntry(address int, each func(int, *cursor)) {
	c := f.upTo(address, 32).expect("FAHD")
	c.skip(2)
	a := f.newArray(c.uint(1), c.uint(1), each)
	n, block := c.length(), c.address()
	c.verify()
	a.dataBlock("FADB", block, ceilDiv(a.pageCount(n), 8), 0, n, bitSet)
}

// An extensible array keeps its first entries in its index block and the rest in
// levels, which by turns double the size and the number of their data blocks.
// The index block points to the data blocks of the first levels, and to a
// secondary block for each later one.
func (f *file) eachExtensibleEntry(address int, each func(int, *cursor)) {
	c := f.upTo(address, 80).expect("EAHD")
	c.skip(2)
	entrySize, maxBits, inline, minEntries, minPointers := c.uint(1), c.uint(1), c.uint(1), c.uint(1), c.uint(1)
	a := f.newArray(entrySize, c.uint(1), each)
	c.skip(6 * f.lengthSize) // statistics
	indexAddress := c.address()
	c.verify()
	levels, directLevels, positionSize := 1+maxBits-log2(minEntries), 2*log2(minPointers), ceilDiv(maxBits, 8)
	check(maxBits <= 48 && minEntries > 0 && minPointers > 0 && directLevels <= levels, "chunk array")
	if indexAddress == undefined {
		return
	}

	index := a.block("EAIB", indexAddress, inline*entrySize+(2*(minPointers-1)+levels-directLevels)*f.offsetSize)
	a.entries(index, 0, inline)
	next := inline
	for level := range levels {
		first, blocks, n := next, 1<<(level/2), minEntries<<((level+1)/2)
		next += blocks * n
		pointers, pages := index, a.pageCount(n)
		var bitmap []byte
		if level >= directLevels {
			secondary := index.address()
			if secondary == undefined {
				continue
			}
			bitmapSize := blocks * ceilDiv(pages, 8)
			pointers = a.block("EASB", secondary, positionSize+bitmapSize+blocks*f.offsetSize)
			pointers.skip(positionSize)
			bitmap = pointers.take(bitmapSize)
		}
		for b := range blocks {
			a.dataBlock("EADB", pointers.address(), positionSize, first+b*n, n, func(_ []byte, page int) bool {
				return bitSet(bitmap, b*pages+page)
			})
		}
	}
}
