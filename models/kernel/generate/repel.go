package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const cloudPoints, repellers = 256, 32

// repel gives each lane a point, and slides along the others one at a time.
func (t target) repel() {
	t.begin("repel", "func(points, others *[3][288]float32, weights *[256]float32, b, offset float32)")
	points, others, weights, i := integer("points"), integer("others"), integer("weights"), counter()
	b, offset, highest, lowest := t.scalar("b"), t.scalar("offset"), t.constant(4), t.constant(-4)
	twiceB := t.apply(build.VADDPS, b, b)
	coordinate := func(cloud, point reg.Register, axis int) operand.Mem {
		return at(cloud, point).Offset(4 * axis * (cloudPoints + repellers))
	}
	clippedProduct := func(factor, v reg.Register) reg.Register {
		build.VMULPS(factor, v, v)
		build.VMAXPS(lowest, v, v)
		build.VMINPS(highest, v, v)
		return v
	}
	loop(i, operand.U32(cloudPoints), t.lanes, func() {
		sums, last := [3]reg.Register{t.zero(), t.zero(), t.zero()}, copyOf(i)
		build.ADDQ(operand.U32(repellers), last)
		j := copyOf(i)
		loop(j, last, 1, func() {
			var deltas [3]reg.Register
			s := t.constant(0.001)
			for axis := range deltas {
				deltas[axis] = t.apply(build.VSUBPS, t.load(coordinate(points, i, axis), nil), coordinate(others, j, axis))
				build.VFMADD231PS(deltas[axis], deltas[axis], s)
			}
			push := t.vector()
			build.VCVTDQ2PS(s, push)
			build.VFMADD213PS(offset, b, push)
			build.VCVTTPS2DQ(push, push)
			build.VFMADD213PS(s, s, push)
			build.VDIVPS(push, twiceB, push)
			for axis, delta := range deltas {
				build.VADDPS(clippedProduct(push, delta), sums[axis], sums[axis])
			}
		})
		weight := t.load(at(weights, i), nil)
		for axis, sum := range sums {
			build.VADDPS(coordinate(points, i, axis), clippedProduct(weight, sum), sum)
			t.store(sum, coordinate(points, i, axis), nil)
		}
	})
	end()
}
