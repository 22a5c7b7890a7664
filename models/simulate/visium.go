// Package simulate makes samples whose true domains are known.
package simulate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"microtome/dataset"
	"microtome/models/random"
)

// Options describes a cohort. Its samples share genes and their expression
// programmes, and differ in shape, depth and batch effect.
type Options struct {
	// Spots is the number under tissue in each sample; 2,000 if zero.
	Spots int
	// Genes is 1,000 if zero.
	Genes int
	Seed  random.Stream
	// Serial cuts all samples from one block, in order.
	Serial bool
}

// LabelColumn names the column that holds each spot's true domain.
const LabelColumn = "label"

const (
	fewestSpots, mostSpots = 50, 1_000_000
	fewestGenes, mostGenes = 50, 40_000
	// In full-resolution pixels, for spots 55 µm wide and 100 µm apart.
	pitch, spotDiameter = 140.0, 77.0
	// The share of the square array that tissue covers.
	coverage = 0.55
)

// Visium returns sample number index of a cohort: a section of layered tissue on
// a hexagonal lattice, with an image and the columns label, array_row and
// array_col. The array grows with the number of spots.
func Visium(options Options, index int) (*dataset.Sample, error) {
	spots, genes := cmp.Or(options.Spots, 2000), cmp.Or(options.Genes, 1000)
	if spots < fewestSpots || spots > mostSpots || genes < fewestGenes || genes > mostGenes {
		return nil, &dataset.Problem{
			Cause:  fmt.Sprintf("cannot simulate %d spots with %d genes", spots, genes),
			Remedy: fmt.Sprintf("ask for %d to %d spots and %d to %d genes", fewestSpots, mostSpots, fewestGenes, mostGenes),
		}
	}
	own := options.Seed.Sub(1).Sub(index)
	shape := newTissue(own.Sub(0).Rand())
	if options.Serial {
		shape = newTissue(options.Seed.Sub(2).Rand())
		shape.slice(index, own.Sub(0).Rand())
	}
	side := pitch * math.Sqrt(float64(spots)*math.Sqrt(3)/2/coverage)
	covered := shape.cover(hexagonalArray(side), spots)

	programme := newProgramme(genes, options.Seed.Sub(0).Rand())
	sample := &dataset.Sample{
		Platform: dataset.Visium,
		Kind:     dataset.Counts,
		Genes:    programme.names,
		Matrix:   programme.express(shape, covered, own.Sub(1)),
		Image:    stain(shape, side, own.Sub(2)),
		Columns:  []dataset.Column{{Name: LabelColumn}, {Name: "array_row"}, {Name: "array_col"}},
	}
	for gene := range genes {
		sample.GeneIDs = append(sample.GeneIDs, fmt.Sprintf("SIMG%011d", gene+1))
	}
	labels, rows, cols := &sample.Columns[0], &sample.Columns[1], &sample.Columns[2]
	for _, s := range covered {
		sample.Barcodes = append(sample.Barcodes, barcode(s.row, s.col))
		sample.Positions = append(sample.Positions, s.position)
		labels.Text = append(labels.Text, layers[layerAt(shape.depth(s.at))].name)
		rows.Numbers = append(rows.Numbers, float64(s.row))
		cols.Numbers = append(cols.Numbers, float64(s.col))
	}
	return sample, nil
}

type spot struct {
	row, col int
	position dataset.Point
	// at is the position in the tissue's frame, where the array spans -1 to 1.
	at dataset.Point
}

// hexagonalArray fills a square with spots, numbered as Space Ranger does: a
// row's columns are all odd or all even.
func hexagonalArray(side float64) []spot {
	var spots []spot
	rowPitch := pitch * math.Sqrt(3) / 2
	for row := 0; (float64(row)+0.5)*rowPitch < side; row++ {
		for col := row % 2; float64(col+1)*pitch/2 < side; col += 2 {
			p := dataset.Point{X: float64(col+1) * pitch / 2, Y: math.Round((float64(row) + 0.5) * rowPitch)}
			spots = append(spots, spot{row, col, p, dataset.Point{X: 2*p.X/side - 1, Y: 2*p.Y/side - 1}})
		}
	}
	return spots
}

// cover grows the tissue until it covers n spots of the array, and returns those.
func (t *tissue) cover(array []spot, n int) []spot {
	reaches, order := make([]float64, len(array)), make([]int, len(array))
	for i, s := range array {
		reaches[i], order[i] = t.reach(s.at), i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(reaches[i], reaches[j]) })
	t.size = reaches[order[n-1]]
	slices.Sort(order[:n])
	covered := dataset.Pick(array, order[:n])

	bands := make([]float64, n)
	for i, s := range covered {
		bands[i] = t.band(s.at)
	}
	slices.Sort(bands)
	t.top, t.bottom = bands[n/50], bands[n-1-n/50]
	return covered
}

// barcode spells a place on the array in sixteen bases. Both steps of the
// scrambling can be undone, so no two places share one.
func barcode(row, col int) string {
	code := uint32(row<<16|col+1) * 0x9e3779b1
	code ^= code >> 15
	bases := make([]byte, 16)
	for i := range bases {
		bases[i] = "ACGT"[code>>(2*i)&3]
	}
	return string(bases) + "-1"
}
