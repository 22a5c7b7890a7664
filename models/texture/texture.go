// Package texture describes a histology image around each spot by its colour and
// texture at several scales.
package texture

import (
	"math"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/reduce"
	"microtome/parallel"
)

// scales are the half-widths of the windows, in spacings of the spots.
var scales = []float64{0.5, 1, 2}

// perScale counts the features of one window: the mean and deviation of three
// colours, and the contrast of brightness at two distances.
const perScale = 8

// Features returns a row for each position, with standardised columns. A spot
// off the image gets zeros, the mean of the others. The second result counts the
// spots on the image.
func Features(image *dataset.Image, positions []dataset.Point) (dataset.Dense, int) {
	var inside []int
	for i, p := range positions {
		if x, y := p.X*image.Scale, p.Y*image.Scale; x >= 0 && y >= 0 && x < float64(image.Width) && y < float64(image.Height) {
			inside = append(inside, i)
		}
	}
	spacing := min(graph.Pitch(positions)*image.Scale, widestSpacing)
	raw := dataset.NewDense(len(inside), perScale*len(scales))
	parallel.For(len(inside), 64, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			p := positions[inside[k]]
			for s, scale := range scales {
				describe(raw.Row(k)[s*perScale:], image, int(p.X*image.Scale), int(p.Y*image.Scale), max(s+1, int(math.Round(scale*spacing))))
			}
		}
	})
	features, standard := dataset.NewDense(len(positions), raw.Cols), reduce.Standardize(raw)
	for k, i := range inside {
		copy(features.Row(i), standard.Row(k))
	}
	return features, len(inside)
}

// widestSpacing, in pixels, bounds the work for each spot.
const widestSpacing = 64

// describe sets the features of the square within reach pixels of a centre.
func describe(features []float32, image *dataset.Image, centreX, centreY, reach int) {
	left, right := max(centreX-reach, 0), min(centreX+reach, image.Width-1)
	top, bottom := max(centreY-reach, 0), min(centreY+reach, image.Height-1)
	brightness := func(x, y int) int {
		pixel := image.RGB[3*(min(y, bottom)*image.Width+min(x, right)):]
		return int(pixel[0]) + int(pixel[1]) + int(pixel[2])
	}
	abs := func(v int) int { return max(v, -v) }
	var sums, squares [3]int
	var contrasts [2]int
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			for c, value := range image.RGB[3*(y*image.Width+x):][:3] {
				sums[c], squares[c] = sums[c]+int(value), squares[c]+int(value)*int(value)
			}
			here := brightness(x, y)
			for k, step := range [...]int{1, 3} {
				contrasts[k] += abs(brightness(x+step, y)-here) + abs(brightness(x, y+step)-here)
			}
		}
	}
	pixels := float64((right - left + 1) * (bottom - top + 1))
	for c := range sums {
		mean := float64(sums[c]) / pixels
		features[c], features[3+c] = float32(mean), float32(math.Sqrt(max(float64(squares[c])/pixels-mean*mean, 0)))
	}
	features[6], features[7] = float32(float64(contrasts[0])/pixels), float32(float64(contrasts[1])/pixels)
}
