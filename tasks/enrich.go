package tasks

import (
	"fmt"
	"strings"

	"microtome/dataset"
	"microtome/formats/annotation"
	"microtome/formats/table"
	"microtome/models/markers"
)

// significant is the adjusted p-value below which a marker counts in enrichment.
const significant = 0.05

// GeneSetsArgs are a GMT file and the genes of the sample that it is meant for.
type GeneSetsArgs struct {
	File  Input
	Genes Artifact[[]string]
}

// GeneSetsResult holds the file's sets.
type GeneSetsResult struct {
	Sets Artifact[[]annotation.GeneSet]
}

// GeneSets reads a GMT file, and refuses one that names none of the sample's genes.
var GeneSets = define(Kind[GeneSetsArgs, GeneSetsResult]{
	Name: "gene-sets", Version: 1,
	Seconds: func(args GeneSetsArgs) float64 { return 0.03 * megabytes(args.File.Blob) },
	Run: func(args GeneSetsArgs, _ Progress) (GeneSetsResult, error) {
		sets, err := annotation.GeneSets(args.File.file())
		if err != nil {
			return GeneSetsResult{}, err
		}
		if _, matches := newLibrary(args.Genes.Get(), sets); matches == 0 {
			return GeneSetsResult{}, args.File.file().Problem(0, "none of its genes is in the sample",
				fmt.Sprintf("use a file that names genes as the sample does (%s)", dataset.Listed(args.Genes.Get(), 3)))
		}
		return GeneSetsResult{Sets: Keep(sets)}, nil
	},
})

func newLibrary(genes []string, sets []annotation.GeneSet) (library *markers.Library, matches int) {
	library = markers.NewLibrary(genes)
	for _, set := range sets {
		matches += library.Add(set.Name, set.Genes)
	}
	return library, matches
}

// EnrichArgs are every method's markers, and the sets to look for among them.
type EnrichArgs struct {
	Ranked []Ranked
	Sets   Artifact[[]annotation.GeneSet]
	// Top is the most sets to list for a domain.
	Top int
}

// Enrich writes enrichment.csv.
var Enrich = define(Kind[EnrichArgs, ExportResult]{
	Name: "enrich", Version: 1,
	Seconds: func(args EnrichArgs) float64 { return 0.05 * megabytes(args.Sets.Blob) },
	Run: func(args EnrichArgs, _ Progress) (ExportResult, error) {
		header := []string{"method", "domain", "gene_set", "set_size", "markers", "overlap", "fold", "p", "adjusted_p", "genes"}
		genes := args.Ranked[0].Ranking.Get().Genes
		library, _ := newLibrary(genes, args.Sets.Get())
		return exportTable(header, func(rows *table.Writer) {
			for _, ranked := range args.Ranked {
				for domain, candidates := range ranked.Ranking.Get().Markers {
					writeEnrichment(rows, []string{ranked.Partition.Method, ranked.Partition.Name(domain)}, library, significantGenes(candidates), genes, args.Top)
				}
			}
		})
	},
})

// writeEnrichment writes the top sets among the selected genes, each row after the cells of lead.
func writeEnrichment(rows *table.Writer, lead []string, library *markers.Library, selected []int, genes []string, top int) {
	found := library.Enrich(selected)
	for _, e := range found[:min(top, len(found))] {
		rows.Text(lead...).Text(e.Set).Int(e.Size).Int(len(selected)).Int(len(e.Overlap))
		rows.Float32(float32(e.Fold)).Float64(e.P).Float64(e.AdjustedP).Text(strings.Join(dataset.Pick(genes, e.Overlap), ";")).End()
	}
}

func significantGenes(candidates []markers.Marker) (genes []int) {
	for _, marker := range candidates {
		if marker.AdjustedP < significant {
			genes = append(genes, marker.Gene)
		}
	}
	return genes
}
