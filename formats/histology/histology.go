// Package histology reads pictures of tissue and reduces them to a size that
// results can carry.
package histology

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // likewise
	"io"

	_ "golang.org/x/image/tiff" // likewise

	"microtome/dataset"
)

const (
	// MaxPixels is the largest picture that is decoded.
	MaxPixels = 500_000_000
	// maxBytes bounds what the TIFF decoder buffers on its way to the header.
	maxBytes = 2 << 30
)

// Decode reads the PNG, JPEG or TIFF file called name. Scale takes a spot's
// position to its pixel in that file.
func Decode(name string, r io.Reader, scale float64) (*dataset.Image, error) {
	r = io.LimitReader(r, maxBytes)
	var header bytes.Buffer
	config, _, err := image.DecodeConfig(io.TeeReader(r, &header))
	if err != nil {
		return nil, unreadable(name, err)
	}
	if pixels := float64(config.Width) * float64(config.Height); pixels == 0 || pixels > MaxPixels {
		return nil, &dataset.Problem{
			File:   name,
			Cause:  fmt.Sprintf("the image is %d x %d pixels, and must have from 1 to %d million", config.Width, config.Height, MaxPixels/1_000_000),
			Remedy: "use a smaller export, such as Space Ranger's tissue_hires_image.png",
		}
	}
	picture, _, err := image.Decode(io.MultiReader(&header, r))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return Reduce(picture, scale), nil
}

func unreadable(name string, err error) error {
	return &dataset.Problem{
		File:   name,
		Cause:  fmt.Sprintf("the image cannot be read (%v)", err),
		Remedy: "check that the file is complete, or export it as PNG, JPEG or plain TIFF under 2 GiB",
	}
}
