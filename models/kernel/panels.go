package kernel

import (
	"slices"

	"microtome/dataset"
)

const (
	tileRows = 6
	// maxDepth keeps a tile of the left factor in the first-level cache.
	maxDepth = 320
	// cachedFloats bounds the part of the right factor that the second-level cache must hold.
	cachedFloats = 80 << 10
	// columnUnit is a multiple of every instruction set's panel width.
	columnUnit = 64
)

// Panels is the right factor of a product, laid out in the order in which the
// micro-kernel reads it. Pack it once, then multiply from any number of
// goroutines. The zero value is ready, and packing again reuses its memory.
//
// Each product adds start, which may be the zero Dense for nothing, the result
// itself to accumulate, or a Repeat for a bias.
type Panels struct {
	// HalfZero, set before packing, says that left factors will be about half
	// zeros or more, as after a ReLU. Products then skip those, for the same result.
	HalfZero bool

	rows, cols int
	// data holds slabs of depth rows, each with its panels of width columns from left to right.
	data         []float32
	depth, width int
	skips        bool
}

// Repeat views one row as a matrix with that many equal rows.
func Repeat(row []float32, rows int) dataset.Dense {
	return dataset.Dense{Rows: rows, Cols: len(row), Data: row}
}

// Pack makes p equal to b.
func (p *Panels) Pack(b dataset.Dense) { p.packAll(plain(b)) }

// PackT makes p equal to bᵀ.
func (p *Panels) PackT(b dataset.Dense) { p.packAll(transposed(b)) }

// Mul sets c = start + a·p.
func (p *Panels) Mul(c, a, start dataset.Dense) { p.multiply(c, plain(a), start, 0, p.cols, false) }

// MulTA sets c = start + aᵀ·p.
func (p *Panels) MulTA(c, a, start dataset.Dense) {
	p.multiply(c, transposed(a), start, 0, p.cols, false)
}

// MulTAUpper is MulTA for a symmetric result, at half the cost: the entries
// below the diagonal are undefined until Mirror is called.
func (p *Panels) MulTAUpper(c, a, start dataset.Dense) {
	p.multiply(c, transposed(a), start, 0, p.cols, true)
}

// factor is a matrix or its transpose: element (i, k) lies at i·down + k·across.
type factor struct {
	rows, cols   int
	down, across int
	data         []float32
	// top is the number of rows cut off by rowRange.
	top int
}

func plain(m dataset.Dense) factor {
	return factor{rows: m.Rows, cols: m.Cols, down: m.Stride, across: 1, data: m.Data}
}

func transposed(m dataset.Dense) factor {
	return factor{rows: m.Cols, cols: m.Rows, down: 1, across: m.Stride, data: m.Data}
}

func (f factor) rowRange(lo, hi int) factor {
	f.rows, f.top, f.data = hi-lo, f.top+lo, f.data[lo*f.down:]
	return f
}

func (p *Panels) resize(rows, cols int) {
	p.rows, p.cols, p.depth, p.width = rows, cols, maxDepth, active.panelWidth
	if p.skips = p.HalfZero && active.skipRows != nil && cols >= minSkipCols; p.skips {
		p.depth, p.width = evenShare(rows, skipDepth), roundUp(evenShare(cols, active.stripWidth), active.lanes)
	}
	size := rows * roundUp(cols, p.width)
	p.data = slices.Grow(p.data[:0], size)[:size]
}

// block returns the packed data from column left on, in the slab that starts at row top.
func (p *Panels) block(top, left int) (data []float32, depth int) {
	depth = min(p.depth, p.rows-top)
	return p.data[top*roundUp(p.cols, p.width)+left*depth:], depth
}

func (p *Panels) packAll(b factor) {
	p.resize(b.rows, b.cols)
	p.packColumns(b, 0, b.cols)
}

func (p *Panels) packColumns(b factor, lo, hi int) {
	width := p.width
	for top := 0; top < p.rows; top += p.depth {
		for left := lo; left < hi; left += width {
			panel, depth := p.block(top, left)
			source, cols := b.data[top*b.down+left*b.across:], min(width, hi-left)
			if b.across == 1 {
				active.pack(panel, width, source, b.down, cols, depth)
				continue
			}
			if cols < width {
				clear(panel[:depth*width]) // stale lanes could be denormal, and slow
			}
			for j := range cols {
				for k, value := range source[j*b.across:][:depth] {
					panel[k*width+j] = value
				}
			}
		}
	}
}

// multiply computes columns lo to hi-1 of c; lo is a multiple of columnUnit.
func (p *Panels) multiply(c dataset.Dense, a factor, start dataset.Dense, lo, hi int, upper bool) {
	requireShape(c.Rows == a.rows && c.Cols == p.cols && a.cols == p.rows && p.rows > 0)
	requireShape(start.Rows == 0 || start.Rows == c.Rows && start.Cols == c.Cols)
	if p.skips {
		p.multiplySkipping(c, a, start, upper)
		return
	}
	span := cachedFloats / min(p.rows, maxDepth) / columnUnit * columnUnit
	for ; lo < hi; lo += span {
		right, from := min(lo+span, hi), start
		for top := 0; top < p.rows; top += maxDepth {
			for i := 0; i < c.Rows; i += tileRows {
				left := lo
				if upper {
					left = max(lo, (a.top+i)/active.panelWidth*active.panelWidth)
				}
				if left >= right {
					break
				}
				var initial []float32
				if from.Rows > 0 {
					initial = from.Data[i*from.Stride+left:]
				}
				panels, depth := p.block(top, left)
				active.tile(c.Data[i*c.Stride+left:], c.Stride, initial, from.Stride,
					a.data[i*a.down+top*a.across:], a.down, a.across, panels, min(tileRows, c.Rows-i), right-left, depth)
			}
			from = c
		}
	}
}

// evenShare divides n into as few parts of at most limit as it can, and returns their size.
func evenShare(n, limit int) int {
	parts := max(1, (n+limit-1)/limit)
	return (n + parts - 1) / parts
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
