package paste

import (
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/graph"
	"microtome/models/kernel"
	"microtome/models/reduce"
)

const (
	patternPoints = 5000
	channels      = 6
	// In spacings, the widths of the Gaussians that stand for a point's surroundings and for the point itself.
	surroundings, blur = 3.0, 1.5
)

// pattern is what rigid motions are judged by: the leading components of a
// section's expression, at a cloud's points.
type pattern struct {
	cloud
	spacing float64
	// broad is standardised over the section. contrast is each point's difference
	// from its surroundings, which neither a section's batch effect nor its extent changes.
	broad, contrast dataset.Dense
}

func newPatterns(first, second Section, f frames, normalized bool) (patterns [2]pattern, err error) {
	scores, err := jointComponents(first, second, channels, normalized)
	if err != nil {
		return patterns, err
	}
	n, spots := first.Counts.Rows, max(first.Counts.Rows, second.Counts.Rows)
	for side, own := range []dataset.Dense{scores.RowRange(0, n), scores.RowRange(n, scores.Rows)} {
		p := &patterns[side]
		p.cloud = pool(f.of[side].points, max(fewestSpots, own.Rows*patternPoints/spots), 1)
		p.spacing, p.broad = spacingOf(p.points), p.means(own)
		p.contrast = p.smooth(p.broad, surroundings)
		kernel.Combine(p.contrast.Data, 1, p.broad.Data, -1, p.contrast.Data)
		standardise(p.broad)
		standardise(p.contrast)
	}
	return patterns, nil
}

// smooth returns the mean of x about each point, under a Gaussian of the given width in spacings.
func (p pattern) smooth(x dataset.Dense, width float64) dataset.Dense {
	r := newRaster(p.points, x, p.spacing, width)
	smoothed := dataset.NewDense(x.Rows, x.Cols)
	for i, z := range p.points {
		sums := r.at(z)
		for c := range smoothed.Row(i) {
			smoothed.Row(i)[c] = sums[c] / sums[density]
		}
	}
	return smoothed
}

// means returns each group's mean of the rows of x.
func (c cloud) means(x dataset.Dense) dataset.Dense {
	means := dataset.NewDense(len(c.groups), x.Cols)
	factor{dense: x}.means(means, c.groups, 0)
	return means
}

// standardise clips too, so that a few odd spots cannot decide a motion.
func standardise(x dataset.Dense) {
	means, variances := reduce.Moments(x)
	for k, v := range x.Data {
		c := k % x.Cols
		x.Data[k] = float32(min(max((float64(v)-means[c])/math.Sqrt(variances[c]+1e-9), -3), 3))
	}
}

// spacingOf is the side of the square that a point has to itself.
func spacingOf(points []complex128) float64 {
	const ring = 8
	near := graph.Nearest(asPoints(points), ring)
	radii := make([]float32, near.Rows)
	for i := range radii {
		_, distances := near.Row(i)
		radii[i] = slices.Max(distances)
	}
	slices.Sort(radii)
	return max(float64(radii[len(radii)/2])*math.Sqrt(math.Pi/(ring+1)), 0.5)
}
