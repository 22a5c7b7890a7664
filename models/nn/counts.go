package nn

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/parallel"
)

// PredictCounts adds weight times the negative log-likelihood of the counts under
// a negative binomial. A row of heads is u and then v, each as wide as the
// counts: the mean is the row's total times softmax(u), and the size is exp(v).
func (t *Tape) PredictCounts(heads *Tensor, counts *dataset.Sparse, weight float64) {
	gradient, losses := t.arena.get(counts.Rows, 2*counts.Cols), make([]float64, counts.Rows)
	parallel.For(counts.Rows, 8, func(lo, hi int) {
		withScratch(func(scratch *kernel.Part) {
			work := scratch.Scratch(4, counts.Cols)
			for i := lo; i < hi; i++ {
				genes, values := counts.Row(i)
				losses[i] = negativeBinomial(gradient.Row(i), heads.Value.Row(i), genes, values, work)
				kernel.Scale(gradient.Row(i), float32(weight), gradient.Row(i))
			}
		})
	})
	for _, loss := range losses {
		t.loss += weight * loss
	}
	t.handOver(heads, &gradient)
}

// negativeBinomial returns one row's loss and sets its gradient. With θ = exp(v)
// and z = ln(μ/θ), a count x costs (θ+x)·softplus(z) - x·z - ln C(x+θ-1, x),
// whose first term alone concerns the zeros.
func negativeBinomial(gradient, heads []float32, genes []int32, counts []float32, work dataset.Dense) float64 {
	var total float64
	for _, count := range counts {
		total += float64(count)
	}
	if total == 0 {
		clear(gradient)
		return 0
	}
	width := work.Cols
	u, v, atU, atV := heads[:width], heads[width:], gradient[:width], gradient[width:]
	softmax, z, theta, softplus := work.Row(0), work.Row(1), work.Row(2), work.Row(3)
	largest := u[0]
	for _, value := range u {
		if value > largest {
			largest = value
		}
	}
	shift(softmax, u, -largest)
	kernel.Exp(softmax, softmax)
	normaliser := sum(softmax)
	shift(z, u, float32(math.Log(total/float64(normaliser)))-largest)
	kernel.Axpy(z, -1, v)
	kernel.Exp(theta, v)
	kernel.Softplus(softplus, z)
	kernel.Sigmoid(atU, z)

	loss := float64(kernel.Dot(theta, softplus))
	kernel.Combine(atV, 1, softplus, -1, atU)
	kernel.Multiply(atV, theta)
	for k, gene := range genes {
		x, size := counts[k], theta[gene]
		ways, slope := logWays(float64(x), float64(size))
		loss += float64(x*(softplus[gene]-z[gene])) - ways
		extra := x * (atU[gene] - 1)
		atV[gene] -= extra + size*float32(slope)
		// The multiplication by θ below must leave θ·σ(z) + extra.
		atU[gene], theta[gene] = size*atU[gene]+extra, 1
	}
	kernel.Multiply(atU, theta)
	kernel.Axpy(atU, -sum(atU)/normaliser, softmax)
	return loss
}

// logWays returns ln Γ(x+θ) - ln Γ(θ) - ln Γ(x+1), and its derivative in θ.
func logWays(x, theta float64) (value, slope float64) {
	if x > 16 || x != math.Trunc(x) {
		top, _ := math.Lgamma(x + theta)
		size, _ := math.Lgamma(theta)
		orders, _ := math.Lgamma(x + 1)
		return top - size - orders, mathext.Digamma(x+theta) - mathext.Digamma(theta)
	}
	rising, derivative, factorial := 1.0, 0.0, 1.0
	for k := 0.0; k < x; k++ {
		rising, derivative, factorial = rising*(theta+k), derivative*(theta+k)+rising, factorial*(k+1)
	}
	return math.Log(rising / factorial), derivative / rising
}

// shift sets y = x + by.
func shift(y, x []float32, by float32) {
	for lo := 0; lo < len(y); lo += len(ones) {
		hi := min(lo+len(ones), len(y))
		kernel.Combine(y[lo:hi], 1, x[lo:hi], by, ones[:hi-lo])
	}
}

func sum(x []float32) (total float32) {
	for lo := 0; lo < len(x); lo += len(ones) {
		total += kernel.Dot(x[lo:min(lo+len(ones), len(x))], ones)
	}
	return total
}
