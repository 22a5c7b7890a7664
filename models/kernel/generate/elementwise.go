package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// position is one vector's worth of elements of any slice.
type position struct {
	target
	index, mask reg.Register
}

func (p position) read(slice reg.Register) reg.Register { return p.load(at(slice, p.index), p.mask) }

func (p position) write(v, slice reg.Register) { p.store(v, at(slice, p.index), p.mask) }

// each emits body for the whole vectors among elements i to n-1, and masked for the rest.
func (t target) each(i, n reg.Register, body func(position)) {
	loop(i, roundedDown(n, t.lanes), t.lanes, func() { body(position{target: t, index: i}) })
	rest, done := copyOf(n), newLabel("done")
	build.SUBQ(i, rest)
	build.JEQ(done)
	body(position{t, i, t.firstLanes(rest)})
	place(done)
}

func (t target) unary(name string, f func(x reg.Register) reg.Register) {
	t.begin(name, "func(y, x []float32)")
	y, x := base("y"), base("x")
	t.each(counter(), length("y"), func(p position) { p.write(f(p.read(x)), y) })
	end()
}

func (t target) combine() {
	t.begin("combine", "func(z []float32, alpha float32, x []float32, beta float32, y []float32)")
	z, x, y, alpha, beta := base("z"), base("x"), base("y"), t.scalar("alpha"), t.scalar("beta")
	t.each(counter(), length("z"), func(p position) {
		v := p.read(y)
		build.VMULPS(beta, v, v)
		build.VFMADD231PS(p.read(x), alpha, v)
		p.write(v, z)
	})
	end()
}

// activate follows the portable version's hash step by step.
func (t target) activate() {
	const golden = 0x9e3779b9
	t.begin("activate", "func(y, x []float32, counter uint32, threshold int32, scale float32)")
	steps := make([]uint32, avx512.lanes+1)
	for lane := range steps {
		steps[lane] = uint32(lane) * golden
	}
	counters, advance := t.scalar("counter"), t.bits(steps[t.lanes])
	build.VPADDD(table("laneSteps", steps...), counters, counters)
	y, x, threshold, scale, zero := base("y"), base("x"), t.scalar("threshold"), t.scalar("scale"), t.zero()
	first, second := t.bits(0x7feb352d), t.bits(0x846ca68b)
	stir := func(from reg.Register, shift uint8, multiplier reg.Register) reg.Register {
		hash := t.vector()
		build.VPSRLD(operand.U8(shift), from, hash)
		t.xor(from, hash, hash)
		build.VPMULLD(multiplier, hash, hash)
		return hash
	}
	t.each(counter(), length("y"), func(p position) {
		hash, v := stir(stir(counters, 16, first), 15, second), p.read(x)
		build.VPADDD(advance, counters, counters)
		build.VMAXPS(v, zero, v) // in this order a NaN survives
		build.VMULPS(scale, v, v)
		t.keepWhere(v, func(verdict reg.Register) { build.VPCMPGTD(threshold, hash, verdict) })
		p.write(v, y)
	})
	end()
}

func (t target) gate() {
	t.begin("gate", "func(gradient, y []float32, scale float32)")
	gradient, y, scale, zero := base("gradient"), base("y"), t.scalar("scale"), t.zero()
	t.each(counter(), length("gradient"), func(p position) {
		v := p.read(gradient)
		build.VMULPS(scale, v, v)
		t.keepWhere(v, func(verdict reg.Register) { build.VCMPPS(operand.U8(greater), zero, p.read(y), verdict) })
		p.write(v, gradient)
	})
	end()
}

func (t target) adam() {
	t.begin("adam", "func(weights, gradient, mean, square []float32, step, epsilon, decay float32)")
	weights, gradient, mean, square := base("weights"), base("gradient"), base("mean"), base("square")
	step, epsilon, decay := t.scalar("step"), t.scalar("epsilon"), t.scalar("decay")
	t.each(counter(), length("weights"), func(p position) {
		average := func(slice, sample reg.Register, kept float64) reg.Register {
			v := p.read(slice)
			build.VMULPS(t.constant(float32(kept)), v, v)
			build.VFMADD231PS(t.constant(float32(1-kept)), sample, v)
			p.write(v, slice)
			return v
		}
		g, w := p.read(gradient), p.read(weights)
		build.VFMADD231PS(decay, w, g)
		m := average(mean, g, 0.9)
		build.VMULPS(g, g, g)
		v := average(square, g, 0.999)
		build.VSQRTPS(v, v)
		build.VADDPS(epsilon, v, v)
		build.VDIVPS(v, m, m)
		build.VFNMADD231PS(step, m, w)
		p.write(w, weights)
	})
	end()
}
