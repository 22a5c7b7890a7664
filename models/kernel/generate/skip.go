package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// skipRows keeps one row of sums in registers and visits only the elements of
// a whose bits are set. The bits run ahead of the arithmetic, which hides the
// mispredicted branch at the end of each row.
func (t target) skipRows() {
	t.begin("skipRows", "func(c []float32, cStride int, start []float32, startStride int, "+
		"a []float32, aRow, aCol int, nonZero []uint64, panel []float32, width, cols int)")
	c, start, a, aCol := base("c"), base("start"), base("a"), byteStride("aCol")
	nonZero, panel, width, startStride := base("nonZero"), base("panel"), byteStride("width"), byteStride("startStride")
	t.byWidth(integer("cols"), t.stripVectors, func(vectors int, rest reg.Register) {
		edge, row := t.firstLanes(rest), counter()
		loop(row, length("nonZero"), 1, func() {
			sums := t.loadRow(start, vectors, edge)
			build.ADDQ(startStride, start)
			for i := 0; i < vectors; i += 16 / t.lanes {
				build.PREFETCHT0(t.nth(start, i))
			}
			bits, next, done := copyOf(operand.Mem{Base: nonZero, Index: row, Scale: 8}), newLabel("next"), newLabel("done")
			build.TESTQ(bits, bits)
			build.JEQ(done)
			place(next)
			k := build.GP64()
			build.TZCNTQ(bits, k)
			source := copyOf(k)
			build.IMULQ(aCol, k)
			build.IMULQ(width, source)
			build.ADDQ(panel, source)
			factor := t.broadcast(operand.Mem{Base: a, Index: k, Scale: 1})
			for i, sum := range sums {
				build.VFMADD231PS(t.nth(source, i), factor, sum)
			}
			build.BLSRQ(bits, bits)
			build.JNE(next)
			place(done)
			t.storeRow(sums, c, edge, rest)
			build.ADDQ(byteStride("cStride"), c)
			build.ADDQ(byteStride("aRow"), a)
		})
	})
	end()
}

func (t target) isNonZero(x, zero reg.Register) reg.Register {
	build.VCMPPS(operand.U8(notEqual), zero, x, x)
	return x
}

// markRows sets bit k of marks[i] where element k of row i is not zero.
func (t target) markRows() {
	t.begin("markRows", "func(marks []uint64, a []float32, stride, depth int)")
	marks, a, stride, depth, zero, row := base("marks"), base("a"), byteStride("stride"), integer("depth"), t.zero(), counter()
	loop(row, length("marks"), 1, func() {
		all := counter()
		// The product reads the next slab of this row soon after.
		for line := range 4 {
			build.PREFETCHT1(at(a, depth).Offset(64 * line))
		}
		t.each(counter(), depth, func(p position) {
			bits := build.GP64()
			build.VMOVMSKPS(t.isNonZero(p.read(a), zero), bits.As32())
			build.SHLXQ(p.index, bits, bits)
			build.ORQ(bits, all)
		})
		build.MOVQ(all, operand.Mem{Base: marks, Index: row, Scale: 8})
		build.ADDQ(stride, a)
	})
	end()
}

// markColumns sets bit k of marks[j] where element j of row k is not zero. It
// writes whole vectors, so marks needs spare capacity up to a multiple of eight.
func (t target) markColumns() {
	t.begin("markColumns", "func(marks []uint64, a []float32, stride, depth int)")
	marks, stride, depth, zero := base("marks"), byteStride("stride"), integer("depth"), t.zero()
	firstHalf := build.GP64()
	build.MOVQ(operand.U32(32), firstHalf)
	build.CMPQ(depth, firstHalf)
	build.CMOVQLT(depth, firstHalf)
	t.each(counter(), length("marks"), func(p position) {
		row, k := base("a"), counter()
		half := func(limit reg.Register) reg.Register {
			word, bit := t.zero(), t.bits(1)
			loop(k, limit, 1, func() {
				found := t.isNonZero(p.read(row), zero)
				build.VPAND(bit, found, found)
				build.VPOR(found, word, word)
				build.VPADDD(bit, bit, bit)
				build.ADDQ(stride, row)
			})
			// Orders the lanes so that interleaving within 128-bit halves ends in order.
			build.VPERMQ(operand.U8(0b11_01_10_00), word, word)
			return word
		}
		low, high, joined := half(firstHalf), half(depth), t.vector()
		to := operand.Mem{Base: marks, Index: p.index, Scale: 8}
		build.VPUNPCKLDQ(high, low, joined)
		t.store(joined, to, nil)
		build.VPUNPCKHDQ(high, low, joined)
		t.store(joined, to.Offset(32), nil)
	})
	end()
}
