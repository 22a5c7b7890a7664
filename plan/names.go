package plan

import (
	"cmp"
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/formats/annotation"
	"microtome/settings"
	"microtome/tasks"
)

// namesFor returns a method's rows of cluster.names. Rows that give no method
// are for the section's first.
func (s section) namesFor(method string) []annotation.DomainName {
	return slices.DeleteFunc(slices.Clone(s.DomainNames), func(row annotation.DomainName) bool {
		return row.Sample != s.Name || cmp.Or(row.Method, s.Settings.Methods[0]) != method
	})
}

// checkNames finds the faults that show before the domains do.
func (s section) checkNames(w *walk) bool {
	var all []dataset.Problem
	for _, method := range s.Settings.Methods {
		rows, count := s.namesFor(method), s.Settings.Domains
		if count == settings.Auto || s.Settings.Cluster.Resolution != settings.Auto {
			for _, row := range rows {
				count = max(count, row.Domain)
			}
		}
		_, problems := namesOf(tasks.Partition{Method: method}, max(count, 0), rows, s.Settings.Cluster.Names)
		all = append(all, problems...)
	}
	return w.accept(all)
}

// nameDomains applies cluster.names to a partition of count domains.
func nameDomains(w *walk, s section, found tasks.Partition, count int) (tasks.Partition, bool) {
	rows := s.namesFor(found.Method)
	if len(rows) == 0 {
		return found, true
	}
	names, problems := namesOf(found, count, rows, s.Settings.Cluster.Names)
	if unknownYet := w.pretend && count == 0; !unknownYet && !w.accept(problems) {
		return found, false
	}
	into := make([]int, count)
	for domain, name := range names {
		if !slices.Contains(found.Names, name) {
			found.Names = append(found.Names, name)
		}
		into[domain] = slices.Index(found.Names, name)
	}
	merged, ok := need(w, tasks.Merge, tasks.MergeArgs{Domains: found.Domains, Into: into})
	found.Domains = merged.Domains
	return found, ok
}

// namesOf returns a name for each domain: the user's, or else its number.
func namesOf(found tasks.Partition, count int, rows []annotation.DomainName, file string) (names []string, problems []dataset.Problem) {
	for domain := range count {
		names = append(names, found.Name(domain))
	}
	lines := make([]int, count)
	for _, row := range rows {
		problem := dataset.Problem{File: file, Line: row.Line}
		switch domain := row.Domain - 1; {
		case domain >= count:
			problem.Cause = fmt.Sprintf("there is no domain %d, as %s has %d", row.Domain, found.Method, count)
			problem.Remedy = "take the numbers from a run with the same settings"
		case lines[domain] != 0 && names[domain] != row.Name:
			problem.Cause = fmt.Sprintf("domain %d is %q here and %q on line %d", row.Domain, row.Name, names[domain], lines[domain])
			problem.Remedy = "keep one"
		default:
			names[domain], lines[domain] = row.Name, row.Line
			continue
		}
		problems = append(problems, problem)
	}
	return names, problems
}
