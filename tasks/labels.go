package tasks

import (
	"microtome/dataset"
	"microtome/formats/annotation"
)

// LabelsArgs name a file of labels, or else one of the sample's columns.
type LabelsArgs struct {
	Described Artifact[*dataset.Sample]
	File      Input
	Column    string
	Options   annotation.Options
}

// Truth is a label for each spot, "" where there is none. It has a type of its
// own so that a test can show that only scoring and exports take it.
type Truth []string

// LabelsResult holds the labels.
type LabelsResult struct {
	Labels Artifact[Truth]
	Notes  []string
}

// Labels joins the user's labels to a sample's spots.
var Labels = define(Kind[LabelsArgs, LabelsResult]{
	Name: "labels", Version: 1,
	Seconds: func(args LabelsArgs) float64 { return 0.02 * megabytes(args.File.Blob) },
	Run: func(args LabelsArgs, _ Progress) (result LabelsResult, err error) {
		var labels Truth
		if args.File.Path != "" {
			labels, result.Notes, err = annotation.Labels(args.File.file(), args.Described.Get(), args.Options)
		} else {
			labels, err = annotation.Column(args.Described.Get(), args.Column)
		}
		if err == nil {
			result.Labels = Keep(labels)
		}
		return result, err
	},
})
