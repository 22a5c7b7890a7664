package kernel

import (
	"math"

	"microtome/dataset"
)

// The rows of a matrix of signalling parameters, which has a column for each
// ligand-receptor pair and no gaps.
const (
	LigandSlope = iota
	LigandOffset
	ReceptorSlope
	ReceptorOffset
	ReceptorAttention
	LigandAttention
	SignalParameters
)

// signalLeak is the slope of the attention's leaky ReLU below zero.
const signalLeak = 0.01

// Signal sets the strength with which one spot receives each pair's signal:
//
//	r·Σ softmax(LReLU(a1·r + a2·l))·l
//
// over the listed rows of ligands, where r and l are rectified affine maps of the
// receptor and the ligand. The row numbers are trusted, and there must be one at
// least. Inputs lie in [0, 1], so the softmax needs no shift.
func Signal(strength, receptor []float32, ligands dataset.Dense, senders []int32, parameters dataset.Dense) {
	requireShape(signalFits(len(strength), ligands, parameters) && len(senders) > 0)
	active.signal(strength, receptor[:len(strength)], ligands.Data, senders, parameters.Data)
}

// SignalBackward adds to sums, which is shaped like the parameters, what the
// gradient at Signal's strength contributes to theirs.
func SignalBackward(sums dataset.Dense, gradient, strength, receptor []float32, ligands dataset.Dense, senders []int32, parameters dataset.Dense) {
	n := len(strength)
	requireShape(signalFits(n, ligands, parameters) && signalFits(n, ligands, sums) && len(senders) > 0)
	active.signalBackward(sums.Data, gradient[:n], strength, receptor[:n], ligands.Data, senders, parameters.Data)
}

func signalFits(pairs int, ligands, parameters dataset.Dense) bool {
	return ligands.Cols == pairs && ligands.Stride == pairs && parameters.Rows == SignalParameters && parameters.Cols == pairs && parameters.Stride == pairs
}

// pairParameters is one column of the parameters.
type pairParameters [SignalParameters]float32

func parametersOf(parameters []float32, pair, pairs int) (p pairParameters) {
	for row := range p {
		p[row] = parameters[row*pairs+pair]
	}
	return p
}

func (p *pairParameters) receptor(x float32) float32 {
	return max(p[ReceptorSlope]*x+p[ReceptorOffset], 0)
}

// sender returns a neighbour's mapped ligand, its unnormalised attention, and the leaky ReLU's slope.
func (p *pairParameters) sender(x, r float32) (l, e, slope float32) {
	l, slope = max(p[LigandSlope]*x+p[LigandOffset], 0), 1
	score := p[ReceptorAttention]*r + p[LigandAttention]*l
	if score <= 0 {
		slope = signalLeak
	}
	return l, float32(math.Exp(float64(slope * score))), slope
}

func signalGo(strength, receptor, ligands []float32, senders []int32, parameters []float32) {
	for k := range strength {
		p := parametersOf(parameters, k, len(strength))
		r := p.receptor(receptor[k])
		var total, sum float32
		for _, j := range senders {
			l, e, _ := p.sender(ligands[int(j)*len(strength)+k], r)
			total, sum = total+e, sum+e*l
		}
		strength[k] = r * sum / total
	}
}

func signalBackwardGo(sums, gradient, strength, receptor, ligands []float32, senders []int32, parameters []float32) {
	for k := range strength {
		p := parametersOf(parameters, k, len(strength))
		r := p.receptor(receptor[k])
		if r == 0 {
			continue
		}
		var total, atScore float32
		var share pairParameters
		mean := strength[k] / r
		for _, j := range senders {
			x := ligands[int(j)*len(strength)+k]
			l, e, slope := p.sender(x, r)
			pull := e * slope * (l - mean)
			total, atScore = total+e, atScore+pull
			share[LigandAttention] += pull * l
			if l > 0 {
				share[LigandOffset] += e + pull*p[LigandAttention]
				share[LigandSlope] += (e + pull*p[LigandAttention]) * x
			}
		}
		share[ReceptorAttention] = atScore * r
		for row := range share {
			share[row] *= r / total
		}
		share[ReceptorOffset] = mean + atScore*p[ReceptorAttention]*r/total
		share[ReceptorSlope] = share[ReceptorOffset] * receptor[k]
		for row, value := range share {
			sums[row*len(strength)+k] += gradient[k] * value
		}
	}
}
