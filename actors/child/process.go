package child

import (
	"encoding/json"
	"errors"
	"os/exec"
)

// maxLog is ample for a panic's message and first stacks.
const maxLog = 16 << 10

// Process is a running child.
type Process struct {
	command *exec.Cmd
	orders  *json.Encoder
	gone    chan struct{}
}

// Exit says how a child ended.
type Exit struct {
	Status string
	// Log is the start of what it wrote to standard error.
	Log string
}

// Start runs command, which must call Serve. From one goroutine, it passes each
// Reply to hear, and at last one Exit.
func Start(command *exec.Cmd, hear func(any)) (*Process, error) {
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	var log boundedLog
	command.Stderr = &log
	if err := command.Start(); err != nil {
		return nil, err
	}
	process := &Process{command: command, orders: json.NewEncoder(stdin), gone: make(chan struct{})}
	go func() {
		replies := json.NewDecoder(stdout)
		for reply := (Reply{}); replies.Decode(&reply) == nil; reply = (Reply{}) {
			hear(reply)
		}
		_ = command.Process.Kill() // in case it still lives, and wrote nonsense
		_ = command.Wait()         // ProcessState says as much
		close(process.gone)
		hear(Exit{Status: command.ProcessState.String(), Log: string(log)})
	}()
	return process, nil
}

// Send passes on an order. If the child is dead, an Exit will say so.
func (p *Process) Send(order Order) { _ = p.orders.Encode(order) }

// Kill ends the child and waits for it. The store is safe at any moment.
func (p *Process) Kill() {
	_ = p.command.Process.Kill()
	<-p.gone
}

type boundedLog []byte

func (l *boundedLog) Write(p []byte) (int, error) {
	*l = append(*l, p[:min(len(p), maxLog-len(*l))]...)
	return len(p), nil
}
