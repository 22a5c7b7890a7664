package nn

import "microtome/models/kernel"

// Classify adds weight times the mean cross-entropy of logits that should all
// say yes, or all say no.
func (t *Tape) Classify(logits *Tensor, yes bool, weight float64) {
	gradient := t.arena.get(logits.Value.Rows, logits.Value.Cols)
	t.loss += logistic(gradient.Data, logits.Value.Data, yes, weight/float64(len(gradient.Data)))
	t.handOver(logits, &gradient)
}

// logistic returns weight times the summed cross-entropy of the logits, and sets its gradient.
func logistic(gradient, logits []float32, yes bool, weight float64) float64 {
	// With z the logit of the wrong answer, the loss is softplus(z) and its slope σ(z).
	sign := float32(1)
	if yes {
		sign = -1
	}
	kernel.Scale(gradient, sign, logits)
	kernel.Softplus(gradient, gradient)
	sum := 0.0
	for _, loss := range gradient {
		sum += float64(loss)
	}
	kernel.Scale(gradient, sign, logits)
	kernel.Sigmoid(gradient, gradient)
	kernel.Scale(gradient, sign*float32(weight), gradient)
	return weight * sum
}
