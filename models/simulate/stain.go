package simulate

import (
	"math"

	"microtome/dataset"
	"microtome/models/random"
	"microtome/parallel"
)

// imageSide is that of Space Ranger's low-resolution image.
const imageSide = 600

// Optical densities in red, green and blue.
var (
	haematoxylin = [3]float64{0.65, 0.70, 0.29}
	eosin        = [3]float64{0.07, 0.99, 0.33}
)

// stain paints the tissue as haematoxylin and eosin would: pink throughout, and
// speckled with purple nuclei where cells are dense. The array is side pixels wide.
func stain(t *tissue, side float64, seed random.Stream) *dataset.Image {
	const glass = 244
	image := &dataset.Image{
		Width: imageSide, Height: imageSide, RGB: make([]byte, 3*imageSide*imageSide),
		Scale: imageSide / side, SpotDiameter: spotDiameter,
		SourceWidth: imageSide, SourceHeight: imageSide, SourceScale: imageSide / side,
	}
	mottle, margin := newField(14, seed.Rand()), pitch/side
	parallel.For(imageSide, 1, func(y, _ int) {
		rng := seed.Sub(y).Rand()
		for x := range imageSide {
			p := dataset.Point{X: 2*(float64(x)+0.5)/imageSide - 1, Y: 2*(float64(y)+0.5)/imageSide - 1}
			var pink, purple float64
			if thickness := min(1, (t.size+margin-t.reach(p))/0.008); thickness > 0 {
				shares := blend(t.depth(p))
				density := densityOf(shares)
				pink = thickness * (0.42 + 0.16*shares[Layers-1] + 0.03*mottle.at(p) + 0.08*rng.Float64())
				purple = thickness * 0.13 * density
				if rng.Float64() < 0.09*density*density {
					purple += thickness * (0.3 + 0.6*rng.Float64())
				}
			}
			for c := range 3 {
				image.RGB[3*(y*imageSide+x)+c] = byte(glass * math.Exp(-pink*eosin[c]-purple*haematoxylin[c]))
			}
		}
	})
	return image
}
