// Package loadtest holds the benchmarks that measure microtome beside its
// peers in one run. docs/benchmarks.md has their commands and figures.
package loadtest
