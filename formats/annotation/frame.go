package annotation

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"microtome/dataset"
)

const (
	frameSetting = "input.frame"
	frameRemedy  = "set " + frameSetting + " to positions, image, hires, or the drawing's pixels per unit of the spots' positions"
	// hiresSide is the longer side of Space Ranger's high-resolution image of a standard slide.
	hiresSide = 2000
)

// A frame is the pixels that shapes were drawn in: a spot's position times scale.
type frame struct {
	name  string
	scale float64
}

func (f frame) String() string {
	return fmt.Sprintf("%s (position x %.4g)", f.name, f.scale)
}

// frames returns the frames that have names. An unknown one has no scale.
func frames(s *dataset.Sample) (positions, image, hires frame) {
	picture := cmp.Or(s.Image, &dataset.Image{})
	return frame{"the frame of the spots' positions", 1},
		frame{"pixels of the sample's image", cmp.Or(picture.SourceScale, s.ImageScale)},
		frame{"pixels of the hires image", picture.HiresScale}
}

func (r *reader) frame(d drawing) (frame, error) {
	positions, image, hires := frames(r.sample)
	choice := strings.ToLower(r.Frame)
	if choice == "" || choice == "auto" {
		if d.labelme {
			return r.labelmeFrame(d)
		}
		return r.geoJSONFrame(d)
	}
	f, named := map[string]frame{"positions": positions, "fullres": positions, "image": image, "hires": hires}[choice]
	if !named {
		f.name = "the stated frame"
		f.scale, _ = strconv.ParseFloat(choice, 64) // zero if it is no number
	}
	if f.scale > 0 && f.scale < math.MaxFloat32 {
		return f, nil
	}
	return f, r.file.Problem(0, fmt.Sprintf("the frame %q gives no scale for this sample", r.Frame), frameRemedy)
}

// labelmeFrame goes by the size of the picture, which labelme records.
func (r *reader) labelmeFrame(d drawing) (frame, error) {
	positions, image, hires := frames(r.sample)
	picture := r.sample.Image
	if d.width <= 0 || d.height <= 0 || picture == nil {
		f := positions
		for _, known := range []frame{image, hires} {
			if known.scale > 0 {
				f = known
			}
		}
		if reach := extent(r.sample.Positions); d.width > 0 && max(reach.X/d.width, reach.Y/d.height)*f.scale > 1.2 {
			return f, r.file.Problem(0, fmt.Sprintf("the spots do not fit the %g x %g picture that the shapes were drawn on", d.width, d.height), frameRemedy)
		}
		return f, nil
	}
	width, height := float64(picture.SourceWidth), float64(picture.SourceHeight)
	zoom := max(d.width, d.height) / max(width, height)
	if math.Abs(d.width-zoom*width)+math.Abs(d.height-zoom*height) > 0.01*zoom*max(width, height)+2 {
		return frame{}, r.file.Problem(0,
			fmt.Sprintf("the shapes were drawn on a %g x %g picture, which has other proportions than the sample's %g x %g", d.width, d.height, width, height), frameRemedy)
	}
	for _, known := range []frame{image, hires, positions} { // whose scales are not rounded to whole pixels
		if math.Abs(known.scale/(zoom*image.scale)-1) < 0.003 {
			return known, nil
		}
	}
	return frame{fmt.Sprintf("pixels of the sample's image resized to %g x %g", d.width, d.height), zoom * image.scale}, nil
}

// geoJSONFrame assumes the full-resolution picture, which QuPath is made for,
// unless the shapes' extent casts doubt on that.
func (r *reader) geoJSONFrame(d drawing) (frame, error) {
	positions, image, hires := frames(r.sample)
	if r.sample.ImageScale > 0 {
		return image, nil
	}
	drawn := 0.0
	for _, s := range d.shapes {
		for _, ring := range s.rings {
			for _, vertex := range ring.vertices {
				drawn = max(drawn, vertex[0], vertex[1])
			}
		}
	}
	corner := extent(r.sample.Positions)
	reach := max(corner.X, corner.Y)
	inMicrometres := r.sample.Platform == dataset.Xenium || r.sample.Platform == dataset.MERSCOPE
	switch {
	case hires.scale > 0 && hires.scale < 0.5 && drawn <= hiresSide && reach > 2*hiresSide:
		return frame{}, r.file.Problem(0, "the shapes are so near the corner that they may have been drawn on a reduced image", frameRemedy)
	case inMicrometres && !r.Subset && drawn > 1.5*reach:
		return frame{}, r.file.Problem(0, "the shapes reach far beyond the cells, so they may be in pixels and not in micrometres", frameRemedy)
	}
	return positions, nil
}

func extent(positions []dataset.Point) (corner dataset.Point) {
	for _, p := range positions {
		corner = dataset.Point{X: max(corner.X, p.X), Y: max(corner.Y, p.Y)}
	}
	return corner
}
