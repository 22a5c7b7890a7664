package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparseRows keeps one row of sums, up to sparseVectors wide, in registers.
func (t target) sparseRows() {
	t.begin("sparseRows", "func(c []float32, cStride int, start []float32, startStride int, "+
		"bounds []int, index []int32, value, b []float32, bStride, cols int)")
	c, start, bounds := base("c"), base("start"), base("bounds")
	index, value, b, bStride := base("index"), base("value"), base("b"), byteStride("bStride")
	t.byWidth(integer("cols"), sparseVectors, func(vectors int, rest reg.Register) {
		edge, row := t.firstLanes(rest), build.GP64()
		build.MOVQ(operand.U32(1), row)
		loop(row, length("bounds"), 1, func() {
			sums := t.loadRow(start, vectors, edge)
			last := operand.Mem{Base: bounds, Index: row, Scale: 8}
			entry := copyOf(last.Offset(-8))
			loop(entry, last, 1, func() {
				source, factor := rowAt(at(index, entry), b, bStride), t.broadcast(at(value, entry))
				for i, sum := range sums[:vectors-1] {
					build.VFMADD231PS(t.nth(source, i), factor, sum)
				}
				build.VFMADD231PS(t.load(t.nth(source, vectors-1), edge), factor, sums[vectors-1])
			})
			t.storeRow(sums, c, edge, rest)
			build.ADDQ(byteStride("cStride"), c)
			build.ADDQ(byteStride("startStride"), start)
		})
	})
	end()
}
