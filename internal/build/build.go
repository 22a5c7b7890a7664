// Package build tells which microtome is running.
package build

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"regexp"
	"runtime"
	"sync"
)

// release is set by the linker: -X microtome/internal/build.release=1.2.3.
var release string

// Version is the release, or "dev-" and the start of the Code hash.
func Version() string {
	if release != "" {
		return release
	}
	return "dev-" + Code()[:12]
}

// Code identifies the code of an unreleased executable, so that edited code
// never returns old results. Releases have none: they number their algorithms.
var Code = sync.OnceValue(func() string {
	if release != "" {
		return ""
	}
	hash := sha256.New()
	if err := identify(hash); err != nil {
		hash.Write([]byte(rand.Text())) // unknown code shares nothing
	}
	return hex.EncodeToString(hash.Sum(nil))
})

// identify writes the hashes that the Go linker leaves near the start of an
// executable, which saves reading the rest; failing those, the whole file.
func identify(w io.Writer) error {
	path, err := Executable()
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 32<<10))
	if err != nil {
		return err
	}
	if id := regexp.MustCompile(`[\w-]{20}(/[\w-]{20}){3}`).Find(head); id != nil {
		_, err = w.Write(id)
		return err
	}
	_, err = io.Copy(w, io.NewSectionReader(file, 0, 1<<62))
	return err
}

// Executable returns a path that starts this program. On Linux it still does
// after the file has been replaced.
func Executable() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}
