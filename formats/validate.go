package formats

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"microtome/dataset"
	"microtome/formats/input"
)

func checkMatrix(sample *dataset.Sample, file input.File) error {
	m := sample.Matrix
	switch {
	case m.Rows == 0 || m.Cols == 0:
		return file.Problem(0, fmt.Sprintf("the matrix is empty: it has %d spots and %d genes", m.Rows, m.Cols), "check that the export finished")
	case !slices.ContainsFunc(m.Value, func(value float32) bool { return value != 0 }):
		return file.Problem(0, "the matrix is empty: every value is zero", "check that the export finished")
	case m.HoldsCounts():
		return nil
	}
	for _, fault := range []struct {
		applies       bool
		in            func(value float32) bool
		cause, remedy string
	}{
		{true, func(value float32) bool { return !isFinite(float64(value)) },
			"the matrix has missing or infinite values", "write 0 where nothing was counted"},
		{sample.Kind != dataset.Features, func(value float32) bool { return value < 0 },
			"the matrix has negative values", "give the raw counts or, if the values are scaled or reduced, set matrix=features in the sample sheet"},
		{sample.Kind == dataset.Counts, func(value float32) bool { return float64(value) != math.Floor(float64(value)) },
			"the matrix seems already normalised: it has fractions", "give the raw counts, or set matrix=normalized in the sample sheet"},
	} {
		if !fault.applies {
			continue
		}
		if k := slices.IndexFunc(m.Value, fault.in); k >= 0 {
			spot := sort.SearchInts(m.Start, k+1) - 1
			return file.Problem(0, fmt.Sprintf("%s, such as %g for %s in %s", fault.cause, m.Value[k], sample.Genes[m.Index[k]], sample.Barcodes[spot]), fault.remedy)
		}
	}
	return nil
}

func checkBarcodes(sample *dataset.Sample, file input.File) error {
	seen := make(map[string]struct{}, len(sample.Barcodes))
	var repeated []string
	for spot, barcode := range sample.Barcodes {
		if barcode == "" {
			return file.Problem(0, fmt.Sprintf("spot number %d has no name", spot+1), "name every spot")
		}
		if seen[barcode] = struct{}{}; len(seen)+len(repeated) == spot {
			repeated = append(repeated, barcode)
		}
	}
	if len(repeated) > 0 {
		return file.Problem(0, "barcodes are repeated: "+dataset.Listed(repeated, 3), "give each spot its own name; if the file holds several sections, pick one with subset")
	}
	return nil
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

func isLocated(at dataset.Point) bool { return isFinite(at.X) && isFinite(at.Y) }

func checkPositions(sample *dataset.Sample, file input.File) error {
	first := make(map[dataset.Point]int, len(sample.Positions))
	var unplaced []string
	shared, example := 0, ""
	for spot, at := range sample.Positions {
		if !isLocated(at) {
			unplaced = append(unplaced, sample.Barcodes[spot])
		} else if other, taken := first[at]; !taken {
			first[at] = spot
		} else if shared++; shared == 1 {
			example = fmt.Sprintf("such as %s and %s at (%g, %g)", sample.Barcodes[other], sample.Barcodes[spot], at.X, at.Y)
		}
	}
	var problems []error
	if len(unplaced) > 0 {
		cause := fmt.Sprintf("%d of the %d spots have missing or NaN coordinates: %s", len(unplaced), len(sample.Positions), dataset.Listed(unplaced, 3))
		problems = append(problems, file.Problem(0, cause, "give the complete positions of this sample, or write "+located+" as its subset in the sample sheet to leave them out"))
	}
	// Among many cells a few centroids coincide by chance, as where FOVs overlap.
	if cause := fmt.Sprintf("%d spots have coordinates identical to another's, %s", shared, example); shared*1000 > len(sample.Positions) {
		problems = append(problems, file.Problem(0, cause, "give each spot its own position; if the file holds several sections, pick one with subset"))
	} else if shared > 0 {
		sample.Notes = append(sample.Notes, cause)
	}
	return errors.Join(problems...)
}
