package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The rows of the parameters, as in package kernel.
const (
	ligandSlope = iota
	ligandOffset
	receptorSlope
	receptorOffset
	receptorAttention
	ligandAttention
)

const signalLeak = 0.01

// pairs is one vector's worth of ligand-receptor pairs at one spot.
type pairs struct {
	position
	stride reg.Register
}

func (t target) eachPair(body func(pairs)) {
	stride := length("strength")
	build.SHLQ(operand.U8(2), stride)
	t.each(counter(), length("strength"), func(p position) { body(pairs{p, stride}) })
	end()
}

func (p pairs) row(matrix string, row int) reg.Register {
	address := build.GP64()
	build.IMUL3Q(operand.U8(row), p.stride, address)
	build.ADDQ(base(matrix), address)
	return address
}

func (p pairs) parameter(row int) reg.Register { return p.read(p.row("parameters", row)) }

// mapped returns the rectified affine map of x whose slope is in the given row, and its offset in the next.
func (p pairs) mapped(x reg.Register, slope int) reg.Register {
	y := p.parameter(slope + 1)
	build.VFMADD231PS(p.parameter(slope), x, y)
	build.VMAXPS(y, p.zero(), y)
	return y
}

func (p pairs) times(a, b reg.Register) reg.Register {
	y := p.vector()
	build.VMULPS(a, b, y)
	return y
}

func (p pairs) keepPositive(v, where reg.Register) {
	p.keepWhere(v, func(verdict reg.Register) { build.VCMPPS(operand.U8(greater), p.zero(), where, verdict) })
}

// eachSender emits body for each neighbour's raw ligand, mapped ligand, score and unnormalised attention.
func (p pairs) eachSender(r reg.Register, body func(raw func() reg.Register, l, score, e reg.Register)) {
	own, senders, k := p.times(r, p.parameter(receptorAttention)), base("senders"), counter()
	loop(k, length("senders"), 1, func() {
		row := rowAt(at(senders, k), base("ligands"), p.stride)
		raw := func() reg.Register { return p.read(row) }
		l, score := p.mapped(raw(), ligandSlope), p.parameter(ligandAttention)
		build.VFMADD213PS(own, l, score)
		leaky := p.times(score, p.constant(signalLeak))
		build.VMAXPS(score, leaky, score)
		body(raw, l, score, p.exp(score))
	})
}

func (t target) signal() {
	t.begin("signal", "func(strength, receptor, ligands []float32, senders []int32, parameters []float32)")
	t.eachPair(func(p pairs) {
		r, total, sum := p.mapped(p.read(base("receptor")), receptorSlope), t.zero(), t.zero()
		p.eachSender(r, func(_ func() reg.Register, l, _, e reg.Register) {
			build.VADDPS(e, total, total)
			build.VFMADD231PS(e, l, sum)
		})
		build.VDIVPS(total, sum, sum)
		p.write(p.times(r, sum), base("strength"))
	})
}

// signalBackward follows the portable version.
func (t target) signalBackward() {
	t.begin("signalBackward", "func(sums, gradient, strength, receptor, ligands []float32, senders []int32, parameters []float32)")
	t.eachPair(func(p pairs) {
		receptor := func() reg.Register { return p.mapped(p.read(base("receptor")), receptorSlope) }
		r, mean := receptor(), p.read(base("strength"))
		build.VDIVPS(r, mean, mean)
		p.keepPositive(mean, r)
		total, atScore, atAttention, atOffset, atSlope := t.zero(), t.zero(), t.zero(), t.zero(), t.zero()
		p.eachSender(r, func(raw func() reg.Register, l, score, e reg.Register) {
			slope, pull := t.constant(1-signalLeak), t.vector()
			p.keepPositive(slope, score)
			build.VADDPS(t.constant(signalLeak), slope, slope)
			build.VSUBPS(mean, l, pull)
			pull = p.times(p.times(pull, slope), e)
			build.VADDPS(e, total, total)
			build.VADDPS(pull, atScore, atScore)
			build.VFMADD231PS(pull, l, atAttention)
			build.VFMADD231PS(pull, p.parameter(ligandAttention), e)
			p.keepPositive(e, l)
			build.VADDPS(e, atOffset, atOffset)
			build.VFMADD231PS(e, raw(), atSlope)
		})

		r = receptor()
		gradient, scale := p.read(base("gradient")), t.vector()
		build.VDIVPS(total, p.times(gradient, r), scale)
		add := func(row int, a, b reg.Register) {
			address := p.row("sums", row)
			sum := p.read(address)
			build.VFMADD231PS(a, b, sum)
			p.write(sum, address)
		}
		add(ligandSlope, scale, atSlope)
		add(ligandOffset, scale, atOffset)
		add(ligandAttention, scale, atAttention)
		atScore = p.times(scale, atScore)
		add(receptorAttention, atScore, r)
		atReceptor := p.times(gradient, mean)
		build.VFMADD231PS(atScore, p.parameter(receptorAttention), atReceptor)
		add(receptorOffset, atReceptor, t.constant(1))
		add(receptorSlope, atReceptor, p.read(base("receptor")))
	})
}
