package h5ad

import (
	"cmp"
	"math"

	"microtome/dataset"
	"microtome/formats/hdf5"
)

func positionArray(positions []dataset.Point) hdf5.Node {
	values := make([]float64, 0, 2*len(positions))
	for _, p := range positions {
		values = append(values, p.X, p.Y)
	}
	return array(hdf5.NewNumbers(values, len(positions), 2))
}

// libraries lays the images out as scanpy.read_visium does.
func libraries(images map[string]*dataset.Image, positions []dataset.Point) map[string]any {
	all := map[string]any{}
	for id, image := range images {
		pixels, scale, diameter := hdf5.NewNumbers(make([]byte, 4), 1, 1, 4), 1.0, 0.0
		if image != nil {
			pixels, scale, diameter = hdf5.NewNumbers(image.RGB, image.Height, image.Width, 3), image.Scale, image.SpotDiameter
		}
		all[id] = map[string]any{
			"images": map[string]any{"hires": array(pixels)},
			"scalefactors": map[string]any{
				"tissue_hires_scalef":   scale,
				"spot_diameter_fullres": cmp.Or(diameter, drawnDiameter(positions, len(images)), 1),
			},
		}
	}
	return all
}

// drawnDiameter is a size at which evenly spread spots nearly touch.
func drawnDiameter(positions []dataset.Point, sections int) float64 {
	if len(positions) == 0 {
		return 0
	}
	low, high := positions[0], positions[0]
	for _, p := range positions {
		low, high = dataset.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, dataset.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return 0.7 * math.Sqrt((high.X-low.X)*(high.Y-low.Y)*float64(sections)/float64(len(positions)))
}
