package cohort

import (
	"errors"
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/formats/annotation"
	"microtome/formats/input"
	"microtome/formats/sheet"
	"microtome/plan"
	"microtome/settings"
)

// giveNames reads each table that cluster.names points to, and hands every
// sample the rows for itself and its groups.
func giveNames(samples []*plan.Sample, rows []sheet.Row) error {
	users := map[string][]int{}
	var paths []string
	for i, sample := range samples {
		if path := sample.Settings.Cluster.Names; path != "" {
			if users[path] = append(users[path], i); len(users[path]) == 1 {
				paths = append(paths, path)
			}
		}
	}
	var problems []error
	for _, path := range paths {
		names, err := readNames(path)
		if err == nil {
			err = share(path, names, dataset.Pick(samples, users[path]), dataset.Pick(rows, users[path]))
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func readNames(path string) ([]annotation.DomainName, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return annotation.DomainNames(file)
}

// share refuses a table that fits no sample. Rows for other samples earn only a
// warning, so that part of a cohort can be run with the whole table.
func share(path string, names []annotation.DomainName, samples []*plan.Sample, rows []sheet.Row) error {
	var known, strangers []string
	owners := map[string][]*plan.Sample{}
	for i, row := range rows {
		for _, name := range []string{row.Sample, row.Stack, row.Joint} {
			if name != "" && owners[name] == nil {
				known = append(known, name)
			}
			owners[name] = append(owners[name], samples[i])
		}
	}
	unused := 0
	for _, name := range names {
		if problem := new(settings.Settings).Set("method", name.Method); name.Method != "" && problem != nil {
			problem.File, problem.Line = path, name.Line
			return problem
		}
		for _, sample := range owners[name.Sample] {
			sample.DomainNames = append(sample.DomainNames, name)
		}
		if owners[name.Sample] == nil {
			unused, strangers = unused+1, append(strangers, name.Sample)
		}
	}
	if unused == 0 {
		return nil
	}
	problem := &dataset.Problem{
		File: path, Cause: fmt.Sprintf("no sample that uses this table is called %s", dataset.Listed(slices.Compact(strangers), 5)),
		Remedy: dataset.Suggest(strangers[0], known),
	}
	if unused == len(names) {
		return problem
	}
	samples[0].Warnings = append(samples[0].Warnings, problem.Error())
	return nil
}
