package umap

import (
	"math"
	"math/bits"

	"microtome/dataset"
	"microtome/models/random"
	"microtome/parallel"
)

const (
	negatives = 5 // points that repel for each edge that attracts
	// poolSize is the number of random points that a block of rows draws in an
	// epoch and takes its negatives from, which keeps them in the fastest cache.
	poolSize  = 256
	blockRows = 256
)

// point has z = 0 in a flat layout, where no force moves it.
type point struct {
	x, y, z float32
	row     int32
}

// optimize runs stochastic gradient descent. In an epoch each point moves itself
// alone, against where the others were after the epoch before, so threads cannot
// change the result.
func optimize(points []point, graph *dataset.Sparse, epochs int, seed random.Stream) []point {
	rates := make([]uint16, len(graph.Value))
	for e, weight := range graph.Value {
		rates[e] = uint16(min(weight, 1) * math.MaxUint16)
	}
	e := epoch{forces: tabulated(), graph: graph, rates: rates, from: points, to: make([]point, len(points))}
	for e.number = range epochs {
		e.step, e.seed = 1-float32(e.number)/float32(epochs), seed.Sub(e.number)
		parallel.For(len(points), blockRows, e.moveBlock)
		e.from, e.to = e.to, e.from
	}
	return e.from
}

type epoch struct {
	*forces
	graph    *dataset.Sparse
	rates    []uint16 // the share of epochs in which each edge is due, of 65,536
	from, to []point
	number   int
	step     float32
	seed     random.Stream
}

func (e *epoch) moveBlock(lo, hi int) {
	var pool [poolSize + negatives]point
	draws := e.seed.Sub(lo)
	for k := range pool {
		row, _ := bits.Mul64(draws.At(uint64(k)), uint64(len(e.from)))
		pool[k] = e.from[row]
	}
	buffer := make([]int32, 256)
	var next uint8
	for i := lo; i < hi; i++ {
		others, _ := e.graph.Row(i)
		if len(others) > len(buffer) {
			buffer = make([]int32, len(others))
		}
		partners := due(buffer, others, e.rates[e.graph.Start[i]:], uint16(e.number+1))
		e.to[i] = e.move(e.from[i], partners, &pool, next)
		next += uint8(negatives * len(partners))
	}
}

// due lists the edges for which rate·epoch has just passed a whole number.
func due(buffer, others []int32, rates []uint16, epoch uint16) []int32 {
	n := 0
	for k, rate := range rates[:len(others)] {
		buffer[n] = others[k]
		n += int((uint32(rate*epoch) - uint32(rate)) >> 31) // a branch would be mispredicted
	}
	return buffer[:n]
}

// move takes one step towards each partner and away from its negatives.
func (e *epoch) move(p point, partners []int32, pool *[poolSize + negatives]point, next uint8) point {
	f, from, step := e.forces, e.from, e.step
	for _, j := range partners {
		q := &from[j]
		dx, dy, dz := q.x-p.x, q.y-p.y, q.z-p.z
		pull := f.attract.at(dx, dy, dz)
		sx, sy, sz := pull*dx, pull*dy, pull*dz
		strangers := (*[negatives]point)(pool[next:])
		for k := range strangers {
			if q := &strangers[k]; q.row != p.row {
				dx, dy, dz := q.x-p.x, q.y-p.y, q.z-p.z
				push := f.repel.at(dx, dy, dz)
				sx, sy, sz = sx-push*dx, sy-push*dy, sz-push*dz
			}
		}
		next += negatives
		p.x, p.y, p.z = p.x+step*sx, p.y+step*sy, p.z+step*sz
	}
	return p
}
