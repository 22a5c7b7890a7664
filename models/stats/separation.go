package stats

import (
	"cmp"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/kernel"
	"microtome/models/random"
	"microtome/parallel"
)

// SilhouetteRows is the most rows that Silhouette compares. Its work grows with
// their square, and a sample of this size has a standard error of about 0.002.
const SilhouetteRows = 10_000

// Silhouette returns the mean silhouette width (Rousseeuw 1987) under Euclidean
// distance: exact up to SilhouetteRows labelled rows, and of a sample drawn
// from seed above that. It needs two clusters.
func Silhouette(x dataset.Dense, labels []int, seed random.Stream) float64 {
	rows := labelledRows(labels)
	if len(rows) > SilhouetteRows {
		seed.Rand().Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		rows = rows[:SilhouetteRows]
	}
	slices.SortStableFunc(rows, func(i, j int) int { return cmp.Compare(labels[i], labels[j]) })
	codes, sizes := number(pick(labels, rows))
	if len(sizes) < 2 {
		return math.NaN()
	}
	points := x.SelectRows(rows)
	centre := centroids(points, make([]int, len(rows)), []int{len(rows)})[0]
	norms := make([]float32, len(rows))
	for i := range rows {
		// Centring spares |a|² + |b|² − 2a·b most of its cancellation.
		row := points.Row(i)
		for j := range row {
			row[j] -= float32(centre[j])
		}
		norms[i] = kernel.Dot(row, row)
	}
	widths := make([]float64, len(rows))
	const block = 96
	parallel.For(len(rows), 8*block, func(first, end int) {
		buffer := dataset.NewDense(block, len(rows))
		for lo := first; lo < end; lo += block {
			products := buffer.RowRange(0, min(block, end-lo))
			kernel.MulTB(products, points.RowRange(lo, lo+products.Rows), points)
			for k := range products.Rows {
				products.Row(k)[lo+k] = norms[lo+k] // exactly no distance to itself
				widths[lo+k] = width(products.Row(k), norms, norms[lo+k], codes[lo+k], sizes)
			}
		}
	})
	total := 0.0
	for _, w := range widths {
		total += w
	}
	return total / float64(len(rows))
}

// width returns one point's silhouette, from its products with all points, which are grouped by cluster.
func width(products, norms []float32, norm float32, own int, sizes []int) float64 {
	inside, outside := 0.0, math.Inf(1)
	for cluster, size := range sizes {
		total := 0.0
		for j, product := range products[:size] {
			if squared := norm + norms[j] - 2*product; squared > 0 {
				total += float64(float32(math.Sqrt(float64(squared))))
			}
		}
		products, norms = products[size:], norms[size:]
		if cluster == own {
			inside = total / float64(size-1)
		} else {
			outside = min(outside, total/float64(size))
		}
	}
	if sizes[own] == 1 || inside == outside {
		return 0
	}
	return (outside - inside) / max(outside, inside)
}

// CalinskiHarabasz returns the ratio of the variance between clusters to that
// within them (Caliński and Harabasz 1974). It needs two clusters and some
// variance within them.
func CalinskiHarabasz(x dataset.Dense, labels []int) float64 {
	rows := labelledRows(labels)
	codes, sizes := number(pick(labels, rows))
	if len(sizes) < 2 {
		return math.NaN()
	}
	if len(rows) < x.Rows {
		x = x.SelectRows(rows)
	}
	means := centroids(x, codes, sizes)
	centre := centroids(x, make([]int, x.Rows), []int{x.Rows})[0]
	var between, within float64
	for i, code := range codes {
		for j, mean := range means[code] {
			v := float64(x.Row(i)[j])
			between += (mean - centre[j]) * (mean - centre[j])
			within += (v - mean) * (v - mean)
		}
	}
	if within == 0 {
		return math.NaN()
	}
	return between / float64(len(sizes)-1) / (within / float64(x.Rows-len(sizes)))
}

func centroids(x dataset.Dense, codes, sizes []int) [][]float64 {
	means := make([][]float64, len(sizes))
	for code := range means {
		means[code] = make([]float64, x.Cols)
	}
	for i, code := range codes {
		for j, v := range x.Row(i) {
			means[code][j] += float64(v)
		}
	}
	for code, mean := range means {
		for j := range mean {
			mean[j] /= float64(sizes[code])
		}
	}
	return means
}

func labelledRows(labels []int) []int {
	rows := make([]int, 0, len(labels))
	for i, label := range labels {
		if label >= 0 {
			rows = append(rows, i)
		}
	}
	return rows
}

func pick(labels, rows []int) []int {
	picked := make([]int, len(rows))
	for k, i := range rows {
		picked[k] = labels[i]
	}
	return picked
}
