package actors

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"microtome/messages"
)

func TestWindowTakesLongestFirstAndRunsInTurn(t *testing.T) {
	co := coordinator{CoordinatorConfig: CoordinatorConfig{Window: 4}}
	for _, keys := range [][]string{{"a2", "a9", "a1", "a5"}, {"b1"}} {
		run := &lane{published: map[string]bool{}}
		for _, key := range keys {
			run.add(messages.Attempt{Task: messages.Task{Key: key, Seconds: float64(key[1])}})
		}
		co.lanes = append(co.lanes, run)
	}
	var got []string
	for _, attempt := range append(co.fillWindow(), co.fillWindow()...) {
		got = append(got, attempt.Key)
	}
	if diff := cmp.Diff([]string{"a9", "b1", "a5", "a2"}, got); diff != "" {
		t.Fatal(diff)
	}
}

func TestEveryCoreGoesToSomeTask(t *testing.T) {
	for cores := 1; cores <= 16; cores++ {
		for running := 1; running <= cores; running++ {
			total := 0
			for rank := range running {
				total += threadsFor(rank, running, cores)
			}
			longest, shortest := threadsFor(0, running, cores), threadsFor(running-1, running, cores)
			if total != cores || shortest < 1 || longest < shortest || longest > shortest+1 {
				t.Errorf("%d tasks on %d cores get %d to %d threads, %d in all", running, cores, shortest, longest, total)
			}
		}
	}
}
