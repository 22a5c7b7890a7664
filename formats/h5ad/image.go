package h5ad

import (
	"cmp"
	"image"
	"math"
	"slices"

	"microtome/formats/hdf5"
	"microtome/formats/histology"
)

// maxImagePixels is lower than the limit on image files, since arrays may hold floats.
const maxImagePixels = 100_000_000

func (r *reader) readImage() error {
	r.sample.ImageScale = r.positive("uns/image_scale")
	libraries, err := r.names("uns/spatial")
	libraries = slices.DeleteFunc(libraries, func(name string) bool { return !r.root.Has("uns/spatial/" + name + "/images") })
	if len(libraries) != 1 {
		if len(libraries) > 1 {
			r.note("uns/spatial has images of %d libraries, so none is used", len(libraries))
		}
		return err
	}
	library := "uns/spatial/" + libraries[0]
	scale := func(key string) float64 { return r.positive(library + "/scalefactors/tissue_" + key + "_scalef") }
	keys, err := r.names(library + "/images")
	if err != nil {
		return err
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(scale(b), scale(a)) }) // sharpest first
	for _, key := range keys {
		o, err := r.root.Get(library + "/images/" + key)
		if err != nil {
			return err
		}
		shape := append(o.Shape(), 1)
		if slices.Equal(shape, []int{1, 1, 4, 1}) { // our own blank
			continue
		}
		if scale(key) == 0 || len(shape) < 3 || len(shape) > 4 || !slices.Contains([]int{1, 3, 4}, shape[2]) ||
			min(shape[0], shape[1]) == 0 || shape[0] > maxImagePixels/shape[1] {
			r.note("the image %s is not used: it needs a scale factor, 1, 3 or 4 channels and at most %d million pixels", o.Path(), maxImagePixels/1_000_000)
			continue
		}
		channels, err := readChannels(o)
		if err != nil {
			return err
		}
		r.sample.Image = histology.Reduce(picture(channels, shape[1], shape[0], shape[2]), scale(key))
		r.sample.Image.SpotDiameter, r.sample.Image.HiresScale = r.positive(library+"/scalefactors/spot_diameter_fullres"), scale("hires")
		break
	}
	return nil
}

// readChannels returns bytes, whether the array goes up to 1, to 255 or beyond.
func readChannels(o *hdf5.Object) ([]byte, error) {
	if o.ElementSize() == 1 {
		return hdf5.Read[byte](o, "")
	}
	values, err := hdf5.Read[float32](o, "")
	brightest := float32(0)
	for _, value := range values {
		if value > brightest && value < math.MaxFloat32 {
			brightest = value
		}
	}
	factor := 255 / max(255, brightest)
	if brightest < 1.5 {
		factor = 255 / max(1, brightest)
	}
	channels := make([]byte, len(values))
	for i, value := range values {
		if value > 0 {
			channels[i] = byte(min(value*factor, 255) + 0.5)
		}
	}
	return channels, err
}

func picture(channels []byte, width, height, depth int) image.Image {
	bounds := image.Rect(0, 0, width, height)
	switch depth {
	case 1:
		return &image.Gray{Pix: channels, Stride: width, Rect: bounds}
	case 4:
		return &image.NRGBA{Pix: channels, Stride: 4 * width, Rect: bounds}
	}
	opaque := image.NewRGBA(bounds)
	for i := range width * height {
		*(*[4]byte)(opaque.Pix[4*i:]) = [4]byte{channels[3*i], channels[3*i+1], channels[3*i+2], 255}
	}
	return opaque
}
