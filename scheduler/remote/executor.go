package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage"
)

// ExecutorConfig describes an executor.
type ExecutorConfig struct {
	Member
	scheduler.ExecutorConfig
	// Driver is the driver's address.
	Driver string
	// Advertise is the address that peers fetch from, if it is not the one listened on.
	Advertise string
	// Folders is as in [scheduler.ExecutorInfo].
	Folders []string
	// Grace is how long leaving may take. The default is 25 seconds.
	Grace time.Duration
	// Attach, if set, is called with the RDD of each stage before any task uses it.
	Attach func(r rdd.RDD, tables storage.ChunkServer)
}

// process is an executor across all its registrations.
type process struct {
	ExecutorConfig
	identity *identity
	current  atomic.Pointer[registration]
	workers  sync.WaitGroup
}

var errDismissed = errors.New("the executor has left")

// Serve runs an executor. It joins the driver, and again whenever it has lost
// it, unless it is refused for good. When ctx ends it takes no more tasks, and
// returns nil once nothing needs it or the grace period is over.
func Serve(ctx context.Context, config ExecutorConfig) (err error) {
	if config.ID == "" || config.Slots < 1 || config.Budget == nil {
		return errors.New("an executor needs an ID, a slot and a memory budget")
	}
	p := &process{ExecutorConfig: config}
	if p.Driver, err = withHost(p.Driver); err != nil {
		return err
	}
	var listener net.Listener
	if p.identity, listener, err = p.open(); err != nil {
		return err
	}
	defer p.workers.Wait()
	p.Advertise = cmp.Or(p.Advertise, listener.Addr().String())
	defer p.identity.serve(listener, &executorService{process: p}, time.Minute).Stop()
	p.Budget.OnPressure(func(bytes int64) bool {
		r := p.current.Load()
		return r != nil && r.executor.Evict(bytes)
	})
	return p.keepJoining(ctx)
}

func (p *process) keepJoining(ctx context.Context) error {
	const shortest, longest = 20 * time.Millisecond, 3 * time.Second
	var logged string
	for pause := shortest; ctx.Err() == nil; pause = min(2*pause, longest) {
		joined, err := p.join(ctx)
		reason := status.Convert(err).Message()
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, ErrToken) || status.Code(err) == codes.FailedPrecondition:
			return fmt.Errorf("the driver at %s refused this executor: %w", p.Driver, &carriedError{reason, []error{err}})
		case joined:
			pause, logged = shortest, ""
			p.Log.Warn("lost the driver", "reason", reason)
		case reason != logged:
			logged = reason
			p.Log.Warn("cannot join the driver, and will keep trying", "driver", p.Driver, "reason", reason)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause/2 + rand.N(pause)): // so that a restarted driver is not met by all at once
		}
	}
	return nil
}

// join registers once, and returns when that is over.
func (p *process) join(leave context.Context) (joined bool, err error) {
	var refused atomic.Bool
	conn, err := p.identity.dial(p.Driver, func() { refused.Store(true) })
	if err != nil {
		return false, err
	}
	defer conn.Close()
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	r := &registration{process: p, driver: flight.NewClientFromConn(conn, nil)}
	giveUp := context.AfterFunc(leave, func() { fail(errDismissed) })
	overdue := time.AfterFunc(defaultTimeout, func() { fail(errors.New("the driver did not answer")) })
	err = r.introduce(ctx, fail)
	giveUp()
	overdue.Stop()
	if refused.Load() {
		return false, ErrToken
	}
	if err != nil {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	p.Log.Info("joined the driver", "driver", p.Driver, "id", p.ID, "slots", p.Slots)
	defer context.AfterFunc(leave, r.leave)()
	return true, r.serve()
}

func (r *registration) introduce(ctx context.Context, fail context.CancelCauseFunc) error {
	p := r.process
	stream, err := r.driver.DoExchange(metadata.AppendToOutgoingContext(ctx, versionHeader, fullVersion(p.Version)))
	if err != nil {
		return err
	}
	r.link = newLink[report, order](ctx, fail, stream)
	go r.link.transmit()
	info := scheduler.ExecutorInfo{ID: p.ID, Host: p.Host, Slots: p.Slots, Memory: p.Budget.Limit(), Folders: p.Folders}
	r.link.post(&report{Hello: &hello{Info: info, Address: p.Advertise, Functions: p.Functions}})
	first, err := r.link.receive()
	if err != nil {
		return err
	}
	if first.Welcome == nil {
		return errors.New("the driver's first message is no welcome")
	}
	r.welcome = *first.Welcome
	return nil
}
