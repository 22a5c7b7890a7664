package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/simulate"
)

// plantLesion quadruples forty genes in the fifth of the spots that lie nearest to one, and returns those spots' barcodes.
func plantLesion(sample *dataset.Sample) map[string]bool {
	centre, lesion := sample.Positions[len(sample.Positions)/2], map[string]bool{}
	var distances []float64
	for _, p := range sample.Positions {
		distances = append(distances, math.Hypot(p.X-centre.X, p.Y-centre.Y))
	}
	reach := slices.Sorted(slices.Values(distances))[len(distances)/5]
	for spot, barcode := range sample.Barcodes {
		genes, counts := sample.Matrix.Row(spot)
		lesion[barcode] = distances[spot] < reach
		for k, gene := range genes {
			if lesion[barcode] && gene >= 200 && gene < 240 {
				counts[k] *= 4
			}
		}
	}
	return lesion
}

func TestADomainOfOneConditionSurvivesAndIsFound(t *testing.T) {
	b := newBench(t)
	sheet, lesions, total := "sample,path,joint,donor,condition\n", map[string]map[string]bool{}, 0.0
	for k := range 6 {
		name, condition := fmt.Sprint("p", k), []string{"healthy", "ill"}[k/3]
		sample := testenv.Must(simulate.Visium(simulate.Options{Spots: 400, Genes: 400, Seed: 1}, k))
		if condition == "ill" {
			lesions[name] = plantLesion(sample)
		}
		for spot := range sample.Matrix.Rows {
			if genes, counts := sample.Matrix.Row(spot); slices.Contains(genes, 210) {
				total += float64(counts[slices.Index(genes, 210)])
			}
		}
		b.writeSection(name, sample)
		sheet += fmt.Sprintf("%s,%[1]s,study,donor%[1]s,%s\n", name, condition)
	}
	b.write("in/samples.csv", sheet)
	b.expect(0, brief("stforte.epochs=30", "domains=7", "views=none", "markers.top=0")...)
	if strings.Contains(b.computed("out"), "align") {
		t.Error("patients were aligned")
	}

	const tests, domains = "out/joint/study/conditions.csv", "out/joint/study/domains.csv"
	adjusted := b.numbers(tests, "adjusted_p")
	best := slices.Index(adjusted, slices.Min(adjusted))
	found, barcodes, labels := b.column(tests, "domain")[best], b.column(domains, "barcode"), b.column(domains, "stforte")
	var both, either float64
	for row, sample := range b.column(domains, "sample") {
		planted, assigned := lesions[sample][barcodes[row]], labels[row] == found
		if planted && assigned {
			both++
		}
		if planted || assigned {
			either++
		}
	}
	if adjusted[best] > 0.05 || both < 0.7*either {
		t.Errorf("domain %s has an adjusted p of %v, and %v of its or the lesion's %v spots are in both", found, adjusted[best], both, either)
	}
	sum := func(values []float64) (sum float64) {
		for _, v := range values {
			sum += v
		}
		return sum
	}
	if shares := sum(b.numbers("out/joint/study/composition.csv", "share")); math.Abs(shares-6) > 1e-9 {
		t.Errorf("six samples' shares add up to %v", shares)
	}
	if counts := sum(b.numbers("out/joint/study/pseudobulk.csv", "GENE211")); counts != total {
		t.Errorf("a gene's pseudobulk counts add up to %v, and its spots' to %v", counts, total)
	}
}

func TestConditionsNeedDonors(t *testing.T) {
	b := newBench(t)
	b.write("in/samples.csv", "sample,path,joint,condition\na,section1,study,x\nb,section2,study,y\n")
	_, stderr := b.expect(0, untrained()...)
	b.contains(stderr, "conditions are not compared, since a has no donor")
	b.write("in/samples.csv", "sample,path,joint,condition,donor\na,section1,study,x,p\nb,section2,study,y,q\n")
	b.expect(0, untrained()...)
	b.contains(b.read("out/joint/study/conditions.csv"), "too few donors")
}
