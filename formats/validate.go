package formats

import (
	"errors"
	"fmt"
	"math"
	"sort"

	"microtome/dataset"
	"microtome/formats/input"
)

func checkMatrix(sample *dataset.Sample, file input.File) error {
	m := sample.Matrix
	// The first entry of each sort, or -1.
	infinite, negative, fraction, nonZero := -1, -1, -1, false
	for k := len(m.Value) - 1; k >= 0; k-- {
		switch value := m.Value[k]; {
		case value > 0 && value == float32(int32(value)):
			nonZero = true
		case value-value != 0:
			infinite = k
		case value < 0:
			negative = k
		case float64(value) != math.Floor(float64(value)):
			fraction = k
		default:
			nonZero = nonZero || value != 0
		}
	}
	example := func(k int) string {
		spot := sort.SearchInts(m.Start, k+1) - 1
		return fmt.Sprintf("such as %g for %s in %s", m.Value[k], sample.Genes[m.Index[k]], sample.Barcodes[spot])
	}
	switch {
	case m.Rows == 0 || m.Cols == 0:
		return file.Problem(0, fmt.Sprintf("the matrix is empty: it has %d spots and %d genes", m.Rows, m.Cols), "check that the export finished")
	case infinite >= 0:
		return file.Problem(0, "the matrix has missing or infinite values, "+example(infinite), "write 0 where nothing was counted")
	case negative >= 0 && sample.Kind != dataset.Features:
		return file.Problem(0, "the matrix has negative values, "+example(negative), "give the raw counts or, if the values are scaled or reduced, set matrix=features in the sample sheet")
	case fraction >= 0 && sample.Kind == dataset.Counts:
		return file.Problem(0, "the matrix seems already normalised: it has fractions, "+example(fraction), "give the raw counts, or set matrix=normalized in the sample sheet")
	case !nonZero && negative < 0 && fraction < 0:
		return file.Problem(0, "the matrix is empty: every value is zero", "check that the export finished")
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

func isFinite(at dataset.Point) bool { return at.X-at.X == 0 && at.Y-at.Y == 0 }

func checkPositions(sample *dataset.Sample, file input.File) error {
	first := make(map[dataset.Point]int, len(sample.Positions))
	var unplaced []string
	shared, example := 0, ""
	for spot, at := range sample.Positions {
		if !isFinite(at) {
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
