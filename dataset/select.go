package dataset

import "fmt"

// Pick returns the listed elements of values, or nil if values is nil.
func Pick[T any](values []T, listed []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(listed))
	for to, from := range listed {
		picked[to] = values[from]
	}
	return picked
}

// SelectSpots returns a copy of the listed spots, in that order. It shares the genes and the image.
func (s *Sample) SelectSpots(spots []int) *Sample {
	selected := *s
	selected.Barcodes, selected.Positions = Pick(s.Barcodes, spots), Pick(s.Positions, spots)
	selected.Matrix, selected.Controls = s.Matrix.SelectRows(spots), Pick(s.Controls, spots)
	selected.Notes, selected.Columns = append([]string(nil), s.Notes...), nil
	for _, column := range s.Columns {
		column.Text, column.Numbers = Pick(column.Text, spots), Pick(column.Numbers, spots)
		selected.Columns = append(selected.Columns, column)
	}
	return &selected
}

// DropGenes removes the genes that drop picks. It compacts the matrix in place,
// so that reading a large sample never holds two copies.
func (s *Sample) DropGenes(drop func(gene int) bool) {
	kept := []int{}
	place := make([]int32, len(s.Genes))
	for gene := range place {
		if place[gene] = -1; !drop(gene) {
			place[gene], kept = int32(len(kept)), append(kept, gene)
		}
	}
	if len(kept) == len(s.Genes) {
		return
	}
	m, from, to := s.Matrix, 0, 0
	for spot := range m.Rows {
		for ; from < m.Start[spot+1]; from++ {
			if gene := place[m.Index[from]]; gene >= 0 {
				m.Index[to], m.Value[to] = gene, m.Value[from]
				to++
			}
		}
		m.Start[spot+1] = to
	}
	m.Cols, m.Index, m.Value = len(kept), m.Index[:to], m.Value[:to]
	s.Genes, s.GeneIDs = Pick(s.Genes, kept), Pick(s.GeneIDs, kept)
}

// KeepSpots returns the spots that keep picks: s itself if that is all of them.
func (s *Sample) KeepSpots(keep func(spot int) bool) *Sample {
	kept := make([]int, 0, len(s.Barcodes))
	for spot := range s.Barcodes {
		if keep(spot) {
			kept = append(kept, spot)
		}
	}
	if len(kept) == len(s.Barcodes) {
		return s
	}
	return s.SelectSpots(kept)
}

// Notef adds to the sample's notes.
func (s *Sample) Notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
