package loadtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"microtome/internal/testenv"
)

// wholeRun is what one command cost.
type wholeRun struct {
	seconds, megabytes           float64
	trainSeconds, trainMegabytes float64
}

func run151673(b *testing.B, microtome func(...string), settings ...string) (cost wholeRun) {
	section, out := testenv.Data(b, "dlpfc", "151673"), b.TempDir()
	sheet := writeSheet(b, fmt.Sprintf("sample,path,labels,domains\n151673,%s,%s,7\n", section, filepath.Join(section, "labels.tsv")))
	args := []string{"run", sheet, "--out", out}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	peak, start := watchMemory(b), time.Now()
	microtome(args...)
	cost.seconds, cost.megabytes = time.Since(start).Seconds(), peak()
	for _, task := range readRun(b, out).Tasks {
		if task.Kind == "train" {
			cost.trainSeconds, cost.trainMegabytes = task.Seconds, float64(task.PeakBytes)/(1<<20)
		}
	}
	return cost
}

// watchMemory follows this process's descendants. The function that it returns
// stops that, and gives the sum of their peaks in megabytes: an upper bound, as
// they peak at different times and share pages.
func watchMemory(b *testing.B) func() float64 {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		b.Skip("measuring memory needs Linux's /proc")
	}
	peaks, stop := map[string]float64{}, make(chan struct{})
	var visit func(pid string)
	visit = func(pid string) {
		lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for _, child := range strings.Fields(string(children)) {
				status, _ := os.ReadFile("/proc/" + child + "/status")
				if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
					peaks[child], _ = strconv.ParseFloat(strings.Fields(rest)[0], 64)
				}
				visit(child)
			}
		}
	}
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(100 * time.Millisecond):
				visit("self")
			}
		}
	}()
	return func() (megabytes float64) {
		stop <- struct{}{}
		for _, kilobytes := range peaks {
			megabytes += kilobytes / 1024
		}
		return megabytes
	}
}

// BenchmarkSTForte times the whole command on section 151673 beside the model on
// PyTorch. Our epoch is the whole training task over its 450 epochs.
func BenchmarkSTForte(b *testing.B) {
	microtome := buildMicrotome(b)
	peer := runPeer(b, "stforte_torch.py", testenv.Data(b, "dlpfc", "151673"))
	paper, standard := run151673(b, microtome, "stforte.recipe=paper"), run151673(b, microtome)
	for unit, value := range map[string]float64{
		"peer-epoch-ms": 1000 * peer["seconds_per_epoch"], "peer-s": peer["seconds"], "peer-MB": peer["peak_mb"],
		"paper-epoch-ms": 1000 * paper.trainSeconds / 450, "paper-s": paper.seconds, "paper-MB": paper.megabytes,
		"paper-epoch-x-faster": 450 * peer["seconds_per_epoch"] / paper.trainSeconds, "paper-x-faster": peer["seconds"] / paper.seconds,
		"default-s": standard.seconds, "default-MB": standard.megabytes, "default-x-faster": peer["seconds"] / standard.seconds,
	} {
		b.ReportMetric(value, unit)
	}
}

// BenchmarkPadding compares training on 151673's 14,201 padded nodes with that on its 3,639 spots.
func BenchmarkPadding(b *testing.B) {
	microtome := buildMicrotome(b)
	for _, recipe := range []string{"paper", "default"} {
		b.Run(recipe, func(b *testing.B) {
			settings := []string{"stforte.recipe=" + recipe, "stforte.epochs=100"}
			plain, padded := run151673(b, microtome, settings...), run151673(b, microtome, append(settings, "stforte.padding=true")...)
			b.ReportMetric(10*padded.trainSeconds, "padded-epoch-ms")
			b.ReportMetric(padded.trainSeconds/plain.trainSeconds, "x-unpadded")
			b.ReportMetric(padded.trainMegabytes, "padded-MB")
		})
	}
}
