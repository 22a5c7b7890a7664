package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// ln 2 in two parts, the first short enough that its multiples are exact.
const (
	ln2High = 355.0 / 512
	ln2Low  = math.Ln2 - ln2High
)

const mantissaBits = operand.U8(23)

// polynomial evaluates coefficients[0] + coefficients[1]·x + … by Horner's rule.
func (t target) polynomial(x reg.Register, coefficients ...float32) reg.Register {
	sum := t.constant(coefficients[len(coefficients)-1])
	for i := len(coefficients) - 2; i >= 0; i-- {
		build.VFMADD213PS(t.constant(coefficients[i]), x, sum)
	}
	return sum
}

// exp writes x as n·ln 2 + r and returns 2^(n-1) times the series of 2·e^r,
// a form that overflows to infinity by itself.
func (t target) exp(x reg.Register) reg.Register {
	r, n, power := t.vector(), t.vector(), t.vector()
	build.VMINPS(x, t.constant(89), r) // in this order a NaN survives
	build.VMULPS(t.constant(math.Log2E), r, n)
	build.VCVTPS2DQ(n, power)
	build.VCVTDQ2PS(power, n)
	build.VFNMADD231PS(t.constant(ln2High), n, r)
	build.VFNMADD231PS(t.constant(ln2Low), n, r)
	y := t.polynomial(r, 2, 2, 2.0/2, 2.0/6, 2.0/24, 2.0/120, 2.0/720, 2.0/5040)
	build.VPADDD(t.bits(126), power, power)
	build.VPSLLD(mantissaBits, power, power)
	build.VMULPS(power, y, y)
	t.keepWhere(y, func(verdict reg.Register) { build.VCMPPS(operand.U8(notLess), t.constant(-86.5), x, verdict) })
	return y
}

// log writes x as 2^n·m, with m within a factor √2 of one, and sums the series
// of ln m = 2·artanh((m-1)/(m+1)).
func (t target) log(x reg.Register) reg.Register {
	n, m, s, y := t.vector(), t.vector(), t.vector(), t.vector()
	build.VPSUBD(t.constant(math.Sqrt2/2), x, n)
	build.VPSRAD(mantissaBits, n, n)
	build.VPSLLD(mantissaBits, n, m)
	build.VPSUBD(m, x, m)
	build.VCVTDQ2PS(n, n)
	one := t.constant(1)
	build.VSUBPS(one, m, s)
	build.VADDPS(one, m, m)
	build.VDIVPS(m, s, s)
	build.VMULPS(s, s, m)
	build.VMULPS(t.polynomial(m, 2, 2.0/3, 2.0/5, 2.0/7, 2.0/9), s, y)
	build.VFMADD231PS(t.constant(ln2Low), n, y)
	build.VFMADD231PS(t.constant(ln2High), n, y)
	return y
}

func (t target) sigmoid(x reg.Register) reg.Register {
	build.VSUBPS(x, t.zero(), x)
	y := t.exp(x)
	one := t.constant(1)
	build.VADDPS(one, y, y)
	build.VDIVPS(y, one, y)
	return y
}

// softplus returns max(x, 0) + ln(1 + e^-|x|), which cannot overflow.
func (t target) softplus(x reg.Register) reg.Register {
	negative := t.zero()
	build.VSUBPS(x, negative, negative)
	build.VMINPS(x, negative, negative)
	y := t.exp(negative)
	build.VADDPS(t.constant(1), y, y)
	y = t.log(y)
	build.VMAXPS(x, t.zero(), x) // in this order a NaN survives
	build.VADDPS(x, y, y)
	return y
}
