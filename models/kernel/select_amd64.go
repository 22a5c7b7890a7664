package kernel

import "golang.org/x/sys/cpu"

var (
	avx2 = instructionSet{
		name: "avx2", lanes: 8, panelWidth: 16, stripWidth: 104, sparseWidth: 96,
		tile: tileAVX2, pack: packAVX2, sparseRows: sparseRowsAVX2,
		markRows: markRowsAVX2, markColumns: markColumnsAVX2, skipRows: skipRowsAVX2,
		combine: combineAVX2, activate: activateAVX2, gate: gateAVX2, adam: adamAVX2,
		exp: expAVX2, log: logAVX2, sigmoid: sigmoidAVX2, softplus: softplusAVX2,
		dot: dotAVX2, squaredDistances: squaredDistancesAVX2, pairDots: pairDotsAVX2, pairScatter: pairScatterAVX2,
		subtractHistogram: subtractHistogramAVX2, bestSplits: bestSplitsAVX2, repel: repelAVX2,
		elu: eluAVX2, eluBackward: eluBackwardAVX2, tanh: tanhAVX2, tanhBackward: tanhBackwardAVX2, multiply: multiplyAVX2,
		signal: signalAVX2, signalBackward: signalBackwardAVX2,
		contend: contendAVX2, subtractDownTo: subtractDownToAVX2, divide: divideAVX2,
	}
	avx512 = instructionSet{
		name: "avx512", lanes: 16, panelWidth: 64, stripWidth: 112, sparseWidth: 192,
		tile: tileAVX512, pack: packAVX512, sparseRows: sparseRowsAVX512,
		markRows: markRowsAVX2, markColumns: markColumnsAVX2, skipRows: skipRowsAVX512,
		combine: combineAVX512, activate: activateAVX512, gate: gateAVX512, adam: adamAVX512,
		exp: expAVX512, log: logAVX512, sigmoid: sigmoidAVX512, softplus: softplusAVX512,
		dot: dotAVX2, squaredDistances: squaredDistancesAVX2, pairDots: pairDotsAVX2, pairScatter: pairScatterAVX2,
		subtractHistogram: subtractHistogramAVX2, bestSplits: bestSplitsAVX2, repel: repelAVX512,
		elu: eluAVX512, eluBackward: eluBackwardAVX512, tanh: tanhAVX512, tanhBackward: tanhBackwardAVX512, multiply: multiplyAVX512,
		signal: signalAVX512, signalBackward: signalBackwardAVX512,
		contend: contendAVX512, subtractDownTo: subtractDownToAVX512, divide: divideAVX512,
	}
)

func vectorSets() []instructionSet {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2:
		return nil
	case cpu.X86.HasAVX512F:
		return []instructionSet{avx512, avx2}
	default:
		return []instructionSet{avx2}
	}
}
