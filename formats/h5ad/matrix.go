package h5ad

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/hdf5"
	"microtome/parallel"
)

func (r *reader) readMatrix(path string, rows, cols int) (*dataset.Sparse, error) {
	o, err := r.root.Get(path)
	if err != nil {
		return nil, err
	}
	shape, encoding := o.Shape(), []string{"array"}
	if o.IsGroup() {
		if encoding, err = attribute(o, "encoding-type"); err != nil {
			return nil, err
		}
		stated, err := o.Attr("shape")
		if err != nil {
			return nil, err
		}
		if shape, err = hdf5.Read[int](stated, ""); err != nil {
			return nil, err
		}
	}
	if !slices.Equal(shape, []int{rows, cols}) {
		return nil, fmt.Errorf("%s has the shape %v, but there are %d spots and %d genes", path, shape, rows, cols)
	}
	if err := r.file.CheckShape(rows, cols, 0); err != nil {
		return nil, err
	}
	switch kind := strings.Join(encoding, ""); kind {
	case "array":
		return readDense(o, rows, cols)
	case "csr_matrix":
		return ReadCompressed(o, rows, cols)
	case "csc_matrix":
		transposed, err := ReadCompressed(o, cols, rows)
		if err != nil {
			return nil, err
		}
		return transposed.Transpose(), nil
	default:
		return nil, fmt.Errorf("%s has the unknown encoding %q", path, kind)
	}
}

// readDense goes band by band, keeping only the non-zero values.
func readDense(o *hdf5.Object, rows, cols int) (*dataset.Sparse, error) {
	const minBand, maxBand = 1 << 18, 1 << 24 // in values
	if err := o.CheckStored(); err != nil {
		return nil, err
	}
	width := max(1, cols)
	chunks := 1 + minBand/width/o.ChunkRows()
	height := max(1, min(chunks*o.ChunkRows(), maxBand/width))
	bands := make([]*dataset.Sparse, (rows+height-1)/height)
	errs := make([]error, len(bands))
	parallel.For(rows, height, func(lo, hi int) {
		band := dataset.NewDense(hi-lo, cols)
		errs[lo/height] = hdf5.ReadRows(o, lo, band.Data)
		bands[lo/height] = nonZeros(band)
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}

	m := &dataset.Sparse{Rows: rows, Cols: cols, Start: make([]int, 1, rows+1)}
	for _, band := range bands {
		offset := m.Start[len(m.Start)-1]
		for _, end := range band.Start[1:] {
			m.Start = append(m.Start, offset+end)
		}
	}
	m.Index, m.Value = make([]int32, m.Start[rows]), make([]float32, m.Start[rows])
	parallel.For(len(bands), 1, func(i, _ int) {
		copy(m.Index[m.Start[i*height]:], bands[i].Index)
		copy(m.Value[m.Start[i*height]:], bands[i].Value)
	})
	return m, nil
}

// nonZeros is dataset.SparseOf without a branch on each value, which on counts
// is mispredicted often. It overwrites the band.
func nonZeros(band dataset.Dense) *dataset.Sparse {
	s := dataset.NewSparse(band.Cols)
	index, n := make([]int32, len(band.Data)), 0
	for i := range band.Rows {
		for col, value := range band.Row(i) {
			index[n], band.Data[n] = int32(col), value
			if math.Float32bits(value)<<1 != 0 {
				n++
			}
		}
		s.Start = append(s.Start, n)
	}
	s.Rows, s.Index, s.Value = band.Rows, slices.Clone(index[:n]), slices.Clone(band.Data[:n])
	return s
}
