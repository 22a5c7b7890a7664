// Package worker is the service that takes one task per free slot and runs it
// in a child process.
package worker

import (
	"context"
	"io"
	"os"
	"os/signal"

	"microtome/actors"
	"microtome/actors/child"
	"microtome/objectstore"
)

// Config is what a worker needs. Its Child command must call ServeChild.
type Config = actors.WorkerConfig

// Run takes tasks until ctx ends or the worker fails, and returns the reason.
// By then its child processes are gone; the tasks they had return to the queue.
func Run(ctx context.Context, config Config) error {
	tree := actors.StartWorker(config)
	defer tree.Stop()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-tree.Life().Done():
		return context.Cause(tree.Life())
	}
}

// ServeChild is the whole life of a child process, which should exit when it returns.
func ServeChild(stdin io.Reader, stdout io.Writer, store objectstore.Store) error {
	// Ctrl-C reaches the whole process group, but what stops is the parent's choice.
	signal.Ignore(os.Interrupt)
	return child.Serve(stdin, stdout, store)
}
