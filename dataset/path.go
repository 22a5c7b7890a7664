package dataset

import (
	"os"
	"path/filepath"
	"strings"
)

// ResolvePath returns the path that a user typed in a file in dir. It may have
// either kind of slash, and begin with ~/.
func ResolvePath(dir, typed string) string {
	path := filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/"))
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(home, path[2:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
