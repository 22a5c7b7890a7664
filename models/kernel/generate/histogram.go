package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A histogram has a row of eight 64-bit sums, two AVX2 vectors, for each bin.
const histogramBins, binBytes = 256, 64

// eachBin runs body with the offset of each bin's row.
func eachBin(body func(offset reg.Register)) {
	offset := counter()
	loop(offset, operand.U32(histogramBins*binBytes), binBytes, func() { body(offset) })
}

func halfOfBin(histogram, offset reg.Register, half int) operand.Mem {
	return operand.Mem{Base: histogram, Index: offset, Scale: 1, Disp: half * binBytes / 2}
}

// apply emits a three-operand instruction for a∘b, and returns its result.
func (t target) apply(instruction func(...operand.Op), a, b operand.Op) reg.Register {
	result := t.vector()
	instruction(b, a, result)
	return result
}

func (t target) subtractHistogram() {
	t.begin("subtractHistogram", "func(whole, part *[256][8]int64)")
	whole, part := integer("whole"), integer("part")
	eachBin(func(offset reg.Register) {
		for half := range 2 {
			sums := halfOfBin(whole, offset, half)
			t.store(t.apply(build.VPSUBQ, t.load(sums, nil), halfOfBin(part, offset, half)), sums, nil)
		}
	})
	end()
}

// bestSplits scores a cut of all eight features at once.
func (t target) bestSplits() {
	t.begin("bestSplits", "func(scores *[8]float32, lastLeft *[8]int32, h *[256][8]int64, gradient, hessian, minimum int32, l2 float32)")
	h, gradient, hessian, minimum, l2 := integer("h"), t.scalar("gradient"), t.scalar("hessian"), t.scalar("minimum"), t.scalar("l2")
	left, best, bestBin, bin, one := [2]reg.Register{t.zero(), t.zero()}, t.zero(), t.zero(), t.zero(), t.bits(1)
	float := func(v reg.Register) reg.Register {
		build.VCVTDQ2PS(v, v)
		return v
	}
	eachBin(func(offset reg.Register) {
		for half, sums := range left {
			build.VPADDQ(halfOfBin(h, offset, half), sums, sums)
		}
		// These shuffles leave the features in the order 0 1 4 5 2 3 6 7.
		gl, hl, tooLight := t.vector(), t.vector(), t.vector()
		build.VSHUFPS(operand.U8(0xdd), left[1], left[0], gl)
		build.VSHUFPS(operand.U8(0x88), left[1], left[0], hl)
		gr, hr := t.apply(build.VPSUBD, gradient, gl), t.apply(build.VPSUBD, hessian, hl)
		build.VPCMPGTD(t.apply(build.VPMINSD, hl, hr), minimum, tooLight)
		build.VADDPS(l2, float(hl), hl)
		build.VADDPS(l2, float(hr), hr)
		for _, side := range [][2]reg.Register{{float(gl), hr}, {float(gr), hl}} {
			build.VMULPS(side[0], side[0], side[0])
			build.VMULPS(side[1], side[0], side[0])
		}
		score := t.apply(build.VDIVPS, t.apply(build.VADDPS, gl, gr), t.apply(build.VMULPS, hl, hr))
		build.VPANDN(score, tooLight, score)
		// Scores are not negative, so they are ordered as their bits are.
		better := t.vector()
		build.VPCMPGTD(best, score, better)
		build.VPMAXSD(score, best, best)
		build.VPAND(bin, better, better)
		build.VPMAXSD(better, bestBin, bestBin)
		build.VPADDD(one, bin, bin)
	})
	for i, result := range []reg.Register{best, bestBin} {
		build.VPERMQ(operand.U8(0xd8), result, result)
		t.store(result, operand.Mem{Base: integer([]string{"scores", "lastLeft"}[i])}, nil)
	}
	end()
}
