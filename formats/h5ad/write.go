package h5ad

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"microtome/dataset"
	"microtome/formats/hdf5"
)

// File describes an AnnData object. Writing shares its slices and changes none.
type File struct {
	// X and Layers are spots by genes. X may be nil.
	X      *dataset.Sparse
	Layers map[string]*dataset.Sparse
	// Of two columns with one name, the later is written. Text becomes a
	// categorical, or booleans if it is all "True" and "False"; whole numbers become integers.
	Obs, Var Frame
	// Obsm has a row for each spot, and Varm for each gene.
	Obsm, Varm map[string]dataset.Dense
	// Positions become obsm["spatial"].
	Positions []dataset.Point
	// Images become uns["spatial"], by library id. A nil image gives a blank
	// one, which scanpy needs in order to find the size of the spots.
	Images map[string]*dataset.Image
	// Uns holds string, bool, int, float64, []string, []float64, dataset.Dense,
	// Frame and map[string]any values. A Frame without an index has numbered rows.
	Uns map[string]any
}

// FromSample describes a sample as it was read, ready for results to be added.
func FromSample(name string, s *dataset.Sample) File {
	f := File{
		X: s.Matrix, Layers: map[string]*dataset.Sparse{},
		Obs: Frame{Index: s.Barcodes, Columns: slices.Clone(s.Columns)}, Var: Frame{Index: s.Genes},
		Obsm: map[string]dataset.Dense{}, Varm: map[string]dataset.Dense{}, Positions: s.Positions,
		Images: map[string]*dataset.Image{name: s.Image},
		Uns:    map[string]any{"platform": string(s.Platform)},
	}
	if len(s.GeneIDs) > 0 {
		f.Var.Columns = []dataset.Column{{Name: "gene_ids", Text: s.GeneIDs}}
	}
	if s.Controls != nil {
		f.Obs.Columns = append(f.Obs.Columns, dataset.Column{Name: controlTotals[0][0], Numbers: converted[float64](s.Controls)})
	}
	return f
}

// Write writes a compressed h5ad. Equal descriptions give equal bytes.
func Write(w io.Writer, f File) error {
	if err := f.checkShapes(); err != nil {
		return err
	}
	e := new(encoder)
	layers, obsm, varm, uns := map[string]any{}, map[string]any{}, map[string]any{}, map[string]any{}
	maps.Copy(uns, f.Uns)
	for name, layer := range f.Layers {
		layers[name] = layer
	}
	for name, values := range f.Obsm {
		obsm[name] = values
	}
	for name, values := range f.Varm {
		varm[name] = values
	}
	if f.Positions != nil {
		obsm["spatial"] = positionArray(f.Positions)
	}
	if len(f.Images) > 0 {
		uns["spatial"] = libraries(f.Images, f.Positions)
	}
	none := map[string]any{}
	members := map[string]any{"obs": f.Obs, "var": f.Var, "layers": layers, "obsm": obsm, "uns": uns, "obsp": none, "varm": varm, "varp": none}
	if f.X != nil {
		members["X"] = f.X
	}
	root := encoded(e.value(members), "anndata", "0.1.0")
	if e.err != nil {
		return e.err
	}
	return hdf5.Write(w, root)
}

func (f File) checkShapes() error {
	spots, genes := len(f.Obs.Index), len(f.Var.Index)
	for _, m := range append(slices.Collect(maps.Values(f.Layers)), f.X) {
		if m != nil && (m.Rows != spots || m.Cols != genes) {
			return fmt.Errorf("h5ad: a matrix is %d x %d, for %d spots and %d genes", m.Rows, m.Cols, spots, genes)
		}
	}
	for name, values := range f.Obsm {
		if values.Rows != spots {
			return fmt.Errorf("h5ad: obsm %s has %d rows, for %d spots", name, values.Rows, spots)
		}
	}
	if f.Positions != nil && len(f.Positions) != spots {
		return fmt.Errorf("h5ad: there are %d positions, for %d spots", len(f.Positions), spots)
	}
	return nil
}
