package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (t target) contend() {
	t.begin("contend", "func(scores, top []float32, leader []int32, offset float32, group int32)")
	scores, top, leader, offset := base("scores"), base("top"), base("leader"), t.scalar("offset")
	t.each(counter(), length("scores"), func(p position) {
		score, highest, group := p.read(scores), p.read(top), t.scalar("group")
		build.VADDPS(offset, score, score)
		p.write(score, scores)
		t.keepWhere(group, func(verdict reg.Register) { build.VCMPPS(operand.U8(greater), highest, score, verdict) })
		build.VPMAXSD(p.read(leader), group, group)
		p.write(group, leader)
		build.VMAXPS(highest, score, score)
		p.write(score, top)
	})
	end()
}

func (t target) subtractDownTo() {
	t.begin("subtractDownTo", "func(y, x []float32, floor float32)")
	y, x, floor := base("y"), base("x"), t.scalar("floor")
	t.each(counter(), length("y"), func(p position) {
		v := p.read(y)
		build.VSUBPS(p.read(x), v, v)
		build.VMAXPS(v, floor, v) // in this order a NaN survives
		p.write(v, y)
	})
	end()
}

func (t target) divide() {
	t.begin("divide", "func(y, x []float32)")
	y, x := base("y"), base("x")
	t.each(counter(), length("y"), func(p position) {
		v := p.read(y)
		build.VDIVPS(p.read(x), v, v)
		p.write(v, y)
	})
	end()
}
