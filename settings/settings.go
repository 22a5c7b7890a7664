// Package settings is the one registry of what users can adjust. A setting has
// the same name in a config file, in --set and as a column of the sample sheet.
package settings

import "math"

// Auto is the value of a number that the user left to microtome.
const Auto = -1

// Settings holds a valid value for every setting. Start from Defaults.
type Settings struct {
	Methods []string
	Domains int
	Seed    int
	Input   struct {
		Bin    int
		Genome string
		Frame  string
	}
	Labels struct {
		Ignore []string
	}
	QC struct {
		MinCounts, MinGenes, MaxMito, MaxControl float64
	}
	STForte struct {
		Recipe string
		Epochs int
		Cross  float64
	}
}

// registry binds each name to its field. To add a setting, add a field and an
// entry, and run `go test ./settings -update` to rewrite the docs.
func (s *Settings) registry() []setting {
	return []setting{
		{"method", "stforte", choices{&s.Methods, []string{"stforte", "pca"}},
			"The methods that find domains. pca is the untrained baseline."},
		{"domains", "auto", number[int]{&s.Domains, 2, 200, orAuto},
			"How many domains to find; auto chooses from the data. A change retrains nothing."},
		{"seed", "1", number[int]{&s.Seed, 0, math.MaxInt32, required},
			"Starts every random choice. The same seed gives the same bytes."},

		{"input.bin", "auto", number[int]{&s.Input.Bin, 1, 10_000, orAuto},
			"Bin size: micrometres for Visium HD (auto is 8), spots for Stereo-seq (auto is 50, or the file's cell bins)."},
		{"input.genome", "", text{&s.Input.Genome},
			"Which genome to read from a 10x file that holds several."},
		{"input.frame", "auto", frame{text{&s.Input.Frame}},
			"Whose pixels polygons were drawn in: the spots' positions, the sample's image, Space Ranger's hires image, or so many per unit of position."},

		{"labels.ignore", "", list{&s.Labels.Ignore},
			"Labels that are never scored, in any letter case. Blank labels never are."},

		{"qc.min_counts", "auto", number[float64]{&s.QC.MinCounts, 0, 1e9, orAuto},
			"A spot with fewer counts fails QC; auto depends on the platform and the panel's size."},
		{"qc.min_genes", "auto", number[float64]{&s.QC.MinGenes, 0, 1e9, orAuto},
			"A spot with fewer detected genes fails QC."},
		{"qc.max_mito", "auto", number[float64]{&s.QC.MaxMito, 0, 1, orAuto},
			"A spot with a larger share of mitochondrial counts fails QC."},
		{"qc.max_control", "auto", number[float64]{&s.QC.MaxControl, 0, 1, orAuto},
			"A spot with a larger share of counts on control probes fails QC."},

		{"stforte.recipe", "default", choice{&s.STForte.Recipe, []string{"default", "paper"}},
			"paper is the model as published."},
		{"stforte.epochs", "auto", number[int]{&s.STForte.Epochs, 1, 100_000, orAuto},
			"Training epochs; auto takes the recipe's. Time grows in proportion."},
		{"stforte.cross", "auto", number[float64]{&s.STForte.Cross, 0, 1000, orAuto},
			"Weight of cross-reconstruction: 10 suits layered anatomy, 1 keeps the heterogeneity of tumours; auto takes the recipe's."},
	}
}

// Or returns value, or fallback if value is Auto.
func Or[T int | float64](value, fallback T) T {
	if value == Auto {
		return fallback
	}
	return value
}
