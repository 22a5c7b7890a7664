package actors

import (
	"io"
	"slices"

	"microtome/formats/table"
	"microtome/objectstore"
	"microtome/plan"
	"microtome/tasks"
)

// Summary is what came of a run.
type Summary struct {
	// Outcomes are in the request's order.
	Outcomes []plan.Outcome
	// Files are all the results: the samples' own, and the cohort's.
	Files []plan.File
	// Tasks are in the plan's order, each once.
	Tasks []TaskRecord
	// Damaged says that some task met a missing or corrupt object. Storing the
	// inputs and submitting the request again makes what was lost.
	Damaged bool
	// Unusable says that every sample has problems in its input.
	Unusable bool
}

// TaskRecord is how one task went.
type TaskRecord struct {
	Key    string `json:"key"`
	Kind   string `json:"kind"`
	Sample string `json:"sample"`
	// Cached says that an earlier run computed it, at the cost in Usage.
	Cached bool `json:"cached"`
	Failed bool `json:"failed,omitempty"`
	tasks.Usage
	Failures []tasks.Failure `json:"failed_attempts,omitempty"`
}

// summarise runs off the reducer's goroutine, once nothing changes any more.
func (r *reducer) summarise() (*Summary, error) {
	outcomes := r.plan.Outcomes()
	metrics, err := objectstore.PutBlob(r.Life, r.store, func(w io.Writer) error { return writeMetrics(w, outcomes) })
	summary := &Summary{Outcomes: outcomes, Files: []plan.File{{Path: plan.MetricsFile, Blob: metrics}}, Damaged: r.damaged}
	summary.Unusable = !r.abandoned && !slices.ContainsFunc(r.plan.Checks(), func(checked plan.Outcome) bool { return len(checked.Problems) == 0 })
	listed := map[string]bool{}
	for _, outcome := range outcomes {
		summary.Files = append(summary.Files, outcome.Files...)
		for _, key := range outcome.Tasks {
			if !listed[key] {
				listed[key] = true
				record := r.records[key]
				record.Sample = outcome.Sample // not whichever sample happened to ask first
				summary.Tasks = append(summary.Tasks, record)
			}
		}
	}
	return summary, err
}

func writeMetrics(w io.Writer, outcomes []plan.Outcome) error {
	rows := table.NewWriter(w, "sample", "method", "metric", "value")
	for _, outcome := range outcomes {
		for _, metric := range outcome.Metrics {
			rows.Text(outcome.Sample).Text(metric.Method).Text(metric.Name).Float64(metric.Value).End()
		}
	}
	return rows.Flush()
}
