package paste

import (
	"fmt"
	"slices"

	"microtome/dataset"
)

// Quality says how well two sections fit. None of it depends on labels.
type Quality struct {
	// Agreement is the correlation of local patterns of expression, once the sections are placed.
	Agreement float64
	// Margin is the share of the next best orientation's disagreement that this one removes.
	Margin float64
	// Shared is the lesser of the sections' shares that lie on the other.
	Shared float64
	// Residual is the root mean square distance between matched spots after the transform, in pitches.
	Residual float64
}

// Serial sections agree by 0.5 to 0.8, and unrelated ones by 0.1 to 0.35.
const leastAgreement, leastMargin, leastShared = 0.4, 0.05, 0.3

// Doubt says why the sections may not belong together as placed, or is "" if they fit.
func (q Quality) Doubt() string {
	switch {
	case q.Agreement < leastAgreement:
		return fmt.Sprintf("their patterns of expression do not match (agreement %.2f)", q.Agreement)
	case q.Margin < leastMargin:
		return fmt.Sprintf("another orientation fits about as well (margin %.2f)", q.Margin)
	case q.Shared < leastShared:
		return fmt.Sprintf("only %.0f%% of one lies on the other", 100*q.Shared)
	}
	return ""
}

// Accuracy returns the share of a plan's mass, among labelled spots, that joins
// equal labels. A missing label is "", and with none the result is NaN.
func Accuracy(plan []Match, first, second []string) float64 {
	var same, labelled float64
	for _, m := range plan {
		if a, b := first[m.First], second[m.Second]; a != "" && b != "" {
			if labelled += m.Mass; a == b {
				same += m.Mass
			}
		}
	}
	return same / labelled
}

// ByPosition returns the cheapest plan between centred positions, which ignores
// expression: the baseline for a plan's accuracy. It is nil for a pair whose
// distances would take more than the given megabytes.
func ByPosition(first, second []dataset.Point, megabytes int) ([]Match, error) {
	frames, err := newFrames(first, second)
	if err != nil || 4*len(first)*len(second) > megabytes*1e6 {
		return nil, err
	}
	a, b := frames.of[0].points, frames.of[1].points
	p := problem{a: pool(a, len(a), int64(len(b))), b: pool(b, len(b), int64(len(a))), overlap: 1}
	plan := p.byPosition()
	Renumber(plan, slices.Concat(p.a.groups...), slices.Concat(p.b.groups...))
	return plan, nil
}
