package actors

import (
	"context"
	"fmt"

	"github.com/asynkron/protoactor-go/actor"
	"golang.org/x/sync/errgroup"

	"microtome/dataset"
	"microtome/messages"
	"microtome/objectstore"
	"microtome/plan"
	"microtome/tasks"
)

// Submission asks a coordinator to carry out a request.
type Submission struct {
	// Life ends the run early.
	Life     context.Context
	Request  *plan.Request
	Observer Observer
	// Finish is called once, unless the coordinator ends first.
	Finish func(*Summary, error)
}

// Observer follows a run. Its methods are called from one goroutine at a time,
// and should not block.
type Observer interface {
	// Checked comes when every sample has been read, before any heavy work.
	Checked([]plan.Outcome)
	// Running comes when an attempt starts, and as it reports progress.
	Running(task messages.Task, step, steps int)
	Finished(TaskRecord)
}

// standing is what the store says about a task.
type standing struct {
	task     messages.Task
	manifest *tasks.Manifest
	failures []tasks.Failure
}

// reducer follows one run: it asks the plan what is ready, the store what is
// done, and the coordinator for the rest. At the end it summarises the cohort.
type reducer struct {
	Submission
	store   objectstore.Store
	plan    *plan.Plan
	checked bool
	// tries counts how often each task went to the coordinator.
	tries   map[string]int
	away    map[string]standing
	records map[string]TaskRecord
	// damaged and abandoned say that some task met a bad object, or was given up.
	damaged, abandoned bool
	forget             func() bool
}

func newReducer(store objectstore.Store, submission Submission) *reducer {
	return &reducer{
		Submission: submission, store: store, plan: plan.New(submission.Request),
		tries: map[string]int{}, away: map[string]standing{}, records: map[string]TaskRecord{},
	}
}

func (r *reducer) Receive(c actor.Context) {
	switch message := c.Message().(type) {
	case *actor.Started:
		tell := mailbox(c)
		r.forget = context.AfterFunc(r.Life, func() { tell(context.Cause(r.Life)) })
		r.advance(c)
	case []standing:
		r.decide(c, message)
	case messages.Event:
		r.hear(c, message)
	case *Summary:
		r.finish(c, message, nil)
	case error:
		r.finish(c, nil, message)
	}
}

func (r *reducer) advance(c actor.Context) {
	ready := r.plan.Ready()
	if !r.checked && r.plan.Checks() != nil {
		r.checked = true
		r.Observer.Checked(r.plan.Checks())
	}
	if len(ready) > 0 {
		r.consult(c, ready...)
	} else if r.plan.Outcomes() != nil {
		inBackground(c, func() (any, error) { return r.summarise() })
	}
}

// consult asks the store about tasks together, so that the longest can go first.
func (r *reducer) consult(c actor.Context, ready ...messages.Task) {
	inBackground(c, func() (any, error) {
		standings := make([]standing, len(ready))
		var group errgroup.Group
		group.SetLimit(16)
		for i, task := range ready {
			group.Go(func() (err error) {
				standings[i], err = r.standing(task)
				return err
			})
		}
		return standings, group.Wait()
	})
}

func (r *reducer) standing(task messages.Task) (standing, error) {
	manifest, err := tasks.Lookup(r.Life, r.store, task.Key)
	if manifest != nil && r.Request.Forces(manifest) {
		manifest, err = nil, tasks.Forget(r.Life, r.store, task.Key)
	}
	if err != nil {
		return standing{}, err
	}
	failures, err := tasks.Failures(r.Life, r.store, r.Request.Run, task.Key)
	return standing{task, manifest, failures}, err
}

func (r *reducer) decide(c actor.Context, standings []standing) {
	var attempts []messages.Attempt
	settled := false
	for _, s := range standings {
		switch {
		case s.manifest != nil:
			r.settle(s, s.manifest)
			settled = true
		case len(s.failures) >= tasks.MaxAttempts:
			r.abandon(s, fmt.Sprintf("failed %d times: %s", len(s.failures), s.failures[len(s.failures)-1].Error))
			settled = true
		case r.tries[s.task.Key] > 2*tasks.MaxAttempts:
			r.abandon(s, "ran, but the store keeps losing its result")
			settled = true
		default:
			r.tries[s.task.Key]++
			r.away[s.task.Key] = s
			attempts = append(attempts, messages.Attempt{Task: s.task, Run: r.Request.Run, Number: len(s.failures) + 1})
		}
	}
	c.Send(c.Parent(), dispatch{r.Request.Run, attempts})
	if settled {
		r.advance(c)
	}
}

func (r *reducer) hear(c actor.Context, event messages.Event) {
	s := r.away[event.Key]
	if event.Stage == messages.Running {
		r.Observer.Running(s.task, event.Step, event.Steps)
		return
	}
	delete(r.away, event.Key)
	if event.Stage == messages.Ended {
		r.consult(c, s.task)
		return
	}
	r.damaged = r.damaged || event.Stage == messages.Blocked
	r.abandon(s, "could not finish: "+event.Error)
	r.advance(c)
}

// abandon gives a task up for this run, and lets the rest go on.
func (r *reducer) abandon(s standing, reason string) {
	r.abandoned = true
	problem := dataset.Problem{Cause: fmt.Sprintf("the %s task %s", s.task.Kind, reason), Remedy: "the same command will try it again"}
	r.settle(s, &tasks.Manifest{Key: s.task.Key, Run: r.Request.Run, Problems: []dataset.Problem{problem}})
}

func (r *reducer) settle(s standing, manifest *tasks.Manifest) {
	record := TaskRecord{
		Key: s.task.Key, Kind: s.task.Kind, Sample: s.task.For, Cached: manifest.Run != r.Request.Run,
		Failed: len(manifest.Problems) > 0, Usage: manifest.Usage, Failures: s.failures,
	}
	r.records[record.Key] = record
	r.Observer.Finished(record)
	r.plan.Finish(manifest)
}

func (r *reducer) finish(c actor.Context, summary *Summary, err error) {
	r.forget()
	c.Stop(c.Self()) // which overtakes any other message, so Finish is called once
	r.Finish(summary, err)
}

// inBackground sends the current actor the result of work, or its error.
func inBackground(c actor.Context, work func() (any, error)) {
	tell := mailbox(c)
	go func() {
		if result, err := work(); err != nil {
			tell(err)
		} else {
			tell(result)
		}
	}()
}
