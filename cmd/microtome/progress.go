package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-isatty"

	"microtome/actors"
	"microtome/messages"
	"microtome/plan"
)

// display shows how tasks are getting on. What is written to it stays on screen.
type display interface {
	io.Writer
	running(task messages.Task, step, steps int)
	// finished also gets how many tasks are done by now.
	finished(task actors.TaskRecord, done int)
	close()
}

// progress is the actors.Observer of a run in the foreground.
type progress struct {
	mutex   sync.Mutex
	display display
	done    int
	// said keeps a remark from being repeated at the end, or by a repair.
	said map[string]bool
}

func newProgress(to *os.File, total int) *progress {
	p := &progress{said: map[string]bool{}}
	if isatty.IsTerminal(to.Fd()) {
		p.display = newBars(to, total)
	} else {
		p.display = &lines{Writer: to, total: total, last: map[string]time.Time{}}
	}
	return p
}

// show calls update unless the display is closed, as it may be after Ctrl-C
// while the reducer still has news.
func (p *progress) show(update func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.display != nil {
		update()
	}
}

func (p *progress) say(lines ...string) {
	p.show(func() {
		for _, line := range lines {
			if !p.said[line] {
				p.said[line] = true
				fmt.Fprintln(p.display, line)
			}
		}
	})
}

func (p *progress) Checked(outcomes []plan.Outcome) {
	for _, outcome := range outcomes {
		p.say(remarks(outcome)...)
	}
}

func (p *progress) Running(task messages.Task, step, steps int) {
	p.show(func() { p.display.running(task, step, steps) })
}

func (p *progress) Finished(task actors.TaskRecord) {
	p.show(func() {
		p.done++
		p.display.finished(task, p.done)
	})
}

func (p *progress) restart(warning string) {
	p.say("warning: " + warning)
	p.show(func() { p.done = 0 })
}

// close adds the remarks that came after the checks. summary may be nil.
func (p *progress) close(summary *actors.Summary) {
	if summary != nil {
		p.Checked(summary.Outcomes)
	}
	p.show(func() {
		p.display.close()
		p.display = nil
	})
}

// lineInterval is how often a log hears from a long task.
const lineInterval = 10 * time.Second

// lines is the display for logs: a line for each task that was computed.
type lines struct {
	io.Writer
	total int
	last  map[string]time.Time
}

func (l *lines) running(task messages.Task, step, steps int) {
	if steps == 0 {
		l.last[task.Key] = time.Now()
	} else if time.Since(l.last[task.Key]) >= lineInterval {
		l.last[task.Key] = time.Now()
		fmt.Fprintf(l, "%s %s: epoch %d of %d\n", task.Kind, printable(task.For), step, steps)
	}
}

func (l *lines) finished(task actors.TaskRecord, done int) {
	if _, ran := l.last[task.Key]; !ran {
		return
	}
	delete(l.last, task.Key)
	result := fmt.Sprintf("%.2f s, %d MB", task.Seconds, task.PeakBytes/1e6)
	if task.Failed {
		result = "failed"
	}
	fmt.Fprintf(l, "[%d/%d] %s %s: %s\n", done, max(done, l.total), task.Kind, printable(task.Sample), result)
}

func (*lines) close() {}
