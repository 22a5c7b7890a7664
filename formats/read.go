package formats

import (
	"cmp"
	"errors"
	"fmt"

	"microtome/dataset"
	"microtome/formats/cosmx"
	"microtome/formats/h5ad"
	"microtome/formats/input"
	"microtome/formats/merscope"
	"microtome/formats/plain"
	"microtome/formats/starray"
	"microtome/formats/stereoseq"
	"microtome/formats/tenx"
	"microtome/formats/visium"
	"microtome/formats/xenium"
)

// Read reads and validates a sample from its files, by role. It joins every
// problem that it finds into the error. The sample comes back even then if its
// matrix could be read, but only to be counted: it may lack positions.
func Read(platform dataset.Platform, files map[string]input.File, options Options) (*dataset.Sample, error) {
	counts := cmp.Or(files[RoleH5AD], files[RoleMatrix], files[RoleRawMatrix])
	if !counts.Given() {
		return nil, errors.New("formats: the sample has no matrix")
	}
	sample, err := readPlatform(platform, counts, files, options)
	if sample == nil {
		return nil, err
	}
	problems := []error{err}
	// The h5ad reader has then refused the values, with a remedy of its own.
	refused := err != nil && sample.Kind == dataset.Normalized && options.Matrix != string(dataset.Normalized)
	if platform != dataset.H5AD || sample.Platform == "" {
		sample.Platform = platform
	}
	if sample.Kind == "" {
		sample.Kind, err = matrixKind(counts, options.Matrix)
		problems = append(problems, err)
	}
	dataset.UniqueNames(sample.Genes)
	placed := len(sample.Positions) == len(sample.Barcodes)
	if placed {
		problems = append(problems, attachImage(sample, files))
		sample, err = takeSubset(sample, files[RoleSubset], options)
		problems = append(problems, err)
	}
	if !refused {
		problems = append(problems, checkMatrix(sample, counts))
	}
	problems = append(problems, checkBarcodes(sample, cmp.Or(files[RoleBarcodes], counts)))
	if placed {
		problems = append(problems, checkPositions(sample, cmp.Or(files[RolePositions], files[RoleCoordinates], counts)))
	}
	return sample, errors.Join(problems...)
}

func readPlatform(platform dataset.Platform, counts input.File, files map[string]input.File, options Options) (*dataset.Sample, error) {
	matrix := tenx.Files{Matrix: counts, Barcodes: files[RoleBarcodes], Features: files[RoleFeatures]}
	positions := files[RolePositions]
	switch {
	case files[RoleH5AD].Given():
		return h5ad.Read(counts, options.Matrix)
	case files[RoleCoordinates].Given() || platform == dataset.Table:
		return plain.Read(matrix, files[RoleCoordinates], options.Genome)
	case platform == dataset.Visium || platform == dataset.VisiumHD:
		area := visium.Files{Files: matrix, Raw: files[RoleRawMatrix].Given(), Positions: positions, ScaleFactors: files[RoleScaleFactors]}
		if !files[RoleImage].Given() {
			area.HiRes, area.LowRes = files[RoleHiRes], files[RoleLowRes]
		}
		return visium.Read(area, options.Genome, options.Bin)
	case platform == dataset.CosMx:
		return cosmx.Read(cosmx.Files{Expression: counts, Metadata: positions, FOVs: files[RoleFOVs]})
	case platform == dataset.Xenium:
		return xenium.Read(matrix, positions)
	case platform == dataset.MERSCOPE:
		return merscope.Read(counts, positions)
	case platform == dataset.StereoSeq:
		return stereoseq.Read(counts, options.Bin)
	case platform == dataset.ST:
		return starray.Read(counts, positions)
	}
	return nil, fmt.Errorf("formats: unknown platform %q", platform)
}

func matrixKind(file input.File, matrix string) (dataset.MatrixKind, error) {
	switch kind := cmp.Or(dataset.MatrixKind(matrix), dataset.Counts); kind {
	case dataset.Counts, dataset.Normalized, dataset.Features:
		return kind, nil
	}
	kinds := []string{string(dataset.Counts), string(dataset.Normalized), string(dataset.Features)}
	return dataset.Counts, file.Problem(0, fmt.Sprintf("there is no matrix %q, since only h5ad files have layers", matrix), dataset.Suggest(matrix, kinds))
}
