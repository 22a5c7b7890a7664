package child

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

// resetPeakMemory starts the high-water mark again, on Linux (see proc_pid_clear_refs(5)).
func resetPeakMemory() {
	if file, err := os.OpenFile("/proc/self/clear_refs", os.O_WRONLY, 0); err == nil {
		_, _ = file.WriteString("5") // refused, the peak covers the earlier tasks too
		file.Close()
	}
}

// peakMemory is the most memory resident since resetPeakMemory. Other systems
// have no mark that can be reset; there it is what Go holds now, which is close,
// as Go gives memory back slowly.
func peakMemory() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, mark, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, err := fmt.Sscan(mark, &kibibytes); err == nil {
		return kibibytes << 10
	}
	return heldMemory()
}

func heldMemory() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys - stats.HeapReleased)
}

// releaseMemory keeps an idle child small, and the next task's peak its own.
// After a tiny task, that would take longer than the task did.
func releaseMemory() {
	const negligible = 20 << 20
	if heldMemory() > negligible {
		debug.FreeOSMemory()
	}
}
