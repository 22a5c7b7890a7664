package main

import (
	"strings"
	"testing"
)

func TestMainResultsAreNamedFirst(t *testing.T) {
	names := strings.Fields("markers.csv z.imputed.h5ad z.h5ad domain_counts.csv domains.csv")
	sortFiles(names, "z")
	if got := strings.Join(names, " "); got != "domains.csv z.h5ad domain_counts.csv markers.csv z.imputed.h5ad" {
		t.Error(got)
	}
}
