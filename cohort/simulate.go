package cohort

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/annotation"
	"microtome/formats/sheet"
	"microtome/formats/table"
	"microtome/formats/visium"
	"microtome/models/random"
	"microtome/models/simulate"
)

// The files of a simulated cohort, beside its samples' folders.
const (
	SheetName = "samples.csv"
	// GeneSetsName holds each layer's true markers.
	GeneSetsName = "gene_sets.gmt"
)

// The limits of a simulation, far above a real Visium cohort.
const (
	maxSimulatedSamples                  = 10_000
	minSimulatedSpots, maxSimulatedSpots = 50, 200_000
)

// Simulation describes a cohort of simulated Visium sections.
type Simulation struct {
	Samples, Spots int
	Seed           uint64
	// Stack, if given, names the block from which all samples are cut, in order.
	Stack string
}

// Write puts Space Ranger folders, labels, networks and a sheet into dir, which must
// be new or empty. Nothing appears there until all is written, and the sheet last.
func (s Simulation) Write(ctx context.Context, dir string) error {
	if s.Samples < 1 || s.Samples > maxSimulatedSamples || s.Spots < minSimulatedSpots || s.Spots > maxSimulatedSpots {
		return &dataset.Problem{
			Cause:  fmt.Sprintf("cannot simulate %d samples of %d spots", s.Samples, s.Spots),
			Remedy: fmt.Sprintf("ask for 1 to %d samples, of %d to %d spots", maxSimulatedSamples, minSimulatedSpots, maxSimulatedSpots),
		}
	}
	staging, err := stagingIn(dir)
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	var rows []sheet.Row
	var names []string
	for index := 0; index < s.Samples && ctx.Err() == nil; index++ {
		row, err := s.writeSample(staging, index)
		if err != nil {
			return err
		}
		rows, names = append(rows, row), append(names, row.Sample)
	}
	if err := errors.Join(ctx.Err(), sheet.Write(filepath.Join(staging, SheetName), rows)); err != nil {
		return err
	}
	for _, name := range append(slices.AppendSeq(names, maps.Values(networkFiles)), GeneSetsName, SheetName) {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// stagingIn makes a hidden folder in dir. One that a killed simulation left does
// not count against dir being empty.
func stagingIn(dir string) (string, error) {
	const pattern = ".microtome-simulating-*"
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		leftover, _ := filepath.Match(pattern, entry.Name())
		return !leftover
	}) {
		return "", &dataset.Problem{File: dir, Cause: "this folder is not empty", Remedy: "give another --out"}
	}
	return os.MkdirTemp(dir, pattern)
}

func (s Simulation) writeSample(root string, index int) (sheet.Row, error) {
	name := fmt.Sprintf("section%d", index+1)
	row := sheet.Row{Sample: name, Path: filepath.Join(root, name), Platform: dataset.Visium, Domains: simulate.Layers, Settings: networkFiles}
	if s.Stack != "" {
		row.Stack, row.Order = sheet.SafeName(s.Stack), float64(index+1)
	}
	row.Labels.File = filepath.Join(row.Path, "labels.csv")
	sample, err := simulate.Visium(simulate.Options{Spots: s.Spots, Seed: random.Stream(s.Seed), Serial: s.Stack != ""}, index)
	if err != nil {
		return row, err
	}
	if index == 0 {
		networks := simulate.PlantedNetworks(sample.Genes, random.Stream(s.Seed))
		if err := errors.Join(writeGeneSets(filepath.Join(root, GeneSetsName), sample.Genes), writeNetworks(root, networks)); err != nil {
			return row, err
		}
	}
	labels, err := annotation.Column(sample, simulate.LabelColumn)
	if err != nil {
		return row, err
	}
	var file bytes.Buffer
	rows := table.NewWriter(&file, "barcode", "label")
	for spot, barcode := range sample.Barcodes {
		rows.ID(barcode).Text(labels[spot]).End()
	}
	return row, errors.Join(visium.Write(row.Path, sample), rows.Flush(), os.WriteFile(row.Labels.File, file.Bytes(), 0o666))
}

func writeGeneSets(path string, genes []string) error {
	var file bytes.Buffer
	for layer := range simulate.Layers {
		fmt.Fprintf(&file, "LAYER_%d\tsimulated\t%s\n", layer+1, strings.Join(simulate.Markers(genes, layer), "\t"))
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
