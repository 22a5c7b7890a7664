package kernel

import (
	"sync"

	"microtome/dataset"
)

const (
	// skipDepth is the number of bits in a row's marks. A panel that deep fits the first-level cache.
	skipDepth = 64
	// minSkipCols is the width below which a row has too few sums to repay the marking.
	minSkipCols = 96
	markedRows  = 320
)

var spareMarks = sync.Pool{New: func() any { return new([markedRows]uint64) }}

// multiplySkipping is multiply for a left factor with many zeros. It adds the
// same terms in the same order, so only the time differs.
func (p *Panels) multiplySkipping(c dataset.Dense, a factor, start dataset.Dense, upper bool) {
	buffer := spareMarks.Get().(*[markedRows]uint64)
	defer spareMarks.Put(buffer)
	for i := 0; i < c.Rows; i += markedRows {
		marks, from := buffer[:min(markedRows, c.Rows-i)], start
		for top := 0; top < p.rows; top += p.depth {
			slab, depth := a.data[i*a.down+top*a.across:], min(p.depth, p.rows-top)
			if a.across == 1 {
				active.markRows(marks, slab, a.down, depth)
			} else {
				active.markColumns(marks, slab, a.across, depth)
			}
			for left := 0; left < p.cols; left += p.width {
				needed, initial := marks, zeros[:]
				if upper {
					needed = marks[:max(0, min(len(marks), left+p.width-i))]
				}
				if from.Rows > 0 {
					initial = from.Data[i*from.Stride+left:]
				}
				panel, _ := p.block(top, left)
				active.skipRows(c.Data[i*c.Stride+left:], c.Stride, initial, from.Stride,
					slab, a.down, a.across, needed, panel, p.width, min(p.width, p.cols-left))
			}
			from = c
		}
	}
}
