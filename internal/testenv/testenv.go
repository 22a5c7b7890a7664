// Package testenv finds what some tests need beyond Go: real data and Python.
// A test that lacks one is skipped, except in CI, where it fails.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns a path below the folder of real data.
func Data(tb testing.TB, elem ...string) string {
	tb.Helper()
	root := require(tb, "MICROTOME_DATA", "the absolute path of the folder of real data")
	return filepath.Join(root, filepath.Join(elem...))
}

// Python returns an interpreter that has the peers' packages.
func Python(tb testing.TB) string {
	tb.Helper()
	return require(tb, "MICROTOME_PYTHON", "a Python with the packages in loadtest/peers/environment.yml")
}

func require(tb testing.TB, variable, meaning string) string {
	tb.Helper()
	value := os.Getenv(variable)
	if value != "" {
		return value
	}
	stop := tb.Skipf
	if os.Getenv("MICROTOME_REQUIRE") != "" {
		stop = tb.Fatalf
	}
	stop("set %s to %s", variable, meaning)
	return ""
}
