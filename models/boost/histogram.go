package boost

import (
	"math"

	"microtome/models/kernel"
)

// A pair holds a first derivative in its upper half and a second in its lower,
// both in fixed point. One addition then sums both, exactly and in any order.
type pair = int64

func unpack(p pair) (gradient, hessian float64) { return float64(int32(p >> 32)), float64(int32(p)) }

// units says what a first and a second derivative of one are in a pair.
type units struct{ gradient, hessian float64 }

// pack fills pairs in the finest units at which no sum can overflow.
func pack(pairs []pair, gradients, hessians []float32) (u units, total pair) {
	hessians, pairs = hessians[:len(gradients)], pairs[:len(gradients)]
	var gradientSum, hessianSum float64
	for i, g := range gradients {
		gradientSum += math.Abs(float64(g))
		hessianSum += float64(hessians[i])
	}
	unit := func(sum float64) float64 {
		_, exponent := math.Frexp(sum)
		return math.Ldexp(1, 30-exponent)
	}
	u = units{unit(gradientSum), unit(max(hessianSum, 1))}
	// Adding this rounds a number into the low bits of the sum.
	const rounder = 3 << 51
	for i, g := range gradients {
		upper := math.Float64bits(float64(g)*u.gradient + rounder)
		lower := math.Float64bits(float64(hessians[i])*u.hessian + rounder)
		pairs[i] = pair(upper<<32 | uint64(uint32(lower)))
		total += pairs[i]
	}
	return u, total
}

// fill sums the pairs of rows in each bin of a group of features, whose histogram
// fits in the first-level cache.
func fill(h *kernel.Histogram, codes []uint64, pairs []pair, rows []int32) {
	clear(h[:])
	pairs = pairs[:len(codes)]
	for _, i := range rows {
		c, p := codes[i], pairs[i]
		h[uint8(c)][0] += p
		h[uint8(c>>8)][1] += p
		h[uint8(c>>16)][2] += p
		h[uint8(c>>24)][3] += p
		h[uint8(c>>32)][4] += p
		h[uint8(c>>40)][5] += p
		h[uint8(c>>48)][6] += p
		h[uint8(c>>56)][7] += p
	}
}
