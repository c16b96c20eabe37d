package remote

import (
	"context"
	"encoding/gob"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow/go/v17/arrow/flight"
)

// beatsPerTimeout heartbeats are sent in the time that a peer may be silent.
const beatsPerTimeout = 5

type exchange interface {
	Send(*flight.FlightData) error
	Recv() (*flight.FlightData, error)
}

// link is one end of the stream between a driver and an executor. Messages arrive in the order in which they are posted.
type link[Out, In any] struct {
	// ctx ends when the link fails, with the reason as its cause.
	ctx     context.Context
	fail    context.CancelCauseFunc
	stream  exchange
	decoder *gob.Decoder
	// silence counts the heartbeats sent since anything was heard. Going by the
	// clock, a process that had been frozen would blame its peers.
	silence atomic.Int32

	mu     sync.Mutex
	queue  []func() *Out
	posted chan struct{}
}

func newLink[Out, In any](ctx context.Context, fail context.CancelCauseFunc, stream exchange) *link[Out, In] {
	l := &link[Out, In]{ctx: ctx, fail: fail, stream: stream, posted: make(chan struct{}, 1)}
	l.decoder = gob.NewDecoder(&pieceReader{receive: func() (*flight.FlightData, error) {
		defer l.silence.Store(0)
		return stream.Recv()
	}})
	return l
}

// post never blocks.
func (l *link[Out, In]) post(message *Out) { l.postLazily(func() *Out { return message }) }

// postLazily leaves it to the sending goroutine to make the message, or nil for none.
func (l *link[Out, In]) postLazily(message func() *Out) {
	l.mu.Lock()
	l.queue = append(l.queue, message)
	l.mu.Unlock()
	select {
	case l.posted <- struct{}{}:
	default:
	}
}

// send waits until it is the message's turn, so that large ones do not pile up.
func (l *link[Out, In]) send(message *Out) {
	taken := make(chan struct{})
	l.postLazily(func() *Out {
		close(taken)
		return message
	})
	select {
	case <-taken:
	case <-l.ctx.Done():
	}
}

func (l *link[Out, In]) transmit() {
	out := newPieceWriter(l.stream.Send)
	encoder := gob.NewEncoder(out)
	for {
		select {
		case <-l.posted:
		case <-l.ctx.Done():
			return
		}
		l.mu.Lock()
		queue := l.queue
		l.queue = nil
		l.mu.Unlock()
		var err error
		for i := 0; i < len(queue) && err == nil; i++ {
			if message := queue[i](); message != nil {
				err = encoder.Encode(message)
			}
		}
		if out.Flush() != nil {
			return // the stream has ended, and its reader learns why
		}
		if err != nil {
			l.fail(err)
		}
	}
}

func (l *link[Out, In]) receive() (*In, error) {
	message := new(In)
	return message, l.decoder.Decode(message)
}

// listen hands on messages until the link fails.
func (l *link[Out, In]) listen(handle func(*In)) {
	for l.ctx.Err() == nil {
		message, err := l.receive()
		if err != nil {
			l.fail(err)
			return
		}
		handle(message)
	}
}

// watch sends heartbeats, and returns why the link failed.
func (l *link[Out, In]) watch(timeout time.Duration, heartbeat func() *Out) error {
	ticker := time.NewTicker(timeout / beatsPerTimeout)
	defer ticker.Stop()
	for {
		select {
		case <-l.ctx.Done():
			return context.Cause(l.ctx)
		case <-ticker.C:
			if l.silence.Add(1) > beatsPerTimeout {
				l.fail(fmt.Errorf("nothing was heard for %s", timeout))
			}
			l.postLazily(heartbeat)
		}
	}
}
