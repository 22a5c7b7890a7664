package kernel

import "math"

const portablePanelWidth = 4

var portable = instructionSet{
	name: "go", lanes: 1, panelWidth: portablePanelWidth, sparseWidth: len(zeros),
	tile: tileGo, pack: packGo, sparseRows: sparseRowsGo,
	combine: combineGo, activate: activateGo, gate: gateGo, adam: adamGo,
	exp: unary(math.Exp), log: unary(math.Log),
	sigmoid:  unary(func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }),
	softplus: unary(func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }),
	dot:      dotGo, squaredDistances: squaredDistancesGo, pairDots: pairDotsGo, pairScatter: pairScatterGo,

	subtractHistogram: subtractHistogramGo, bestSplits: bestSplitsGo, repel: repelGo,

	elu: unary(eluGo), eluBackward: scaledBy(func(y float32) float32 { return 1 + min(y, 0) }),
	tanh: unary(math.Tanh), tanhBackward: scaledBy(func(y float32) float32 { return 1 - y*y }),
	multiply: scaledBy(func(x float32) float32 { return x }),
	signal:   signalGo, signalBackward: signalBackwardGo,
	contend: contendGo, subtractDownTo: subtractDownToGo, divide: divideGo,
}

// tileGo sets up to tileRows rows of c to start (if not empty) + a·panels.
// Element (i, k) of a lies at i·aRow + k·aCol.
func tileGo(c []float32, cStride int, start []float32, startStride int, a []float32, aRow, aCol int, panels []float32, rows, cols, depth int) {
	for left := 0; left < cols; left += portablePanelWidth {
		width, panel := min(portablePanelWidth, cols-left), panels[left*depth:][:portablePanelWidth*depth]
		for i := range rows {
			var sums [portablePanelWidth]float32
			if len(start) > 0 {
				copy(sums[:width], start[i*startStride+left:])
			}
			s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
			for at, b := i*aRow, panel; len(b) >= portablePanelWidth; at, b = at+aCol, b[portablePanelWidth:] {
				factor := a[at]
				s0, s1, s2, s3 = s0+factor*b[0], s1+factor*b[1], s2+factor*b[2], s3+factor*b[3]
			}
			copy(c[i*cStride+left:][:width], []float32{s0, s1, s2, s3})
		}
	}
}

// packGo copies depth rows of b into a panel of the given width.
func packGo(panel []float32, width int, b []float32, bStride, cols, depth int) {
	for k := range depth {
		copy(panel[k*width:], b[k*bStride:][:cols])
	}
}

// sparseRowsGo sets c to start + s·b, for the rows of s that bounds delimits.
func sparseRowsGo(c []float32, cStride int, start []float32, startStride int, bounds []int, index []int32, value, b []float32, bStride, cols int) {
	for i := range len(bounds) - 1 {
		sums := c[i*cStride:][:cols]
		copy(sums, start[i*startStride:])
		for entry := bounds[i]; entry < bounds[i+1]; entry++ {
			combineGo(sums, value[entry], b[int(index[entry])*bStride:], 1, sums)
		}
	}
}

func combineGo(z []float32, alpha float32, x []float32, beta float32, y []float32) {
	x, y = x[:len(z)], y[:len(z)]
	for i := range z {
		z[i] = alpha*x[i] + beta*y[i]
	}
}

// activateGo keeps an element if the hash of its counter exceeds threshold.
// The multipliers are those of Wellons's lowbias32.
func activateGo(y, x []float32, counter uint32, threshold int32, scale float32) {
	for i := range y {
		hash := (counter ^ counter>>16) * 0x7feb352d
		hash = (hash ^ hash>>15) * 0x846ca68b
		counter += counterStep
		if int32(hash) > threshold {
			y[i] = max(x[i], 0) * scale
		} else {
			y[i] = 0
		}
	}
}

func gateGo(gradient, y []float32, scale float32) {
	for i := range gradient {
		if y[i] > 0 {
			gradient[i] *= scale
		} else {
			gradient[i] = 0
		}
	}
}

func adamGo(weights, gradient, mean, square []float32, step, epsilon, decay float32) {
	for i, g := range gradient {
		g += decay * weights[i]
		mean[i] = meanDecay*mean[i] + (1-meanDecay)*g
		square[i] = squareDecay*square[i] + (1-squareDecay)*g*g
		weights[i] -= step * mean[i] / (float32(math.Sqrt(float64(square[i]))) + epsilon)
	}
}

func unary(f func(float64) float64) func(y, x []float32) {
	return func(y, x []float32) {
		for i := range y {
			y[i] = float32(f(float64(x[i])))
		}
	}
}

func dotGo(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func squaredDistancesGo(out, x, m []float32, stride int, rows []int32) {
	for k, row := range rows {
		var sum float32
		for j, value := range m[int(row)*stride:][:len(x)] {
			sum += (value - x[j]) * (value - x[j])
		}
		out[k] = sum
	}
}

func pairDotsGo(out, a, b []float32, cols int, first, second []int32) {
	for k := range out {
		out[k] = dotGo(a[int(first[k])*cols:][:cols], b[int(second[k])*cols:])
	}
}

func pairScatterGo(sums, m []float32, cols int, first, second []int32, weights []float32) {
	for k, weight := range weights {
		i, j := int(first[k])*cols, int(second[k])*cols
		combineGo(sums[i:][:cols], weight, m[j:], 1, sums[i:])
		combineGo(sums[j:][:cols], weight, m[i:], 1, sums[j:])
	}
}
