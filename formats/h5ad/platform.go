package h5ad

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/hdf5"
)

// signs are the obs columns, and the form of barcode, that each platform's readers leave.
var signs = []struct {
	platform dataset.Platform
	barcode  *regexp.Regexp
	columns  []string
}{
	{dataset.VisiumHD, regexp.MustCompile(`^s_\d+um_\d+_\d+`), nil},
	{dataset.Visium, nil, []string{"array_row", "array_col"}},
	{dataset.Visium, regexp.MustCompile(`[ACGT]{16}-\d`), []string{"in_tissue"}},
	{dataset.ST, regexp.MustCompile(`^\d\d?x\d\d?$`), nil},
	{dataset.CosMx, nil, []string{"fov", "CenterX_global_px"}},
	{dataset.CosMx, nil, []string{"fov", "x_slide_mm"}},
	{dataset.CosMx, nil, []string{"fov", "negprobe_counts"}},
	{dataset.Xenium, nil, []string{"control_probe_counts", "control_codeword_counts"}},
	{dataset.MERSCOPE, nil, []string{"fov", "volume", "min_x"}},
	{dataset.StereoSeq, nil, nil},
}

func (r *reader) platform() dataset.Platform {
	stated, _ := hdf5.Strings(r.root, "uns/platform") // absent unless we wrote the file
	for _, sign := range signs {
		if slices.Equal(stated, []string{string(sign.platform)}) {
			return sign.platform
		}
	}
	some := r.obs.Index[:min(len(r.obs.Index), 100)]
	for _, sign := range signs {
		matches := sign.platform != dataset.StereoSeq || r.root.Has("uns/bin_size") && r.root.Has("uns/bin_type")
		for _, name := range sign.columns {
			_, found := r.obs.column(name)
			matches = matches && found
		}
		for _, barcode := range some {
			matches = matches && (sign.barcode == nil || sign.barcode.MatchString(barcode))
		}
		if matches {
			return sign.platform
		}
	}
	return dataset.H5AD
}

// controlTotals are the sets of obs columns that stand for control features which were removed.
var controlTotals = [][]string{
	{"control_counts"},
	{"negprobe_counts", "nCount_negprobes", "nCount_falsecode"},
	{"control_probe_counts", "control_codeword_counts", "genomic_control_counts"},
}

// readControls takes the control features out of the matrix, or else finds their totals in obs.
func (r *reader) readControls() {
	s := &r.sample
	if s.Kind == dataset.Features {
		return
	}
	types, _ := r.genes.column("feature_types", "feature_type")
	s.SetAsideControls(func(i int) bool {
		typed := types.Text != nil && (strings.Contains(types.Text[i], "Control") || strings.Contains(types.Text[i], "Codeword"))
		return typed || dataset.IsControl(s.Genes[i])
	})
	for _, names := range controlTotals {
		if s.Controls != nil || s.Kind != dataset.Counts {
			return
		}
		for _, name := range names {
			column, _ := r.obs.column(name)
			if column.Numbers != nil && s.Controls == nil {
				s.Controls = make([]float32, len(s.Barcodes))
			}
			for i, count := range column.Numbers {
				if !math.IsNaN(count) {
					s.Controls[i] += float32(count)
				}
			}
		}
	}
}
