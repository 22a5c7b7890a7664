package visium

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"microtome/dataset"
	"microtome/formats/mtx"
	"microtome/formats/table"
)

// Write writes a sample into dir as Space Ranger 2 would, with a MatrixMarket
// matrix. The columns array_row and array_col, and the image, are used if present.
func Write(dir string, sample *dataset.Sample) error {
	const matrix = "filtered_feature_bc_matrix/"
	writers := map[string]func(io.Writer, *dataset.Sample) error{
		matrix + "matrix.mtx.gz":       func(w io.Writer, s *dataset.Sample) error { return mtx.Write(w, s.Matrix) },
		matrix + "barcodes.tsv.gz":     writeBarcodes,
		matrix + "features.tsv.gz":     writeFeatures,
		"spatial/tissue_positions.csv": writePositions,
	}
	if sample.Image != nil {
		writers["spatial/scalefactors_json.json"], writers["spatial/tissue_lowres_image.png"] = writeScaleFactors, writeImage
	}
	for name, write := range writers {
		if err := create(filepath.Join(dir, name), func(w io.Writer) error { return write(w, sample) }); err != nil {
			return err
		}
	}
	return nil
}

func create(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 64<<10)
	if filepath.Ext(path) != ".gz" {
		return errors.Join(write(out), out.Flush(), file.Close())
	}
	zipped, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // only an unknown level fails
	return errors.Join(write(zipped), zipped.Close(), out.Flush(), file.Close())
}

func writeBarcodes(w io.Writer, sample *dataset.Sample) error {
	_, err := fmt.Fprintln(w, strings.Join(sample.Barcodes, "\n"))
	return err
}

func writeFeatures(w io.Writer, sample *dataset.Sample) error {
	ids := sample.GeneIDs
	if ids == nil {
		ids = sample.Genes
	}
	for gene, name := range sample.Genes {
		if _, err := fmt.Fprintf(w, "%s\t%s\tGene Expression\n", ids[gene], name); err != nil {
			return err
		}
	}
	return nil
}

func writePositions(w io.Writer, sample *dataset.Sample) error {
	array := map[string][]float64{"array_row": make([]float64, len(sample.Barcodes)), "array_col": make([]float64, len(sample.Barcodes))}
	for _, column := range sample.Columns {
		if column.Numbers != nil {
			array[column.Name] = column.Numbers
		}
	}
	out := table.NewWriter(w, positionColumns...)
	for spot, at := range sample.Positions {
		out.ID(sample.Barcodes[spot]).Int(1).Float64(array["array_row"][spot]).Float64(array["array_col"][spot]).Float64(at.Y).Float64(at.X).End()
	}
	return out.Flush()
}

func writeScaleFactors(w io.Writer, sample *dataset.Sample) error {
	return json.NewEncoder(w).Encode(ScaleFactors{SpotDiameter: sample.Image.SpotDiameter, HiRes: sample.Image.Scale, LowRes: sample.Image.Scale})
}

func writeImage(w io.Writer, sample *dataset.Sample) error {
	picture := image.NewRGBA(image.Rect(0, 0, sample.Image.Width, sample.Image.Height))
	for pixel := range sample.Image.Width * sample.Image.Height {
		copy(picture.Pix[4*pixel:], sample.Image.RGB[3*pixel:][:3])
		picture.Pix[4*pixel+3] = 0xff
	}
	return png.Encode(w, picture)
}
