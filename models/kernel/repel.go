package kernel

import "math"

// Repel moves CloudPoints points, each away from Repellers others.
const (
	CloudPoints = 256
	Repellers   = 32
)

// Cloud holds the x, y and z of some points.
type Cloud = [3][CloudPoints + Repellers]float32

// Repel applies UMAP's repulsion. Point i moves away from others i to
// i+Repellers-1, by weights[i] times the sum of 2b·δ/(s·(1+a·s^b)), where δ is
// their difference and s = |δ|²+0.001. Each term and the whole move are clipped to
// ±4 in each coordinate. The power is only good to a tenth, which the noise of
// sampling far exceeds.
func Repel(points, others *Cloud, weights *[CloudPoints]float32, a, b float64) {
	// The bits of a float32 are nearly a linear function of its logarithm.
	const bias = 127 - 0.043
	active.repel(points, others, weights, float32(b), float32((bias*(1-b)+math.Log2(a))*(1<<23)))
}

func repelGo(points, others *Cloud, weights *[CloudPoints]float32, b, offset float32) {
	clip := func(v float32) float32 { return min(max(v, -4), 4) }
	for i, weight := range weights {
		var x, y, z float32
		for j := i; j < i+Repellers; j++ {
			dx, dy, dz := points[0][i]-others[0][j], points[1][i]-others[1][j], points[2][i]-others[2][j]
			s := 0.001 + dx*dx + dy*dy + dz*dz
			power := math.Float32frombits(uint32(b*float32(math.Float32bits(s)) + offset))
			push := 2 * b / (s + s*power)
			x, y, z = x+clip(push*dx), y+clip(push*dy), z+clip(push*dz)
		}
		points[0][i] += clip(weight * x)
		points[1][i] += clip(weight * y)
		points[2][i] += clip(weight * z)
	}
}
