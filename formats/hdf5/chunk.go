package hdf5

import (
	"slices"
	"sort"
)

type chunk struct {
	// origin holds the coordinates of the first element.
	origin        []int
	address, size int
	// skipped has a bit set for each filter that was not applied.
	skipped int
}

func (s *storage) chunkBytes() int {
	return product(product(s.chunkShape...), s.elementSize)
}

// grid returns how many chunks cover each dimension of a shape.
func (s *storage) grid(shape []int) []int {
	counts := make([]int, len(shape))
	for d, n := range shape {
		counts[d] = ceilDiv(max(n, 0), s.chunkShape[d])
	}
	return counts
}

func (s *storage) scanChunks(lo, hi int, deliver sink) {
	chunks, height := s.chunks(), s.chunkShape[0]
	chunks = chunks[:sort.Search(len(chunks), func(i int) bool { return chunks[i].origin[0] >= hi })]
	chunks = chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].origin[0]+height > lo }):]
	if len(chunks) < (ceilDiv(hi, height)-lo/height)*product(s.grid(s.shape)[1:]...) {
		s.scanFill((hi-lo)*s.rowSize, deliver)
	}
	inParallel(len(chunks), 1, func(i, _ int, work *workspace) {
		s.scatter(chunks[i].origin, s.decode(chunks[i], work), lo, hi, deliver)
	})
}

// scatter delivers the part of a decoded chunk that lies in the dataset, and in
// rows lo to hi-1, in runs that are as long as possible.
func (s *storage) scatter(origin []int, data []byte, lo, hi int, deliver sink) {
	var descend func(d, at, stride int, data []byte)
	descend = func(d, at, stride int, data []byte) {
		first, end := origin[d], min(origin[d]+s.chunkShape[d], s.shape[d])
		if d == 0 {
			first, end = max(first, lo), min(end, hi)
		}
		step := len(data) / s.chunkShape[d]
		data = data[(first-origin[d])*step : (end-origin[d])*step]
		if slices.Equal(s.chunkShape[d+1:], s.shape[d+1:]) {
			deliver(at+first*stride, data)
			return
		}
		for i := first; i < end; i++ {
			descend(d+1, at+i*stride, stride/s.shape[d+1], data[(i-first)*step:][:step])
		}
	}
	descend(0, -lo*s.rowSize, s.rowSize, data)
}
