package histology

import (
	"image"
	"image/draw"
	"math"

	"microtome/dataset"
	"microtome/parallel"
)

// MaxSide is the longest side of a reduced picture, as in Space Ranger's high-resolution image.
const MaxSide = 2000

// Reduce averages a picture down to MaxSide pixels, if it is larger, on a white
// background. Scale takes a spot's position to its pixel in the picture given.
func Reduce(picture image.Image, scale float64) *dataset.Image {
	bounds := picture.Bounds()
	ratio := min(1, MaxSide/float64(max(bounds.Dx(), bounds.Dy())))
	lefts, tops := binEdges(bounds.Dx(), ratio), binEdges(bounds.Dy(), ratio)
	width, height := len(lefts)-1, len(tops)-1
	rgb := make([]byte, 3*width*height)

	parallel.For(height, 32, func(lo, hi int) {
		line := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
		sums := make([]int, 3*width)
		for y := lo; y < hi; y++ {
			clear(sums)
			for from := tops[y]; from < tops[y+1]; from++ {
				draw.Draw(line, line.Rect, picture, bounds.Min.Add(image.Pt(0, from)), draw.Src)
				addLine(sums, line.Pix, lefts)
			}
			for i, sum := range sums {
				area := (tops[y+1] - tops[y]) * (lefts[i/3+1] - lefts[i/3])
				rgb[3*width*y+i] = byte((sum + area/2) / area)
			}
		}
	})
	return &dataset.Image{
		Width: width, Height: height, RGB: rgb, Scale: scale * ratio,
		SourceWidth: bounds.Dx(), SourceHeight: bounds.Dy(), SourceScale: scale,
	}
}

// binEdges splits n source pixels among the reduced ones.
func binEdges(n int, ratio float64) []int {
	bins := max(1, int(math.Round(float64(n)*ratio)))
	edges := make([]int, bins+1)
	for i := range bins {
		edges[i] = int(math.Round(float64(i) / ratio))
	}
	edges[bins] = n
	return edges
}

// addLine adds premultiplied RGBA pixels, laid over white, to their bins.
func addLine(sums []int, pixels []byte, edges []int) {
	for x := range len(edges) - 1 {
		var r, g, b, white int
		for p := pixels[4*edges[x] : 4*edges[x+1]]; len(p) >= 4; p = p[4:] {
			r, g, b, white = r+int(p[0]), g+int(p[1]), b+int(p[2]), white+255-int(p[3])
		}
		sums[3*x] += r + white
		sums[3*x+1] += g + white
		sums[3*x+2] += b + white
	}
}
