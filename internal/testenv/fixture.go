package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"
)

// Fixture decodes a JSON file in the package's testdata folder.
func Fixture[T any](tb testing.TB, name string) (fixture T) {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	if err := json.Unmarshal(text, &fixture); err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	return fixture
}

// SameOnAnyThreads fails unless compute gives equal results on one thread and on five.
func SameOnAnyThreads[T any](tb testing.TB, compute func() T) {
	tb.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	single := compute()
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(single, compute()) {
		tb.Error("the result depends on the number of threads")
	}
}

// Must returns value, and panics on an error in what a test only sets up.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
