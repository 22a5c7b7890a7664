package simulate

import (
	"math"
	"math/rand/v2"

	"microtome/dataset"
)

// Layers is the number of true domains in a sample.
const Layers = 6

var layers = [Layers]struct {
	name string
	// end is the depth at which the next layer begins.
	end float64
	// density is that of cells, which sets both RNA and nuclei.
	density float64
}{
	{"Layer1", 0.17, 0.6}, {"Layer2", 0.30, 1.3}, {"Layer3", 0.50, 1.0},
	{"Layer4", 0.62, 1.4}, {"Layer5", 0.80, 1.1}, {"WhiteMatter", math.Inf(1), 0.7},
}

func layerAt(depth float64) int {
	layer := 0
	for depth >= layers[layer].end {
		layer++
	}
	return layer
}

// blend returns each layer's share of the cells at a depth: layers mingle at their borders.
func blend(depth float64) (shares [Layers]float64) {
	const border = 0.012
	above := 0.0
	for i, layer := range layers {
		upTo := 1 / (1 + math.Exp((depth-layer.end)/border))
		shares[i], above = upTo-above, upTo
	}
	return shares
}

func densityOf(shares [Layers]float64) (density float64) {
	for i, share := range shares {
		density += share * layers[i].density
	}
	return density
}

// field is a smooth random function of the plane, with mean 0 and variance 1.
type field [6]struct{ x, y, phase float64 }

func newField(frequency float64, rng *rand.Rand) (f field) {
	for i := range f {
		f[i].x, f[i].y, f[i].phase = frequency*rng.NormFloat64(), frequency*rng.NormFloat64(), 2*math.Pi*rng.Float64()
	}
	return f
}

func (f *field) at(p dataset.Point) (value float64) {
	for _, wave := range f {
		value += math.Cos(wave.x*p.X + wave.y*p.Y + wave.phase)
	}
	return value * math.Sqrt(2/float64(len(f)))
}

// tissue is the shape of one section.
type tissue struct {
	outline, ripple field
	// The layers are arcs around this point.
	fold dataset.Point
	// size is the reach of the tissue's edge; top and bottom are the bands at depths 0 and 1.
	size, top, bottom float64
	// A serial section lies on the array at an angle, and perhaps face down.
	sin, cos float64
	faceDown bool
}

func newTissue(rng *rand.Rand) *tissue {
	sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
	distance := 0.8 + 0.7*rng.Float64()
	return &tissue{outline: newField(2.2, rng), ripple: newField(2.5, rng), fold: dataset.Point{X: distance * cos, Y: distance * sin}, cos: 1}
}

// slice makes t the given section of its block: its layers have moved a little,
// it lies at any angle, and every third is face down.
func (t *tissue) slice(index int, rng *rand.Rand) {
	t.fold.X += 0.03 * math.Sin(float64(index)/2)
	t.sin, t.cos = math.Sincos(2 * math.Pi * rng.Float64())
	t.faceDown = index%3 == 2
}

// inBlock takes a place on the array to the tissue's own frame.
func (t *tissue) inBlock(p dataset.Point) dataset.Point {
	if t.faceDown {
		p.Y = -p.Y
	}
	return dataset.Point{X: t.cos*p.X - t.sin*p.Y, Y: t.sin*p.X + t.cos*p.Y}
}

// reach is the distance from the centre, in a measure whose contours are the tissue's possible outlines.
func (t *tissue) reach(p dataset.Point) float64 {
	p = t.inBlock(p)
	rounded := math.Cbrt(math.Abs(p.X*p.X*p.X) + math.Abs(p.Y*p.Y*p.Y))
	return rounded * (1 + 0.09*t.outline.at(p))
}

func (t *tissue) band(p dataset.Point) float64 {
	p = t.inBlock(p)
	return math.Hypot(p.X-t.fold.X, p.Y-t.fold.Y) + 0.05*t.ripple.at(p)
}

// depth runs from about 0 at the surface to about 1 in the white matter.
func (t *tissue) depth(p dataset.Point) float64 {
	return (t.bottom - t.band(p)) / (t.bottom - t.top)
}
