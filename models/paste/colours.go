package paste

import "microtome/dataset"

// Colours returns the mean red, green and blue of the square under each spot. A
// spot beyond the image takes the colour at its edge.
func Colours(image *dataset.Image, positions []dataset.Point) dataset.Dense {
	const widest = 16
	colours, radius := dataset.NewDense(len(positions), 3), int(min(image.SpotDiameter*image.Scale/2, widest))
	pixel := func(coordinate float64, offset, size int) int {
		return int(min(max(coordinate*image.Scale+float64(offset), 0), float64(size-1)))
	}
	for i, p := range positions {
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				at := 3 * (pixel(p.Y, dy, image.Height)*image.Width + pixel(p.X, dx, image.Width))
				for c, v := range image.RGB[at : at+3] {
					colours.Row(i)[c] += float32(v) / float32((2*radius+1)*(2*radius+1))
				}
			}
		}
	}
	return colours
}
