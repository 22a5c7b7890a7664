package kernel

// Histogram holds sums for boosted trees: 256 bins of each of 8 features. A sum
// has a gradient in its upper half and a non-negative hessian in its lower.
type Histogram = [256][8]int64

// SubtractHistogram subtracts part from whole.
func SubtractHistogram(whole, part *Histogram) {
	active.subtractHistogram(whole, part)
}

// Splits holds the best cut of each feature of a histogram.
type Splits struct {
	// Score is the sum over both sides of gradient²/(hessian+l2), or 0 with no cut.
	Score [8]float32
	// LastLeft is the first bin after which a cut has that score.
	LastLeft [8]int32
}

// BestSplits tries every cut of each feature's bins that leaves a hessian of at
// least minimum, which is positive, on both sides. total is the sum of a feature's bins.
func BestSplits(best *Splits, h *Histogram, total int64, l2 float32, minimum int32) {
	active.bestSplits(&best.Score, &best.LastLeft, h, int32(total>>32), int32(total), minimum, l2)
}

func subtractHistogramGo(whole, part *Histogram) {
	for bin := range whole {
		for lane, sum := range &part[bin] {
			whole[bin][lane] -= sum
		}
	}
}

func bestSplitsGo(scores *[8]float32, lastLeft *[8]int32, h *Histogram, gradient, hessian, minimum int32, l2 float32) {
	for lane := range scores {
		var left int64
		scores[lane], lastLeft[lane] = 0, 0
		for bin := range h {
			left += h[bin][lane]
			if h[bin][lane] == 0 || min(int32(left), hessian-int32(left)) < minimum {
				continue
			}
			gl, gr := float32(int32(left>>32)), float32(gradient-int32(left>>32))
			hl, hr := float32(int32(left))+l2, float32(hessian-int32(left))+l2
			if score := (float32(gl*gl*hr) + float32(gr*gr*hl)) / (hl * hr); score > scores[lane] {
				scores[lane], lastLeft[lane] = score, int32(bin)
			}
		}
	}
}
