package sheet

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"microtome/dataset"
	"microtome/formats/table"
)

// Write drafts a sheet of the rows' names, paths, platforms, labels, domains and
// settings, with blank columns for the user to fill in. It never replaces a file.
func Write(path string, rows []Row) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return &dataset.Problem{File: path, Cause: "the file is there already", Remedy: "choose another name, or remove it"}
	}
	if err != nil {
		return err
	}
	var settings []string
	for _, row := range rows {
		settings = slices.AppendSeq(settings, maps.Keys(row.Settings))
	}
	slices.Sort(settings)
	settings = slices.Compact(settings)
	out := table.NewWriter(file, append([]string{"sample", "path", "platform", "labels", "domains", "stack", "order", "joint", "donor", "condition"}, settings...)...)
	for _, row := range rows {
		out.Text(row.Sample, relative(path, row.Path), string(row.Platform), cmp.Or(row.Labels.Text, relative(path, row.Labels.File)))
		count(out, float64(row.Domains), row.Domains != 0).Text(row.Stack)
		count(out, row.Order, row.Stack != "").Text(row.Joint, row.Donor, row.Condition)
		for _, name := range settings {
			out.Text(row.Settings[name])
		}
		out.End()
	}
	return errors.Join(out.Flush(), file.Close())
}

func count(out *table.Writer, value float64, given bool) *table.Writer {
	if given {
		return out.Float64(value)
	}
	return out.Text("")
}

// relative spells a path from the sheet's folder if it lies below it, so that
// they can move together. Otherwise it is absolute, since .. misleads across links.
func relative(sheet, path string) string {
	if path == "" {
		return ""
	}
	dir, dirErr := filepath.Abs(filepath.Dir(sheet))
	whole, err := filepath.Abs(path)
	if err != nil || dirErr != nil {
		return path
	}
	if below, err := filepath.Rel(dir, whole); err == nil && !strings.HasPrefix(below, "..") {
		whole = below
	}
	return filepath.ToSlash(whole)
}
