package umap

import (
	"math"
	"sync"
)

// The similarity at distance d is 1/(1 + a·d^2b). These values fit min_dist = 0.5
// and spread = 1.
const curveA, curveB = 0.5830300, 1.3341669

// pullTable holds an edge's pull over its length, looked up by the leading bits of
// the squared length: 64 steps for each doubling. It replaces a power and a division.
type pullTable [1 << (32 - droppedBits)]float32

const droppedBits = 17

func (t *pullTable) at(dx, dy, dz float32) float32 {
	return t[math.Float32bits(dx*dx+dy*dy+dz*dz)>>droppedBits]
}

var pulls = sync.OnceValue(func() *pullTable {
	t := new(pullTable)
	for i := range math.Float32bits(math.MaxFloat32) >> droppedBits {
		squared := float64(math.Float32frombits(i<<droppedBits | 1<<(droppedBits-1)))
		power := curveA * math.Pow(squared, curveB)
		// An edge pulls on a point twice: as its own edge, and as its neighbour's.
		t[i] = float32(2 * 2 * curveB * power / squared / (1 + power))
	}
	return t
})
