// Package tenx reads the feature-barcode matrices of 10x Genomics' software,
// as HDF5 or as MatrixMarket. They hold no positions.
package tenx

import (
	"fmt"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/input"
)

// Files is one matrix. Barcodes and Features go with MatrixMarket alone.
type Files struct {
	Matrix, Barcodes, Features input.File
}

// features is what the file says of each gene beyond its name. Either may be nil.
type features struct {
	types, genomes []string
}

const hdf5Magic = "\x89HDF"

// Is reports whether a file is HDF5 or MatrixMarket.
func Is(matrix input.File) bool { return matrix.Begins(hdf5Magic) || matrix.Begins("%%") }

// Read returns the gene expression, with control features set aside. Genome
// picks one of several; it may be empty.
func Read(files Files, genome string) (*dataset.Sample, error) {
	read := readMatrixMarket
	if files.Matrix.Begins(hdf5Magic) {
		read = readHDF5
	}
	sample, described, err := read(files, genome)
	if err != nil {
		return nil, err
	}
	if genome != "" && described.genomes != nil {
		if !slices.Contains(described.genomes, genome) {
			return sample, unknownGenome(files.Matrix, genome, distinct(described.genomes))
		}
		for gene, from := range described.genomes {
			if from != genome && from != "" {
				described.types[gene] = "Genome " + from
			}
		}
	}
	keepGenes(sample, described.types)
	return sample, nil
}

func unknownGenome(file input.File, genome string, genomes []string) error {
	return file.Problem(0, fmt.Sprintf("there is no genome %q", genome), dataset.Suggest(genome, genomes))
}

const geneExpression = "Gene Expression"

// keepGenes sets controls aside and drops antibodies, guides and the like,
// unless they are all that there is.
func keepGenes(sample *dataset.Sample, types []string) {
	if !slices.Contains(types, geneExpression) {
		return
	}
	// Deprecated codewords are real probes that the panel no longer reports, so they are no controls.
	isControl := func(kind string) bool {
		return kind != "Deprecated Codeword" && (strings.Contains(kind, "Control") || strings.Contains(kind, "Codeword"))
	}
	sample.SetAsideControls(func(feature int) bool { return isControl(types[feature]) })
	types = slices.DeleteFunc(types, isControl)
	sample.DropGenes(func(feature int) bool { return types[feature] != geneExpression })
	if others := slices.DeleteFunc(types, func(kind string) bool { return kind == geneExpression }); len(others) > 0 {
		sample.Notef("left out %d features: %s", len(others), dataset.Listed(distinct(others), 5))
	}
}

func distinct(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
