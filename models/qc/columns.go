package qc

import "microtome/dataset"

// Passed lists the spots that passed, in order.
func (r Result) Passed() []int {
	passed := make([]int, 0, len(r.Reason))
	for i, reason := range r.Reason {
		if reason == "" {
			passed = append(passed, i)
		}
	}
	return passed
}

// Columns returns the verdicts and, for raw counts, the measures under scanpy's names.
func (r Result) Columns() []dataset.Column {
	pass := make([]string, len(r.Reason))
	for i, reason := range r.Reason {
		if pass[i] = "False"; reason == "" {
			pass[i] = "True"
		}
	}
	columns := []dataset.Column{{Name: "qc_pass", Text: pass}, {Name: "qc_reason", Text: r.Reason}}
	if r.Kind != dataset.Counts {
		return columns
	}
	return append(columns,
		dataset.Column{Name: "total_counts", Numbers: r.Counts},
		dataset.Column{Name: "n_genes_by_counts", Numbers: r.Genes},
		dataset.Column{Name: "pct_counts_mt", Numbers: percent(r.Mito)},
		dataset.Column{Name: "pct_counts_control", Numbers: percent(r.Control)},
	)
}

func percent(shares []float64) []float64 {
	values := make([]float64, len(shares))
	for i, share := range shares {
		values[i] = 100 * share
	}
	return values
}
