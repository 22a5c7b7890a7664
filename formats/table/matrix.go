package table

import (
	"iter"

	"microtome/dataset"
	"microtome/formats/input"
)

// Block is consecutive rows of a table of numbers.
type Block struct {
	// IDs holds the cells of each id column, in the order asked for.
	IDs    [][]string
	Values *dataset.Sparse
}

// Matrix streams a wide table of numbers, which is never dense in memory.
type Matrix struct {
	// Names are the headings of the columns of numbers.
	Names []string

	reader *Reader
	ids    int
	// slot says where each column goes: a place in Block.IDs, or one of the constants below.
	slot []int
	// runEnd is where the run of number columns that holds a column ends.
	runEnd []int
}

const (
	numberColumn = -1
	unusedColumn = -2
)

// Matrix takes the id columns as text, and every other named column as numbers.
func (r *Reader) Matrix(ids ...int) (*Matrix, error) {
	width := len(r.Header)
	m := &Matrix{reader: r, ids: len(ids), slot: make([]int, width), runEnd: make([]int, width)}
	for column, name := range r.Header {
		if m.slot[column] = numberColumn; name == "" {
			m.slot[column] = unusedColumn
		}
	}
	for place, column := range ids {
		m.slot[column] = place
	}
	for column, end := width-1, width; column >= 0; column-- {
		if m.runEnd[column] = end; m.slot[column] != numberColumn {
			end = column
		}
	}
	for column, name := range r.Header {
		if m.slot[column] == numberColumn {
			m.Names = append(m.Names, name)
		}
	}
	return m, r.File.CheckShape(0, len(m.Names), 0)
}

// Blocks yields the rows in order, about a megabyte of text at a time.
func (m *Matrix) Blocks() iter.Seq2[Block, error] {
	return input.Parse(m.reader.batches(), m.parse)
}

// Sample reads the whole table, with a spot for each row, named in column id.
func (r *Reader) Sample(id int) (*dataset.Sample, error) {
	m, err := r.Matrix(id)
	if err != nil {
		return nil, err
	}
	return r.File.Gather(input.Parse(m.Blocks(), func(block Block) (*dataset.Sample, error) {
		return &dataset.Sample{Barcodes: block.IDs[0], Genes: m.Names, Matrix: block.Values}, nil
	}))
}

