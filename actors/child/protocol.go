// Package child runs tasks in a process of their own, because Go can neither
// survive running out of memory nor kill a goroutine. The parent holds a
// Process, the child runs Serve, and they exchange lines of JSON over the
// child's standard input and output.
package child

import "microtome/messages"

// Order goes from parent to child.
type Order struct {
	// Threads takes effect at once, even in the middle of a task.
	Threads int
	// Attempt is nil in an order that only changes Threads.
	Attempt *messages.Attempt
}

// Reply goes from child to parent: any number that report progress, then one
// that is Final.
type Reply struct {
	Step, Steps int
	// Final with no Error means that the task's manifest is in the store.
	Final bool
	Error string
	// Damaged says that Error is an objectstore.ErrDamaged.
	Damaged bool
}
