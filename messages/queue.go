package messages

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The names carry the version of the messages, so that programs which would
// misread each other never meet.
const (
	streamName   = "MICROTOME_V1"
	consumerName = "workers"
	taskSubject  = "microtome.v1.tasks"
	eventSubject = "microtome.v1.events"
)

// LeaseTime is how long a silent worker keeps a task before another gets it.
const LeaseTime = 9 * time.Second

// Queue is the work queue and the events beside it.
type Queue struct {
	conn     *nats.Conn
	stream   jetstream.JetStream
	consumer jetstream.Consumer
}

// OpenQueue creates the queue unless it exists. It lives in the server's
// memory, since a run can rebuild it from the store.
func OpenQueue(ctx context.Context, conn *nats.Conn) (*Queue, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	stream, err := js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: streamName, Subjects: []string{taskSubject},
		Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
	})
	if err != nil {
		return nil, fmt.Errorf("creating the queue: %w", err)
	}
	consumer, err := stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: LeaseTime,
		MaxAckPending: -1, // the coordinator's window is the only bound
	})
	if err != nil {
		return nil, fmt.Errorf("creating the queue's consumer: %w", err)
	}
	return &Queue{conn: conn, stream: js, consumer: consumer}, nil
}

// Publish queues an attempt. The server drops a repeat with the same id, so the
// id must be new whenever the attempt should really be made again.
func (q *Queue) Publish(ctx context.Context, id string, attempt Attempt) error {
	data, err := json.Marshal(attempt)
	if err != nil {
		return err
	}
	_, err = q.stream.Publish(ctx, taskSubject, data, jetstream.WithMsgID(id))
	return err
}

// Lease is an attempt that one worker holds.
type Lease struct {
	Attempt
	message jetstream.Msg
}

// Take waits for one attempt. It fetches no more, because a prefetched message's
// lease would run out while it waited.
func (q *Queue) Take(ctx context.Context) (*Lease, error) {
	for ctx.Err() == nil {
		message, err := q.consumer.Next(jetstream.FetchContext(ctx))
		if errors.Is(err, nats.ErrTimeout) || errors.Is(err, jetstream.ErrNoHeartbeat) {
			continue // the queue was empty, or the machine asleep
		} else if err != nil {
			return nil, err
		}
		lease := &Lease{message: message}
		if err := json.Unmarshal(message.Data(), &lease.Attempt); err != nil {
			return nil, errors.Join(err, message.Term())
		}
		return lease, nil
	}
	return nil, ctx.Err()
}

// Extend restarts the lease. Call it every third of LeaseTime.
func (l *Lease) Extend() error { return l.message.InProgress() }

// Finish removes the attempt from the queue, once its outcome is stored.
func (l *Lease) Finish() error { return l.message.Ack() }

// Announce sends an event to whoever is listening now.
func (q *Queue) Announce(event Event) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return q.conn.Publish(eventSubject, data)
}

// Listen calls hear with each later event, in order, until stop is called.
func (q *Queue) Listen(hear func(Event)) (stop func() error, err error) {
	subscription, err := q.conn.Subscribe(eventSubject, func(message *nats.Msg) {
		var event Event
		if json.Unmarshal(message.Data, &event) == nil {
			hear(event)
		}
	})
	if err != nil {
		return nil, err
	}
	return subscription.Unsubscribe, q.conn.Flush()
}
