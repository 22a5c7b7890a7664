package texture

import (
	"slices"
	"testing"

	"microtome/dataset"
	"microtome/models/cluster"
	"microtome/models/stats"
)

// The first two bands have the same colours in the same amounts, and differ only in grain.
func TestFeaturesTellColourAndGrainApart(t *testing.T) {
	const band, spacing = 120, 8
	image := &dataset.Image{Width: 3 * band, Height: band, Scale: 0.5}
	for y := range image.Height {
		for x := range image.Width {
			grey := byte(100 + 100*((x+y)%2))
			if x/band == 1 {
				grey = byte(100 + 100*((x/4+y/4)%2))
			}
			image.RGB = append(image.RGB, grey, grey, grey-byte(x/band/2*90))
		}
	}
	var positions []dataset.Point
	var bands []int
	for x := 0; x < image.Width; x += spacing {
		for y := 24; y < 100 && x%band >= 24 && x%band < 100; y += spacing {
			positions, bands = append(positions, dataset.Point{X: float64(2 * x), Y: float64(2 * y)}), append(bands, x/band)
		}
	}
	features, inside := Features(image, append(positions, dataset.Point{X: -5, Y: 10}))
	found, err := cluster.KMeans(features.RowRange(0, len(bands)), 3, 1)
	if ari := stats.ARI(found, bands); err != nil || ari != 1 {
		t.Errorf("ARI %v, error %v", ari, err)
	}
	if off := features.Row(len(bands)); inside != len(bands) || slices.Max(off) != 0 || slices.Min(off) != 0 {
		t.Errorf("%d of %d spots are on the image, and the one off it has %v", inside, len(bands), off)
	}
}
