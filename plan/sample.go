package plan

import (
	"cmp"
	"fmt"
	"path"

	"microtome/dataset"
	"microtome/formats/annotation"
	"microtome/models/qc"
	"microtome/models/random"
	"microtome/tasks"
)

// section is a sample that has been read and has passed its checks. Methods get
// this, and so cannot reach the labels, which check returns apart.
type section struct {
	*Sample
	read tasks.ReadResult
	qc   tasks.QCResult
}

// check finds every problem that can be found without heavy work.
func check(w *walk, sample *Sample) (s section, labels tasks.Artifact[tasks.Truth], ok bool) {
	s.Sample = sample
	w.Sample, w.Platform = sample.Name, sample.Source.Platform
	w.Warnings = append(w.Warnings, sample.Warnings...)
	if !w.accept(sample.Problems) {
		return s, labels, false
	}
	s.read, ok = need(w, tasks.Read, sample.Source)
	w.Census, w.Platform = s.read.Census, cmp.Or(s.read.Platform, w.Platform)
	if !ok {
		return s, labels, false
	}
	w.Notes = append(w.Notes, s.read.Notes...)
	labels, labelled := readLabels(w, s)
	s.qc, ok = need(w, tasks.QC, tasks.QCArgs{Measured: s.read.Measured, Settings: qc.Settings(sample.Settings.QC)})
	w.Passed, w.Warnings = s.qc.Passed, append(w.Warnings, s.qc.Warnings...)
	if domains := sample.Settings.Domains; ok && !w.pretend && domains > s.qc.Passed/2 {
		ok = w.accept([]dataset.Problem{{
			Cause:  fmt.Sprintf("%d domains are too many for the %d spots that pass QC", domains, s.qc.Passed),
			Remedy: "ask for fewer domains",
		}})
	}
	return s, labels, ok && labelled
}

func readLabels(w *walk, s section) (labels tasks.Artifact[tasks.Truth], ok bool) {
	if s.LabelFile.Path == "" && s.LabelColumn == "" {
		return labels, true
	}
	result, ok := need(w, tasks.Labels, tasks.LabelsArgs{
		Described: s.read.Described, File: s.LabelFile, Column: s.LabelColumn,
		Options: annotation.Options{Role: "labels", Frame: s.Settings.Input.Frame, Subset: s.Subset},
	})
	w.Notes = append(w.Notes, result.Notes...)
	return result.Labels, ok
}

// analyse takes one sample through each of its methods to its files. A method
// that fails is left out of them.
func analyse(w *walk, sample *Sample) {
	s, labels, ok := check(w, sample)
	if !ok {
		return
	}
	everything := tasks.H5ADArgs{
		TableArgs: tasks.TableArgs{Described: s.read.Described, QC: s.qc.Report},
		Sample:    s.Name, Measured: s.read.Measured, Labels: labels,
	}
	for _, method := range s.Settings.Methods {
		embedding, ok := methods[method](w, s)
		if !ok {
			continue
		}
		if partition, ok := findDomains(w, s, method, embedding.Encoding); ok {
			everything.Partitions = append(everything.Partitions, partition)
			everything.Embeddings = append(everything.Embeddings, embedding)
		}
	}
	complete := !w.waiting()
	for _, partition := range everything.Partitions {
		score(w, s, partition, labels)
	}
	if complete && len(everything.Partitions) > 0 {
		folder := path.Join("samples", s.Name)
		export(w, path.Join(folder, "domains.csv"), tasks.Table, everything.TableArgs)
		export(w, path.Join(folder, s.Name+".h5ad"), tasks.H5AD, everything)
	}
}

func findDomains(w *walk, s section, method string, encoding tasks.Encoding) (tasks.Partition, bool) {
	found, ok := need(w, tasks.Cluster, tasks.ClusterArgs{Encoding: encoding, Domains: s.Settings.Domains, Seed: random.Stream(s.Settings.Seed)})
	for _, note := range found.Notes {
		w.Notes = append(w.Notes, method+": "+note)
	}
	w.measure(method, found.Metrics)
	return tasks.Partition{Method: method, Domains: found.Domains}, ok
}

func score(w *walk, s section, partition tasks.Partition, labels tasks.Artifact[tasks.Truth]) {
	if labels.SHA256 != "" {
		scores, _ := need(w, tasks.Score, tasks.ScoreArgs{Domains: partition.Domains, Labels: labels, Ignore: s.Settings.Labels.Ignore})
		w.measure(partition.Method, scores.Metrics)
	}
}

func (w *walk) measure(method string, metrics []tasks.Metric) {
	for _, metric := range metrics {
		w.Metrics = append(w.Metrics, Metric{Method: method, Metric: metric})
	}
}

func export[A any](w *walk, path string, kind *tasks.Kind[A, tasks.ExportResult], args A) {
	if result, ok := need(w, kind, args); ok {
		w.Files = append(w.Files, File{Path: path, Blob: result.File.Blob})
	}
}
