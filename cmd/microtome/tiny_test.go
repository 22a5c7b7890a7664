package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestASampleSmallerThanANeighbourhoodGetsItsDomains(t *testing.T) {
	b := &bench{T: t, dir: t.TempDir()}
	counts, coordinates := "cell,A,B,C,D\n", "barcode,x,y\n"
	for i := range 12 {
		side := i / 6
		counts += fmt.Sprintf("c%d,%d,%d,%d,%d\n", i, 5+60*side+i%3, 65-60*side+i%2, 20+i%4, 20+i%5)
		coordinates += fmt.Sprintf("c%d,%d,%d\n", i, 100*side+i*i%7, i*5%11)
	}
	b.write("tiny_counts.csv", counts)
	b.write("tiny_coordinates.csv", coordinates)
	b.expect(0, "run", "tiny_counts.csv", "--method", "stforte,pca", "--domains", "2", "--set", "stforte.epochs=3", "--out", "out")

	baseline := map[string]bool{}
	for i, row := range strings.Fields(b.read("out/samples/tiny/domains.csv"))[1:] {
		cells := strings.Split(row, ",")
		if baseline[cells[4]] = true; cells[3] != fmt.Sprint(1+i/6) {
			t.Errorf("row %q is in the wrong domain", row)
		}
	}
	if len(baseline) != 2 {
		t.Errorf("pca found the domains %v", baseline)
	}
}
