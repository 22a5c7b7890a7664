package loadtest

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"microtome/internal/testenv"
)

// runPeer runs a script in peers/ and returns the JSON object of numbers that it prints.
func runPeer(b *testing.B, script string, args ...string) map[string]float64 {
	b.Helper()
	var stderr bytes.Buffer
	peer := exec.Command(testenv.Python(b), append([]string{"-B", filepath.Join("peers", script)}, args...)...)
	peer.Stderr = &stderr
	printed, err := peer.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	var figures map[string]float64
	if err := json.Unmarshal(printed, &figures); err != nil {
		b.Fatalf("%s printed %q: %v", script, printed, err)
	}
	return figures
}
