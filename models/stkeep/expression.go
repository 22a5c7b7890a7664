package stkeep

import (
	"math"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

// How many similar spots, counting its own, are pooled into a spot's expression.
const (
	denoisingSpots  = 3
	signallingSpots = 15
)

// Denoise returns the sum of each spot's counts and those of the two nearest in the embedding.
func Denoise(counts *dataset.Sparse, embedding dataset.Dense, seed random.Stream) (*dataset.Sparse, error) {
	const grain = 256
	similar, err := nearestRows(embedding, denoisingSpots, seed)
	if err != nil {
		return nil, err
	}
	parts := make([]*dataset.Sparse, (counts.Rows+grain-1)/grain)
	parallel.For(counts.Rows, grain, func(lo, hi int) {
		part, sums := dataset.NewSparse(counts.Cols), make([]float32, counts.Cols)
		for spot := lo; spot < hi; spot++ {
			pool(sums, counts, similar, spot)
			for gene, sum := range sums {
				if sum != 0 {
					part.Append(int32(gene), sum)
				}
			}
			part.EndRow()
		}
		parts[lo/grain] = part
	})
	return dataset.Above(counts.Cols, parts), nil
}

// pool sets sums to the total counts of the spots that are similar to one.
func pool(sums []float32, counts, similar *dataset.Sparse, spot int) {
	clear(sums)
	others, _ := similar.Row(spot)
	for _, other := range others {
		genes, values := counts.Row(int(other))
		for k, gene := range genes {
			sums[gene] += values[k]
		}
	}
}

// pooledRates returns, for the listed genes, ascending, the pooled counts over
// the pooled depth, and that depth.
func pooledRates(counts, similar *dataset.Sparse, genes []int) (rates dataset.Dense, depths []float64) {
	own, selected := counts.RowSums(), counts.SelectCols(genes)
	rates, depths = dataset.NewDense(counts.Rows, len(genes)), make([]float64, counts.Rows)
	parallel.For(counts.Rows, 256, func(lo, hi int) {
		for spot := lo; spot < hi; spot++ {
			others, _ := similar.Row(spot)
			for _, other := range others {
				depths[spot] += own[other]
			}
			pool(rates.Row(spot), selected, similar, spot)
			kernel.Scale(rates.Row(spot), float32(1/max(depths[spot], 1)), rates.Row(spot))
		}
	})
	return rates, depths
}

// logAtDepth sets y to ln(1 + depth·rates); y may be rates.
func logAtDepth(y, rates []float32, depth float64) {
	for k, rate := range rates {
		y[k] = 1 + float32(depth)*rate
	}
	kernel.Log(y, y)
}

// scaleColumns maps each column of x onto [0, 1], in place. A constant one becomes zero.
func scaleColumns(x dataset.Dense) {
	parallel.For(x.Cols, 64, func(lo, hi int) {
		block := x.ColRange(lo, hi)
		lowest, scale := append([]float32(nil), block.Row(0)...), append([]float32(nil), block.Row(0)...)
		for i := range block.Rows {
			for j, value := range block.Row(i) {
				lowest[j], scale[j] = min(lowest[j], value), max(scale[j], value)
			}
		}
		for j, highest := range scale {
			if scale[j] = 0; highest-lowest[j] > 1e-6*highest+1e-30 {
				// Rounding down keeps the highest from passing one.
				scale[j] = math.Nextafter32(1/(highest-lowest[j]), 0)
			}
		}
		for i := range block.Rows {
			kernel.Axpy(block.Row(i), -1, lowest)
			kernel.Multiply(block.Row(i), scale)
		}
	})
}

// pickColumns copies the listed columns of x, which may repeat.
func pickColumns(x dataset.Dense, columns []int) dataset.Dense {
	picked := dataset.NewDense(x.Rows, len(columns))
	parallel.For(x.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, to := x.Row(i), picked.Row(i)
			for k, column := range columns {
				to[k] = from[column]
			}
		}
	})
	return picked
}
