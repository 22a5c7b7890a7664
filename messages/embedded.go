package messages

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// Embed starts a NATS server inside this process, with no socket, and opens the
// queue on it. The server wants a scratch folder, but keeps no message there.
func Embed(ctx context.Context, scratch string) (queue *Queue, stop func(), err error) {
	embedded, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: scratch,
	})
	if err != nil {
		return nil, nil, err
	}
	complaints := &fatalLog{}
	embedded.SetLogger(complaints, false, false)
	embedded.Start() // returns when ready, as there is no listener to wait for
	if !embedded.JetStreamEnabled() {
		embedded.Shutdown()
		return nil, nil, errors.Join(errors.New("the embedded queue did not start"), complaints.err)
	}
	conn, err := nats.Connect("", nats.InProcessServer(embedded), nats.Timeout(time.Minute), nats.MaxReconnects(-1))
	if err != nil {
		embedded.Shutdown()
		return nil, nil, err
	}
	stop = func() {
		conn.Close()
		embedded.Shutdown()
	}
	if queue, err = OpenQueue(ctx, conn); err != nil {
		stop()
		return nil, nil, err
	}
	return queue, stop, nil
}

// fatalLog keeps the reason that the server gave up, which it reports nowhere else.
type fatalLog struct{ err error }

func (l *fatalLog) Fatalf(format string, args ...any) { l.err = fmt.Errorf(format, args...) }
func (*fatalLog) Errorf(string, ...any)               {}
func (*fatalLog) Warnf(string, ...any)                {}
func (*fatalLog) Noticef(string, ...any)              {}
func (*fatalLog) Debugf(string, ...any)               {}
func (*fatalLog) Tracef(string, ...any)               {}
