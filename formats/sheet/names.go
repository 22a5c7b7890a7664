package sheet

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	unsafeRun = regexp.MustCompile(`[/\\<>:"|?*\pC]+`)
	reserved  = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// SafeName returns the nearest name that can be a folder's on every system.
func SafeName(name string) string {
	const longest = 200 // bytes, which leaves room for an extension
	name = unsafeRun.ReplaceAllString(name, "_")
	// A leading # would comment the row out.
	name = strings.TrimLeft(strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), longest)], ""), ". "), ".# ")
	if reserved.MatchString(name) {
		return SafeName("_" + name)
	}
	return cmp.Or(name, "sample")
}

// Fold is the same for names that would share a folder on macOS or Windows.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func (p *parser) checkNames(rows []Row) {
	samples := map[string]Row{}
	for _, row := range rows {
		if first, taken := samples[Fold(row.Sample)]; taken {
			p.report(row.Line, fmt.Sprintf("the name %q is taken by %q on line %d", row.Sample, first.Sample, first.Line), "give each sample a name of its own")
		} else {
			samples[Fold(row.Sample)] = row
		}
	}
	spelling := map[[2]string]string{}
	for _, row := range rows {
		for _, group := range [][2]string{{"stack", row.Stack}, {"joint", row.Joint}, {"donor", row.Donor}, {"condition", row.Condition}} {
			column, name := group[0], group[1]
			key := [2]string{column, Fold(name)}
			first, seen := spelling[key]
			_, isSample := samples[Fold(name)]
			switch {
			case seen && first != name:
				p.report(row.Line, fmt.Sprintf("the %s %q is also spelt %q", column, name, first), "spell it one way")
			case !seen && isSample && (column == "stack" || column == "joint"):
				p.report(row.Line, fmt.Sprintf("%q names both a sample and a %s, whose metrics would be mixed", name, column), "rename one")
			}
			spelling[key] = cmp.Or(first, name)
		}
	}
}

// unordered marks a blank order until orderStacks has run. NaN marks a faulty one.
var unordered = math.Inf(1)

func (p *parser) orderStacks(rows []Row) {
	type place struct {
		stack string
		order float64
	}
	numbered, sections, taken := map[string]bool{}, map[string]float64{}, map[place]int{}
	for _, row := range rows {
		numbered[row.Stack] = numbered[row.Stack] || row.Order != unordered
	}
	for i := range rows {
		row := &rows[i]
		sections[row.Stack]++
		switch line := taken[place{row.Stack, row.Order}]; {
		case row.Stack == "" && row.Order != unordered:
			p.report(row.Line, "the row has an order but no stack", "name its stack, or leave the order blank")
		case row.Stack == "":
		case !numbered[row.Stack]:
			row.Order = sections[row.Stack]
		case row.Order == unordered:
			p.report(row.Line, fmt.Sprintf("the order is blank, unlike others in the stack %q", row.Stack), "number all of its sections, or none")
		case line != 0:
			p.report(row.Line, fmt.Sprintf("line %d has the same order in the stack %q", line, row.Stack), "give each section its own number")
		}
		if taken[place{row.Stack, row.Order}] = row.Line; row.Order == unordered || math.IsNaN(row.Order) {
			row.Order = 0
		}
	}
}
