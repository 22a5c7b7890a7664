package annotation

import (
	"fmt"
	"sync"

	"microtome/dataset"
	"microtome/formats/table"
)

// A key is the column that holds the barcodes, or CosMx's pair of fov and cell_ID.
type key []int

func (k key) id(row table.Row) string {
	if len(k) == 2 {
		return row.Cell(k[0]) + "_" + row.Cell(k[1])
	}
	return row.Cell(k[0])
}

// A match gives each row's spot, or -1, and the number of distinct spots.
type match struct {
	key   key
	spots []int
	found int
}

func (r *reader) match(t spotTable, k key, find finder) match {
	m, seen := match{key: k, spots: make([]int, len(t.rows))}, make([]bool, len(r.sample.Barcodes))
	for i, row := range t.rows {
		spot := find(k.id(row))
		if m.spots[i] = spot; spot >= 0 && !seen[spot] {
			seen[spot] = true
			m.found++
		}
	}
	return m
}

// join finds the barcodes: under a heading that says so, or else in the first columns.
func (r *reader) join(t spotTable, exact finder) match {
	var keys []key
	if fov, cell := t.column("fov"), t.column("cellid"); fov >= 0 && cell >= 0 {
		keys = append(keys, key{fov, cell})
	}
	for _, name := range idNames {
		if column := t.column(name); column >= 0 {
			keys = append(keys, key{column})
		}
	}
	for column := range min(t.width, 3) {
		keys = append(keys, key{column})
	}

	loose := sync.OnceValue(func() finder { return loosely(r.sample.Barcodes, r.sample.Platform) })
	best := match{key: keys[0]}
	for _, k := range keys {
		m := r.match(t, k, exact)
		if m.found < min(len(t.rows)-1, len(r.sample.Barcodes)) || m.found == 0 {
			if other := r.match(t, k, loose()); other.found > m.found {
				m = other
			}
		}
		// Low numbers match either way round, so only a nearly full match tells.
		if len(k) == 1 && r.sample.Platform == dataset.CosMx && !r.nearlyFull(t, m) {
			if other := r.match(t, k, cellFirst(loose())); r.nearlyFull(t, other) {
				r.note("its ids are read as CELL_FOV, as Seurat writes them")
				return other
			}
		}
		if r.enough(t, m) {
			return m
		}
		if m.found > best.found {
			best = m
		}
	}
	return best
}

func (r *reader) nearlyFull(t spotTable, m match) bool {
	return 10*m.found >= 9*min(len(t.rows), len(r.sample.Barcodes))
}

// enough allows a table for part of the sample, and one for more than the sample.
func (r *reader) enough(t spotTable, m match) bool {
	share := 2
	if r.Subset { // then it may be both
		share = 20
	}
	return m.found > 0 && share*m.found >= min(len(t.rows), len(r.sample.Barcodes))
}

func (r *reader) checkOverlap(t spotTable, m match) error {
	if r.enough(t, m) {
		return nil
	}
	return r.file.Problem(0,
		fmt.Sprintf("only %d of its %d rows name one of the sample's %d spots: it has ids like %.60q, and the sample %s",
			m.found, len(t.rows), len(r.sample.Barcodes), m.key.id(t.rows[len(t.rows)-1]), dataset.Listed(r.sample.Barcodes, 1)),
		"check that the file belongs to this sample, and spell the barcodes as its matrix does")
}

// checkTissue catches another section's file, which matches well because all
// Visium slides carry the same barcodes.
func (r *reader) checkTissue(t spotTable, m match, column int) error {
	s := r.sample
	if s.Platform != dataset.Visium {
		return nil
	}
	offTissue := loosely(s.OffTissue, s.Platform)
	strangers, off := 0, 0
	for i, row := range t.rows {
		if m.spots[i] < 0 && visiumID.MatchString(m.key.id(row)) && (column < 0 || label(row.Cell(column)) != "") {
			strangers++
			if offTissue(m.key.id(row)) >= 0 {
				off++
			}
		}
	}
	// A file that has all of the sample's spots and others too is for the whole
	// slide. Without the list of barcodes off the tissue, the others may also
	// have been filtered out, so only a mismatch both ways tells.
	lacking := len(s.Barcodes) - m.found
	wholeSlide := lacking == 0 && off == len(s.OffTissue)
	switch {
	case len(s.OffTissue) > 0 && !wholeSlide && 500*off > len(t.rows):
		strangers = off
	case len(s.OffTissue) == 0 && !r.Subset && 50*strangers > len(t.rows) && 100*lacking > len(s.Barcodes):
	default:
		return nil
	}
	return r.file.Problem(0, fmt.Sprintf("%d of its barcodes lie off this sample's tissue, so it seems to belong to another section", strangers),
		"give this sample's own file; if this is it, remove those rows")
}
