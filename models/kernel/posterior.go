package kernel

// Contend adds offset to one group's scores. Where a score then exceeds top, it
// becomes the top and the group the leader. Groups must contend in rising order.
func Contend(scores, top []float32, leader []int32, offset float32, group int) {
	active.contend(scores, top[:len(scores)], leader[:len(scores)], offset, int32(group))
}

// SubtractDownTo sets y[i] = max(y[i] - x[i], floor).
func SubtractDownTo(y, x []float32, floor float32) { active.subtractDownTo(y, x[:len(y)], floor) }

// Divide divides y[i] by x[i].
func Divide(y, x []float32) { active.divide(y, x[:len(y)]) }

func contendGo(scores, top []float32, leader []int32, offset float32, group int32) {
	for i := range scores {
		if scores[i] += offset; scores[i] > top[i] {
			top[i], leader[i] = scores[i], group
		}
	}
}

func subtractDownToGo(y, x []float32, floor float32) {
	for i := range y {
		y[i] = max(y[i]-x[i], floor)
	}
}

func divideGo(y, x []float32) {
	for i := range y {
		y[i] /= x[i]
	}
}
