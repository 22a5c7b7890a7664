package annotation

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"microtome/formats/input"
	"microtome/formats/table"
)

// maxDomain is far above any number of domains.
const maxDomain = 1 << 16

// DomainName is what the user calls one domain. Domains of one name are merged.
type DomainName struct {
	// Method is in lower case, and empty if the table does not say.
	Sample, Method string
	// Domain counts from one, as in the results.
	Domain int
	Name   string
	Line   int
}

// DomainNames reads a table with the columns sample, domain and name, and perhaps
// method. Rows without a name are left out.
func DomainNames(file input.File) ([]DomainName, error) {
	source, err := table.Open(file, table.Layout{Columns: []string{"sample", "domain", "name", "method"}})
	if err != nil {
		return nil, err
	}
	sample, sampleErr := source.Require("sample")
	domain, domainErr := source.Require("domain", "cluster")
	name, nameErr := source.Require("name", "label", "annotation")
	rows, err := source.All()
	if err := cmp.Or(sampleErr, domainErr, nameErr, err); err != nil {
		return nil, err
	}
	method := source.Column("method")
	var names []DomainName
	for _, row := range rows {
		given := DomainName{Sample: row.Cell(sample), Method: strings.ToLower(label(row.Cell(method))), Name: label(row.Cell(name)), Line: row.Line}
		if err := source.CheckWidth(row); err != nil {
			return nil, err
		}
		if given.Name == "" {
			continue
		}
		number, err := source.Number(row, domain)
		if err != nil || number != math.Trunc(number) || number < 1 || number > maxDomain {
			return nil, file.Problem(row.Line, fmt.Sprintf("%q is not the number of a domain", row.Cell(domain)), "give one number from domains.csv on each row")
		}
		if given.Sample == "" {
			return nil, file.Problem(row.Line, "the row names no sample", "fill it in on every row, since each sample numbers its own domains")
		}
		given.Domain = int(number)
		names = append(names, given)
	}
	if len(names) == 0 {
		return nil, file.Problem(0, "the table names no domain", "fill in the column name")
	}
	return names, nil
}
