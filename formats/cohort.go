package formats

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"microtome/dataset"
	"microtome/formats/sheet"
)

// Cohort turns the command's inputs into one row for each sample. An input is a
// sample sheet, whose extra columns may be settings, or a path with one sample or many.
// It reports every problem, and returns the rows that it could make even so.
func Cohort(inputs, settings []string) ([]sheet.Row, error) {
	var rows []sheet.Row
	var problems []error
	owners, matrices := map[string]string{}, map[string]bool{}
	for _, path := range inputs {
		more, err := rowsAt(path, settings, matrices)
		problems = append(problems, err)
		for _, row := range more {
			if owner, taken := owners[sheet.Fold(row.Sample)]; taken {
				problems = append(problems, &dataset.Problem{File: path, Line: row.Line,
					Cause:  fmt.Sprintf("%s and %s would both be called %q", owner, row.Path, row.Sample),
					Remedy: "list each sample once, or name them in a sample sheet"})
			}
		}
		for _, row := range more {
			owners[sheet.Fold(row.Sample)] = row.Path
		}
		rows = append(rows, more...)
	}
	return rows, errors.Join(problems...)
}

// rowsAt leaves out samples whose matrix was seen, as a shell's wildcard names each of a sample's files.
func rowsAt(path string, settings []string, seen map[string]bool) ([]sheet.Row, error) {
	if extension := filepath.Ext(path); extension == ".xlsx" || extension == ".xls" || extension == ".ods" {
		return nil, &dataset.Problem{File: path, Cause: "a workbook cannot be read", Remedy: `save the sheet as "CSV UTF-8"`}
	}
	if sheet.Is(path) {
		return sheet.Read(path, settings)
	}
	samples, err := find(path, 0)
	if len(samples) == 1 && samples[0].Platform == dataset.Table && len(samples[0].Files) == 1 && holdsText(path) {
		return sheet.Read(path, settings) // which says what its header lacks
	}
	samples = slices.DeleteFunc(samples, func(sample found) bool {
		matrix := cmp.Or(sample.Files[RoleH5AD], sample.Files[RoleMatrix], sample.Files[RoleRawMatrix], sample.path)
		again := seen[matrix]
		seen[matrix] = true
		return again
	})
	uses := map[string]int{}
	for _, sample := range samples {
		uses[sheet.Fold(sample.name)]++
	}
	var rows []sheet.Row
	var names []string
	for _, sample := range samples {
		// Sections named alike in several donors' folders take those folders' names too.
		if below, err := filepath.Rel(path, sample.path); err == nil && filepath.IsLocal(below) && uses[sheet.Fold(sample.name)] > 1 {
			sample.name = below
		}
		rows, names = append(rows, sheet.Row{Path: sample.path, Platform: sample.Platform}), append(names, sheet.SafeName(sample.name))
	}
	for i, name := range dataset.UniqueNames(names) {
		rows[i].Sample = name
	}
	return rows, err
}

// Locate finds the files of a row's sample, with its image and its subset's polygon.
func Locate(row sheet.Row, options Options) (Source, error) {
	samples, err := find(row.Path, options.Bin)
	if err != nil {
		return Source{}, err
	}
	if stated := slices.DeleteFunc(slices.Clone(samples), func(s found) bool { return s.Platform != row.Platform }); len(stated) > 0 {
		samples = stated
	}
	if len(samples) > 1 {
		var paths []string
		for _, sample := range samples {
			paths = append(paths, sample.path)
		}
		return Source{}, &dataset.Problem{File: row.Path, Cause: fmt.Sprintf("there are %d samples here: %s", len(paths), dataset.Listed(paths, 4)),
			Remedy: "give each its own row; microtome check --write-sheet drafts them"}
	}
	source := samples[0].Source
	if row.Platform != "" {
		if !source.canBe(row.Platform) {
			return Source{}, &dataset.Problem{File: row.Path, Cause: fmt.Sprintf("the files are those of %s, not %s", source.Platform, row.Platform), Remedy: "correct the platform, or leave it blank"}
		}
		source.Platform = row.Platform
	}
	if row.Image != "" {
		source.Files[RoleImage] = row.Image
	}
	if row.Subset.File != "" {
		source.Files[RoleSubset] = row.Subset.File
	}
	return source, nil
}

// canBe allows any platform for general formats, which then takes that platform's defaults.
func (s Source) canBe(platform dataset.Platform) bool {
	isVisium := func(p dataset.Platform) bool { return p == dataset.Visium || p == dataset.VisiumHD }
	general := s.Platform == dataset.H5AD || s.Platform == dataset.Table || s.Files[RoleCoordinates] != ""
	return s.Platform == platform || general && platform != dataset.H5AD || isVisium(s.Platform) && isVisium(platform)
}
