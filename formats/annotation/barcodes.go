package annotation

import (
	"regexp"
	"strings"

	"microtome/dataset"
)

// A finder returns the spot that an id names, or -1.
type finder func(id string) int

func exactly(barcodes []string) finder {
	spots := make(map[string]int, len(barcodes))
	for spot, barcode := range barcodes {
		spots[barcode] = spot + 1
	}
	return func(id string) int { return spots[id] - 1 }
}

var (
	// Seurat and anndata add the sample's name before or after, and R turns -1 into .1.
	visiumID = regexp.MustCompile(`^(?:(.*)[_:.-])?([ACGT]{16})(?:[-._]1)?(?:[_-](.*))?$`)
	// CosMx cells are known as 16_5, f16_c5, c_1_16_5 and Lung9_16_5.
	cosmxID = regexp.MustCompile(`^(?:(.*)_)?(?:f|fov)?0*(\d+)_(?:c|cell)?0*(\d+)$`)
)

// splitID separates what names the spot on its slide from what names the slide.
func splitID(id string, platform dataset.Platform) (spot, slide string) {
	if parts := visiumID.FindStringSubmatch(id); parts != nil {
		return parts[2], parts[1] + parts[3]
	}
	if platform == dataset.CosMx || platform == dataset.H5AD || platform == dataset.Table {
		if parts := cosmxID.FindStringSubmatch(id); parts != nil {
			return parts[2] + "_" + parts[3], parts[1]
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(id, "-1"), ".1"), ""
}

// loosely finds spots under other tools' spellings. Ids that name different
// slides never match, nor does one that could be several spots.
func loosely(barcodes []string, platform dataset.Platform) finder {
	spots, slides := make(map[string]int, len(barcodes)), make([]string, len(barcodes))
	for spot, barcode := range barcodes {
		var core string
		core, slides[spot] = splitID(barcode, platform)
		if _, repeated := spots[core]; repeated {
			spots[core] = 0
		} else {
			spots[core] = spot + 1
		}
	}
	return func(id string) int {
		core, slide := splitID(id, platform)
		spot := spots[core] - 1
		if spot >= 0 && slide != "" && slides[spot] != "" && slide != slides[spot] {
			return -1
		}
		return spot
	}
}

var numberPair = regexp.MustCompile(`(\d+)_(\d+)$`)

// cellFirst finds CosMx cells under Seurat's names, in which 5_16 is cell 5 of FOV 16.
func cellFirst(find finder) finder {
	return func(id string) int { return find(numberPair.ReplaceAllString(id, "${2}_${1}")) }
}
