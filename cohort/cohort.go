// Package cohort turns what the user typed into a request: it reads the sheet,
// finds each sample's files, and puts them into the store.
package cohort

import (
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"microtome/formats"
	"microtome/formats/sheet"
	"microtome/plan"
	"microtome/settings"
	"microtome/tasks"
)

// Rows returns the samples in the INPUT arguments. With problems, it still
// returns the rows that it could make out.
func Rows(inputs []string) ([]sheet.Row, error) {
	return formats.Cohort(inputs, settings.Names())
}

// Request plans a new run of the rows. The error holds faults in their settings;
// a fault in one sample's files stays with that sample.
func Request(rows []sheet.Row, base settings.Settings) (*plan.Request, error) {
	request := &plan.Request{Run: time.Now().UTC().Format("20060102T150405Z-") + strings.ToLower(rand.Text()[:10])}
	var problems []error
	for _, row := range rows {
		sample := &plan.Sample{Name: row.Sample, Donor: row.Donor, Condition: row.Condition, Settings: base}
		problems = append(problems, applyRow(&sample.Settings, row))
		locate(sample, row)
		request.Samples = append(request.Samples, sample)
	}
	return request, errors.Join(append(problems, giveNames(request.Samples, rows), addGroups(request, rows))...)
}

func applyRow(s *settings.Settings, row sheet.Row) error {
	cells := map[string]string{}
	maps.Copy(cells, row.Settings)
	if row.Domains != 0 {
		cells["domains"] = strconv.Itoa(row.Domains)
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(cells)) {
		if problem := s.SetIn(row.Sheet, row.Line, name, cells[name]); problem != nil {
			problems = append(problems, problem)
		}
	}
	return errors.Join(problems...)
}

func locate(sample *plan.Sample, row sheet.Row) {
	options := formats.Options{
		Matrix: row.Matrix, Subset: row.Subset.Text,
		Bin: settings.Or(sample.Settings.Input.Bin, 0), Genome: sample.Settings.Input.Genome, Frame: sample.Settings.Input.Frame,
	}
	source, err := formats.Locate(row, options)
	sample.Source, sample.Problems = tasks.ReadArgs{Platform: source.Platform, Options: options}, tasks.ProblemsOf(err)
	sample.Source.Files, sample.Files = inputs(source.Files), inputs(sample.Settings.Files())
	if row.ImageFeatures != "" {
		sample.Files = append(sample.Files, tasks.Input{Role: "image_features", Path: row.ImageFeatures})
	}
	sample.Subset = row.Subset != sheet.Reference{}
	sample.Labels, sample.Regions = reference("labels", row.Labels), reference("regions", row.Regions)
	sample.Annotation, sample.Mask = reference("annotation", row.Annotation), reference("mask", row.Mask)
}

func inputs(paths map[string]string) (files []tasks.Input) {
	for _, role := range slices.Sorted(maps.Keys(paths)) {
		files = append(files, tasks.Input{Role: role, Path: paths[role]})
	}
	return files
}

func reference(role string, cell sheet.Reference) tasks.Reference {
	if cell.File == "" {
		return tasks.Reference{Column: cell.Text}
	}
	return tasks.Reference{File: tasks.Input{Role: role, Path: cell.File}}
}
