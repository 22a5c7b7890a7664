package markers

import (
	"math"
	"slices"
	"sync"

	"microtome/dataset"
	"microtome/parallel"
)

// entry packs, from the top, a gene's place in its block, a value and a domain,
// so that entries sort as integers by gene and then by value.
type entry uint64

const (
	digitBits  = 11
	geneBits   = digitBits
	domainBits = 64 - 4*digitBits
	geneShift  = 64 - geneBits
	signBit    = 1 << 31
)

func newEntry(gene int32, value float32, domain int) entry {
	bits := math.Float32bits(value)
	bits ^= uint32(int32(bits)>>31) | signBit // now ordered as the values are
	return entry(gene)<<geneShift | entry(bits)<<domainBits | entry(domain)
}

func (e entry) gene() int             { return int(e >> geneShift) }
func (e entry) domain() int           { return int(e & (1<<domainBits - 1)) }
func (e entry) ties(other entry) bool { return e>>domainBits == other>>domainBits }

func (e entry) value() float32 {
	bits := uint32(e >> domainBits)
	return math.Float32frombits(bits ^ (uint32(int32(^bits)>>31) | signBit))
}

// eachGene calls visit, from several threads, with the sorted non-zero values
// that each gene has in the labelled spots. It works on a block of genes at a
// time, and so never holds a second copy of the matrix.
func eachGene(m *dataset.Sparse, labels []int, visit func(gene int, sorted []entry)) {
	const blocks = 32
	buffers := sync.Pool{New: func() any { return new([2][]entry) }}
	parallel.For(m.Cols, min(m.Cols/blocks+1, 1<<geneBits), func(lo, hi int) {
		buffer := buffers.Get().(*[2][]entry)
		defer buffers.Put(buffer)
		buffer[0] = gather(slices.Grow(buffer[0][:0], len(m.Index)/blocks), m, labels, int32(lo), int32(hi))
		entries := buffer[0]
		buffer[1] = slices.Grow(buffer[1][:0], len(entries))[:len(entries)]
		radixSort(entries, buffer[1])
		for gene := lo; gene < hi; gene++ {
			end, _ := slices.BinarySearchFunc(entries, gene-lo+1, func(e entry, next int) int { return e.gene() - next })
			visit(gene, entries[:end])
			entries = entries[end:]
		}
	})
}

func gather(entries []entry, m *dataset.Sparse, labels []int, lo, hi int32) []entry {
	for i, label := range labels {
		if label < 0 {
			continue
		}
		genes, values := m.Row(i)
		for k, _ := slices.BinarySearch(genes, lo); k < len(genes) && genes[k] < hi; k++ {
			if values[k] != 0 {
				entries = append(entries, newEntry(genes[k]-lo, values[k], label))
			}
		}
	}
	return entries
}

// radixSort sorts by all bits above the domain. Its four passes leave the result in entries.
func radixSort(entries, spare []entry) {
	const mask = 1<<digitBits - 1
	var next [4][mask + 1]int
	for _, e := range entries {
		next[0][e>>domainBits&mask]++
		next[1][e>>(domainBits+digitBits)&mask]++
		next[2][e>>(domainBits+2*digitBits)&mask]++
		next[3][e>>geneShift]++
	}
	for pass := range next {
		place, shift, start := &next[pass], uint(domainBits+pass*digitBits)%64, 0
		for digit, count := range place {
			place[digit], start = start, start+count
		}
		for _, e := range entries {
			digit := e >> shift & mask
			spare[place[digit]] = e
			place[digit]++
		}
		entries, spare = spare, entries
	}
}
