package nn

import (
	"slices"
	"sync"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// tileSide keeps a tile of similarities in the second-level cache.
const tileSide = 4 * kernel.BlockRows

// similarities holds E = exp(X·Xᵀ/τ), where X stacks a group's rows of every view.
// E is symmetric, so only the tiles on and above its diagonal are computed.
type similarities struct {
	x      dataset.Dense
	blocks []similarityBlock
	// The matrices x, the tiles and their sums live in these.
	rows, tiles, sums []float32
}

// similarityBlock is rows lo to hi-1 of X, all from one view.
type similarityBlock struct {
	view, lo, hi      int
	plain, transposed kernel.Panels
}

// spareSimilarities is no sync.Pool, which could keep a large matrix for every processor.
type spareSimilarities struct {
	mutex sync.Mutex
	spare []*similarities
}

func (p *spareSimilarities) get() *similarities {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.spare) == 0 {
		return new(similarities)
	}
	s := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	return s
}

func (p *spareSimilarities) put(s *similarities) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.spare = append(p.spare, s)
}

func resized[T any](buffer *[]T, size int) []T {
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	return *buffer
}

// tile views the rows of block i in the columns of block j, for i ≤ j.
func (s *similarities) tile(i, j int) dataset.Dense {
	side := s.blocks[0].hi
	return dataset.DenseOf(s.blocks[i].hi-s.blocks[i].lo, s.blocks[j].hi-s.blocks[j].lo, s.tiles[(j*(j+1)/2+i)*side*side:])
}

func (s *similarities) stack(views []View, nodes []int) {
	n, width := len(nodes), views[0].Rows.Value.Cols
	s.x = dataset.DenseOf(len(views)*n, width, resized(&s.rows, len(views)*n*width))
	perView := (n + tileSide - 1) / tileSide
	side := (n + perView - 1) / perView
	parallel.For(len(resized(&s.blocks, len(views)*perView)), 1, func(i, _ int) {
		b, first := &s.blocks[i], i%perView*side
		b.view = i / perView
		b.lo, b.hi = b.view*n+first, b.view*n+min(first+side, n)
		for row := b.lo; row < b.hi; row++ {
			copy(s.x.Row(row), views[b.view].Rows.Value.Row(nodes[row-b.view*n]))
		}
		b.plain.Pack(s.x.RowRange(b.lo, b.hi))
		b.transposed.PackT(s.x.RowRange(b.lo, b.hi))
	})
	resized(&s.tiles, len(s.blocks)*(len(s.blocks)+1)/2*side*side)
}

// fill computes E. Row v of the result has, for each row of E, its sum over the columns of view v.
func (s *similarities) fill(views []View, nodes []int, temperature float64) dataset.Dense {
	s.stack(views, nodes)
	count := len(s.blocks)
	sums := dataset.DenseOf(count, s.x.Rows, resized(&s.sums, count*s.x.Rows))
	parallel.For(count, 1, func(i, _ int) {
		withScratch(func(scratch *kernel.Part) {
			top := &s.blocks[i]
			anchors := scratch.Scratch(top.hi-top.lo, s.x.Cols)
			kernel.Scale(anchors.Data, float32(1/temperature), s.x.RowRange(top.lo, top.hi).Data)
			for j := i; j < count; j++ {
				e, byRow, byColumn := s.tile(i, j), sums.Row(j)[top.lo:top.hi], sums.Row(i)[s.blocks[j].lo:s.blocks[j].hi]
				s.blocks[j].transposed.Mul(e, anchors, dataset.Dense{})
				kernel.Exp(e.Data, e.Data)
				clear(byColumn)
				for row := range e.Rows {
					kernel.Axpy(byColumn, 1, e.Row(row))
				}
				for row := 0; row < e.Rows && j > i; row++ {
					byRow[row] = sum(e.Row(row))
				}
			}
		})
	})
	totals := dataset.NewDense(len(views), s.x.Rows)
	for j := range s.blocks {
		kernel.Axpy(totals.Row(s.blocks[j].view), 1, sums.Row(j))
	}
	return totals
}

// backward sets the nodes' rows of each view's gradient to those of D·X. An entry
// of D is that of E times the sum of two factors: its row's, for its column's view,
// and the reverse. The factors are laid out like the result of fill.
func (s *similarities) backward(gradients []dataset.Dense, nodes []int, factors dataset.Dense) {
	parallel.For(len(s.blocks), 1, func(i, _ int) {
		withScratch(func(scratch *kernel.Part) {
			own, buffer := &s.blocks[i], scratch.Scratch(tileSide, tileSide+s.x.Cols).Data
			result, start := dataset.DenseOf(own.hi-own.lo, s.x.Cols, buffer[tileSide*tileSide:]), dataset.Dense{}
			for j := range s.blocks {
				e, top, side := s.tile(min(i, j), max(i, j)), &s.blocks[min(i, j)], &s.blocks[max(i, j)]
				d := dataset.DenseOf(e.Rows, e.Cols, buffer)
				for row, factor := range factors.Row(side.view)[top.lo:top.hi] {
					shift(d.Row(row), factors.Row(top.view)[side.lo:side.hi], factor)
				}
				kernel.Multiply(d.Data, e.Data)
				if j < i {
					s.blocks[j].plain.MulTA(result, d, start)
				} else {
					s.blocks[j].plain.Mul(result, d, start)
				}
				start = result
			}
			for row := range result.Rows {
				copy(gradients[own.view].Row(nodes[(own.lo+row)%len(nodes)]), result.Row(row))
			}
		})
	})
}
