package cohort

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"microtome/dataset"
	"microtome/formats/sheet"
	"microtome/plan"
)

// addGroups gives a request its stacks and then its joint groups, each in order of first appearance.
func addGroups(request *plan.Request, rows []sheet.Row) error {
	var problems []error
	stacks := map[string]bool{}
	for _, stack := range []bool{true, false} {
		column, nameOf := "joint", func(row sheet.Row) string { return row.Joint }
		if stack {
			column, nameOf = "stack", func(row sheet.Row) string { return row.Stack }
		}
		for _, group := range groupsOf(rows, nameOf) {
			first, sample := rows[group.Members[0]], request.Samples[group.Members[0]]
			if stacks[sheet.Fold(group.Name)] {
				problems = append(problems, problemAt(first, "rename one", "%q names both a stack and a joint group, whose metrics would be mixed", group.Name))
			}
			if group.Stack = stack; stack {
				stacks[sheet.Fold(group.Name)] = true
				slices.SortStableFunc(group.Members, func(i, j int) int { return cmp.Compare(rows[i].Order, rows[j].Order) })
				problems = append(problems, oneDonor(group.Name, dataset.Pick(rows, group.Members)))
			}
			if len(group.Members) == 1 {
				sample.Warnings = append(sample.Warnings, fmt.Sprintf("it is alone in the %s %q, which therefore has no results", column, group.Name))
				continue
			}
			request.Groups = append(request.Groups, group)
		}
	}
	return errors.Join(problems...)
}

func groupsOf(rows []sheet.Row, nameOf func(sheet.Row) string) (groups []plan.Group) {
	places := map[string]int{}
	for i, row := range rows {
		name := nameOf(row)
		if name == "" {
			continue
		}
		if _, seen := places[name]; !seen {
			places[name], groups = len(groups), append(groups, plan.Group{Name: name})
		}
		groups[places[name]].Members = append(groups[places[name]].Members, i)
	}
	return groups
}

func oneDonor(stack string, rows []sheet.Row) error {
	donor := ""
	for _, row := range rows {
		if donor = cmp.Or(donor, row.Donor); row.Donor != "" && row.Donor != donor {
			return problemAt(row, "different donors are never aligned; put them in a joint group instead",
				"the stack %q has sections of the donors %q and %q", stack, donor, row.Donor)
		}
	}
	return nil
}

func problemAt(row sheet.Row, remedy, format string, args ...any) error {
	return &dataset.Problem{File: row.Sheet, Line: row.Line, Cause: fmt.Sprintf(format, args...), Remedy: remedy}
}
