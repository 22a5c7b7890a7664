package umap

import (
	"math"
	"sync"
)

// The similarity at distance d is 1/(1 + a·d^2b). These values fit min_dist = 0.5
// and spread = 1.
const curveA, curveB = 0.5830300, 1.3341669

// forceTable holds a force over distance, looked up by the leading bits of the
// squared distance: 64 steps for each doubling. It replaces a power and a division.
type forceTable [1 << (32 - droppedBits)]float32

const droppedBits = 17

func (t *forceTable) at(dx, dy, dz float32) float32 {
	return t[math.Float32bits(dx*dx+dy*dy+dz*dz)>>droppedBits]
}

type forces struct{ attract, repel forceTable }

// tabulated returns the gradients of UMAP's cross-entropy.
var tabulated = sync.OnceValue(func() *forces {
	const longestStep = 4
	f := new(forces)
	for i := range math.Float32bits(math.MaxFloat32) >> droppedBits {
		squared := float64(math.Float32frombits(i<<droppedBits | 1<<(droppedBits-1)))
		power := curveA * math.Pow(squared, curveB)
		// An edge pulls on a point twice: as its own edge, and as its neighbour's.
		f.attract[i] = float32(2 * 2 * curveB * power / squared / (1 + power))
		f.repel[i] = float32(min(2*curveB/(0.001+squared)/(1+power), longestStep/math.Sqrt(squared)))
	}
	return f
})
