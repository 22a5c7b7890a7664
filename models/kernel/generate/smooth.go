package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func (t target) smoothActivations() {
	t.unary("elu", t.elu)
	t.unary("tanh", t.tanh)
	t.scaledBy("multiply", func(x reg.Register) reg.Register { return x })
	t.scaledBy("eluBackward", func(y reg.Register) reg.Register {
		build.VMINPS(y, t.zero(), y)
		build.VADDPS(t.constant(1), y, y)
		return y
	})
	t.scaledBy("tanhBackward", func(y reg.Register) reg.Register {
		slope := t.constant(1)
		build.VFNMADD231PS(y, y, slope)
		return slope
	})
}

// scaledBy emits the loop that multiplies each element of y by a function of x's.
func (t target) scaledBy(name string, factor func(x reg.Register) reg.Register) {
	t.begin(name, "func(y, x []float32)")
	y, x := base("y"), base("x")
	t.each(counter(), length("y"), func(p position) {
		v := p.read(y)
		build.VMULPS(factor(p.read(x)), v, v)
		p.write(v, y)
	})
	end()
}

func (t target) elu(x reg.Register) reg.Register {
	negative := t.zero()
	build.VMINPS(x, negative, negative)
	y := t.exp(negative)
	build.VSUBPS(t.constant(1), y, y)
	build.VMAXPS(x, t.zero(), x) // in this order a NaN survives
	build.VADDPS(x, y, y)
	return y
}

// tanh returns 2σ(2x) - 1.
func (t target) tanh(x reg.Register) reg.Register {
	build.VADDPS(x, x, x)
	y := t.sigmoid(x)
	build.VADDPS(y, y, y)
	build.VSUBPS(t.constant(1), y, y)
	return y
}
