package main

import (
	"io"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"microtome/actors"
	"microtome/messages"
)

// bars is the display for terminals: one bar for the run, and one for each task
// that counts epochs. They vanish at the end.
type bars struct {
	*mpb.Progress
	overall *mpb.Bar
	tasks   map[string]*mpb.Bar
}

func newBars(to io.Writer, total int) *bars {
	b := &bars{Progress: mpb.New(mpb.WithOutput(to), mpb.WithWidth(40)), tasks: map[string]*mpb.Bar{}}
	b.overall = b.add("tasks", "%d/%d", total, decor.Elapsed(decor.ET_STYLE_GO, decor.WCSyncSpace))
	return b
}

func (b *bars) add(name, counter string, total int, clock decor.Decorator) *mpb.Bar {
	// A bar made without a total does not end by itself on reaching one.
	bar := b.AddBar(0,
		mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
		mpb.AppendDecorators(decor.CountersNoUnit(counter, decor.WCSyncSpace), clock))
	bar.SetTotal(int64(total), false)
	return bar
}

func (b *bars) running(task messages.Task, step, steps int) {
	if steps == 0 {
		return
	}
	if b.tasks[task.Key] == nil {
		b.tasks[task.Key] = b.add(task.Kind+" "+printable(task.For), "epoch %d/%d", steps, decor.AverageETA(decor.ET_STYLE_GO, decor.WCSyncSpace))
	}
	b.tasks[task.Key].SetCurrent(int64(step))
}

func (b *bars) finished(task actors.TaskRecord, done int) {
	if bar := b.tasks[task.Key]; bar != nil {
		bar.Abort(true)
		delete(b.tasks, task.Key)
	}
	b.overall.SetCurrent(int64(done))
}

func (b *bars) close() {
	for _, bar := range b.tasks {
		bar.Abort(true)
	}
	b.overall.Abort(true)
	b.Wait()
}
