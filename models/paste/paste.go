// Package paste aligns two serial sections by fused Gromov-Wasserstein optimal
// transport: PASTE (Zeira et al., Nature Methods 2022) and, for sections that
// overlap in part, PASTE2 (Liu et al., Genome Research 2023).
package paste

import (
	"cmp"
	"math"
	"slices"

	"microtome/dataset"
)

// Section is one side of a pair.
type Section struct {
	Positions []dataset.Point
	// Counts has the same genes in both sections.
	Counts *dataset.Sparse
	// Colours has a row for each spot. If both sections have them, they make up half of the cost.
	Colours dataset.Dense
}

// Method names a way to weigh distances against expression.
type Method string

// The methods.
const (
	// PASTE measures distances in spot pitches, and its cost is KL.
	PASTE Method = "paste"
	// PASTE2 scales distances to the largest cost, and its cost is GLMPCA.
	PASTE2 Method = "paste2"
)

// Options configures an alignment. Only Alpha and Megabytes must be given.
type Options struct {
	Method Method
	// Cost replaces the method's own.
	Cost Cost
	// Normalized says that the sections hold logarithms rather than counts.
	Normalized bool
	// Alpha, from 0 up to but excluding 1, is the weight of distances.
	Alpha float64
	// Overlap is the share of each section's mass to match; zero has it estimated.
	Overlap float64
	// ScanOverlap estimates it as PASTE2's paper does, rather than from the outlines.
	ScanOverlap bool
	// AsMounted skips the search for an orientation, and starts as PASTE's paper
	// does: from the cheapest plan between centred coordinates.
	AsMounted bool
	// Procrustes takes the transform from the plan, as the papers do, rather than
	// from the search. It then depends on how much of each section there is.
	Procrustes bool
	// Megabytes bounds the matrices between the sections. Larger pairs go coarse to fine.
	Megabytes int
}

// Match is the mass that a plan moves between two spots.
type Match struct {
	First, Second int32
	Mass          float64
}

// Pair is an alignment.
type Pair struct {
	// Plan is in order of first and second spot.
	Plan []Match
	// Overlap is the share of the sections that the plan covers.
	Overlap float64
	// Objective is the plan's, by the exact distances.
	Objective float64
	Steps     int
	// Transform takes the second section's positions to the first's frame.
	Transform Transform
	Quality
}

// Align matches the spots of two sections, and places the second on the first.
func Align(first, second Section, options Options) (*Pair, error) {
	frames, err := newFrames(first.Positions, second.Positions)
	if err != nil {
		return nil, err
	}
	patterns, err := newPatterns(first, second, frames, options.Normalized)
	if err != nil {
		return nil, err
	}
	placed, quality := newField(patterns).place(options.AsMounted)
	a, b := frames.of[0].points, frames.of[1].points
	rows, cols := covering(a, placed.applyAll(b), patterns[0].spacing)
	quality.Shared = min(float64(len(rows))/float64(len(a)), float64(len(cols))/float64(len(b)))
	pair := &Pair{Overlap: cmp.Or(options.Overlap, 1), Quality: quality}

	// Matching all of two sections that overlap in part would stretch one over the other.
	trim := options.Method != PASTE2 && options.Overlap == 0 && !options.ScanOverlap &&
		quality.Shared < nearlyWhole && min(len(rows), len(cols)) >= fewestSpots
	if trim {
		first, second, a, b = first.Only(rows), second.Only(cols), dataset.Pick(a, rows), dataset.Pick(b, cols)
	}
	if err := pair.match(first, second, a, b, placed, options); err != nil {
		return nil, err
	}
	if options.Procrustes {
		placed = procrustes(pair.Plan, a, b)
	}
	pair.Transform, pair.Residual = frames.between(placed), placed.residual(pair.Plan, a, b)
	if trim {
		pair.Overlap = quality.Shared
		Renumber(pair.Plan, rows, cols)
	}
	return pair, nil
}

// match finds the plan between sections whose spots lie at a and b.
func (pair *Pair) match(first, second Section, a, b []complex128, placed motion, options Options) error {
	usual := KL
	if options.Method == PASTE2 {
		usual = GLMPCA
	}
	if options.Normalized {
		usual = PCA // the others are models of counts
	}
	cost, err := newCost(cmp.Or(options.Cost, usual), first, second, options.Normalized)
	if err != nil {
		return err
	}
	side := int(math.Sqrt(float64(options.Megabytes) * 1e6 / 8)) // two matrices of float32
	rows := min(len(a), max(side, side*side/len(b)))
	p := problem{
		a: pool(a, rows, int64(len(b))), b: pool(b, side*side/rows, int64(len(a))),
		alpha: options.Alpha, overlap: pair.Overlap, scale: 1,
	}
	p.expression = cost.calibrated(p.a.groups, p.b.groups)
	if options.Method == PASTE2 {
		p.scale = largest(p.expression) / max(diameter(a), diameter(b))
	}
	if options.Overlap == 0 && options.ScanOverlap {
		p.overlap = p.scanOverlap(placed)
	} else if options.Overlap == 0 && options.Method == PASTE2 {
		p.overlap = max(pair.Shared, leastOverlap)
	}
	start := p.byMotion(placed)
	if options.AsMounted {
		start = p.byPosition()
	}
	solved := p.solve(start)
	if len(p.a.points) < len(a) || len(p.b.points) < len(b) {
		solved.plan, solved.linear = solved.refine(a, b, cost)
	} else {
		Renumber(solved.plan, slices.Concat(p.a.groups...), slices.Concat(p.b.groups...))
	}
	pair.Plan, pair.Overlap, pair.Steps = solved.plan, p.overlap, solved.steps
	pair.Objective = (1 - p.alpha) * (solved.linear + p.weight()*distortion(pair.Plan, a, b))
	return nil
}

// Only returns the listed spots, which are ascending.
func (s Section) Only(spots []int) Section {
	if len(spots) == len(s.Positions) {
		return s
	}
	if s.Colours.Rows > 0 {
		s.Colours = s.Colours.SelectRows(spots)
	}
	return Section{dataset.Pick(s.Positions, spots), s.Counts.SelectRows(spots), s.Colours}
}
