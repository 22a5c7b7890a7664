package plan

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "microtome/internal/seeded"
	"microtome/messages"
	"microtome/settings"
	"microtome/tasks"
)

func grouped() *Request {
	request := &Request{Groups: []Group{{Name: "block", Stack: true, Members: []int{2, 0, 1}}, {Name: "study", Members: []int{0, 1}}}}
	for _, name := range []string{"a", "b", "c"} {
		sample := &Sample{Name: name, Settings: settings.Defaults()}
		sample.Source.Files, sample.Settings.Domains, sample.Settings.Views = []tasks.Input{{Path: name}}, 3, nil
		request.Samples = append(request.Samples, sample)
	}
	return request
}

func TestGroupsEndAlikeInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		failOneIn := rapid.SampledFrom([]uint32{0, 10, 40}).Draw(t, "failures")
		first, _ := play(t, grouped(), failOneIn)
		second, _ := play(t, grouped(), failOneIn)
		if diff := cmp.Diff(first, second); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestPairsWaitForNoTraining(t *testing.T) {
	plan := New(grouped())
	ready := plan.Ready()
	for ; plan.Checks() == nil; ready = plan.Ready() {
		for _, task := range ready {
			plan.Finish(pretend(task, 0))
		}
	}
	if pairs := slices.DeleteFunc(ready, func(task messages.Task) bool { return task.Kind != "align" }); len(pairs) != 2 {
		t.Errorf("%d alignments are ready after the checks, want the stack's 2", len(pairs))
	}
}
