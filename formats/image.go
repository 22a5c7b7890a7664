package formats

import (
	"cmp"
	"fmt"

	"microtome/dataset"
	"microtome/formats/histology"
	"microtome/formats/input"
	"microtome/formats/visium"
)

// attachImage reads the sheet's image. Its scale is the first of those that the
// sample knows of under which the spots lie inside it: the positions' own, then
// that of Space Ranger's high-resolution image, then its low-resolution one.
func attachImage(sample *dataset.Sample, files map[string]input.File) error {
	file := files[RoleImage]
	if !file.Given() {
		return nil
	}
	factors, _ := visium.ReadScaleFactors(files[RoleScaleFactors]) // reading the sample has reported a fault
	if own := sample.Image; own != nil {
		factors = visium.ScaleFactors{SpotDiameter: own.SpotDiameter, HiRes: own.HiresScale, LowRes: own.SourceScale}
	}
	stream, err := file.Stream()
	if err != nil {
		return err
	}
	image, err := histology.Decode(file.Name, stream, 1)
	if err != nil {
		return err
	}
	for _, scale := range []float64{cmp.Or(sample.ImageScale, 1), factors.HiRes, factors.LowRes} {
		if scale > 0 && covers(image, sample.Positions, scale) {
			image.Scale, image.SourceScale = image.Scale*scale, scale
			image.SpotDiameter, image.HiresScale = factors.SpotDiameter, factors.HiRes
			sample.Image = image
			sample.Notef("a spot's pixel in %s is taken to be its position times %.6g", file.Name, scale)
			return nil
		}
	}
	cause := fmt.Sprintf("the spots lie outside this image of %d by %d pixels", image.SourceWidth, image.SourceHeight)
	return file.Problem(0, cause, "give the image in whose pixels the positions are measured, or store the scale as uns['image_scale'] in an h5ad")
}

// covers allows a few spots beyond the edge, as where a picture was cropped.
func covers(image *dataset.Image, positions []dataset.Point, scale float64) bool {
	outside := 0
	for _, at := range positions {
		if x, y := at.X*scale, at.Y*scale; x < 0 || y < 0 || x > float64(image.SourceWidth) || y > float64(image.SourceHeight) {
			outside++
		}
	}
	return outside*20 <= len(positions)
}
