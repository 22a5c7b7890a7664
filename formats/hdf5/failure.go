package hdf5

import "fmt"

// A failure unwinds the parser, as in encoding/gob. It never leaves the package:
// each exported function, and each goroutine, turns it into an error with catch.
type failure struct{ err error }

func fail(err error) {
	panic(failure{err})
}

func check(sound bool, what string) {
	if !sound {
		fail(fmt.Errorf("the file is damaged: bad %s", what))
	}
}

func unsupported(format string, args ...any) {
	fail(fmt.Errorf("unsupported HDF5 feature: "+format, args...))
}

// catch must be deferred. It names the object at path, unless that is empty.
func catch(err *error, path string) {
	switch caught := recover().(type) {
	case nil:
	case failure:
		*err = caught.err
		if path != "" {
			*err = fmt.Errorf("%s: %w", path, caught.err)
		}
	default:
		panic(caught)
	}
}
