package umap

import (
	"math"
	"math/bits"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

// negatives is the number of random points that repel for each edge that pulls.
const negatives = 5

// firstStep is half of umap-learn's, because both pulls of an edge come at once.
const firstStep = 0.5

// point has z = 0 in a flat layout, where no force moves it.
type point [3]float32

// optimize runs stochastic gradient descent. In an epoch each point moves itself
// alone, against where the others were after the epoch before, so threads cannot
// change the result.
func optimize(points []point, graph *dataset.Sparse, epochs int, seed random.Stream) []point {
	blocks := make([]*block, (len(points)+kernel.CloudPoints-1)/kernel.CloudPoints)
	parallel.For(len(points), kernel.CloudPoints, func(lo, hi int) {
		blocks[lo/kernel.CloudPoints] = newBlock(graph, points, lo, hi)
	})
	moved := make([]point, len(points))
	for epoch := range epochs {
		step := firstStep * (1 - float32(epoch)/float32(epochs))
		parallel.For(len(points), kernel.CloudPoints, func(lo, hi int) {
			b := blocks[lo/kernel.CloudPoints]
			b.attract(points, step, uint16(epoch+1))
			// Repulsion comes last, or the pull of unmoved neighbours would undo it.
			b.repel(points, step, seed.Sub(epoch).Sub(lo))
			for i := range hi - lo {
				moved[lo+i] = point{b.points[0][i], b.points[1][i], b.points[2][i]}
			}
		})
		points, moved = moved, points
	}
	return points
}

// block holds consecutive points and the edges that pull on them.
type block struct {
	points kernel.Cloud
	// repulsion weighs the fixed number of points that repel each one up to the
	// number that its edges call for.
	repulsion [kernel.CloudPoints]float32
	edges     []edge
}

// edge packs into one word the other point, the block's own point, and the share
// of epochs in which it pulls, of 65,536.
type edge uint64

func newEdge(other int32, own int, weight float32) edge {
	return edge(other)<<32 | edge(own)<<16 | edge(weight*math.MaxUint16)
}

func (e edge) other() uint32 { return uint32(e >> 32) }
func (e edge) own() uint8    { return uint8(e >> 16) }
func (e edge) rate() uint16  { return uint16(e) }

// newBlock lists every point's first edge, then every point's second and so on,
// so that no step has to wait for the one before.
func newBlock(graph *dataset.Sparse, points []point, lo, hi int) *block {
	b := &block{edges: make([]edge, 0, graph.Start[hi]-graph.Start[lo])}
	for i, p := range points[lo:hi] {
		b.points[0][i], b.points[1][i], b.points[2][i] = p[0], p[1], p[2]
	}
	for k := 0; len(b.edges) < cap(b.edges); k++ {
		for i := lo; i < hi; i++ {
			if others, weights := graph.Row(i); k < len(others) {
				weight := min(weights[k], 1)
				b.edges = append(b.edges, newEdge(others[k], i-lo, weight))
				b.repulsion[i-lo] += weight * negatives / kernel.Repellers
			}
		}
	}
	return b
}

func (b *block) repel(points []point, step float32, seed random.Stream) {
	var others kernel.Cloud
	for k := range others[0] {
		row, _ := bits.Mul64(seed.At(uint64(k)), uint64(len(points)))
		p := &points[row]
		others[0][k], others[1][k], others[2][k] = p[0], p[1], p[2]
	}
	var weights [kernel.CloudPoints]float32
	kernel.Axpy(weights[:], step, b.repulsion[:])
	kernel.Repel(&b.points, &others, &weights, curveA, curveB)
}

func (b *block) attract(points []point, step float32, epoch uint16) {
	table, own := pulls(), &b.points
	var buffer [256]edge
	for lo := 0; lo < len(b.edges); lo += len(buffer) {
		for _, e := range due(&buffer, b.edges[lo:min(lo+len(buffer), len(b.edges))], epoch) {
			i, q := e.own(), &points[e.other()]
			x, y, z := own[0][i], own[1][i], own[2][i]
			dx, dy, dz := q[0]-x, q[1]-y, q[2]-z
			pull := step * table.at(dx, dy, dz)
			own[0][i], own[1][i], own[2][i] = x+pull*dx, y+pull*dy, z+pull*dz
		}
	}
}

// due lists the edges for which rate·epoch has just passed a whole number.
// Inlined, it would keep its count in memory and not in a register.
//
//go:noinline
func due(buffer *[256]edge, edges []edge, epoch uint16) []edge {
	var n uint32
	for _, e := range edges {
		buffer[uint8(n)] = e
		n += (uint32(e.rate()*epoch) - uint32(e.rate())) >> 31 // a branch would be mispredicted
	}
	return buffer[:n]
}
