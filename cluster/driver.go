package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/scheduler/remote"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Config describes a driver. The zero value of each field picks its default.
type Config struct {
	// Listen is where executors join. With no host it is on loopback, and with no port on any that is free.
	Listen string
	// Token is the join token. The default comes from [TokenVariable] or [TokenFileVariable].
	Token string
	// Timeout is how long an executor may be silent before it is written off. The default is 10 seconds.
	Timeout time.Duration
	// ExecutorWait is how long a query waits while there is no executor. The default is 10 seconds.
	ExecutorWait time.Duration
	// LocalityWait is as in [scheduler.Config].
	LocalityWait time.Duration
	// Log, if set, hears of executors that join, leave or are refused.
	Log *slog.Logger
	// OnStart, if set, is called once executors can join. An error keeps the database from opening.
	OnStart func(*Driver) error
}

// Driver is the Cluster of one volley.Config. Closing the database closes it.
type Driver struct {
	config  Config
	backend *remote.Backend

	mu        sync.Mutex
	scheduler *scheduler.Scheduler
	children  []*child
	closed    bool
}

// Listen returns a driver. Executors are admitted once its database is open.
func Listen(config Config) (*Driver, error) {
	member, err := newMember(config.Listen, config.Token, config.Log)
	if err != nil {
		return nil, err
	}
	backend, err := remote.Listen(member, config.Timeout)
	if err != nil {
		return nil, err
	}
	config.Token = member.Token
	return &Driver{config: config, backend: backend}, nil
}

// Addr returns the address that the driver listens on.
func (d *Driver) Addr() net.Addr { return d.backend.Addr() }

// Start implements volley.Cluster.
func (d *Driver) Start(budget *vector.Budget, tables storage.ChunkServer) (*scheduler.Scheduler, error) {
	d.mu.Lock()
	if d.scheduler != nil || d.closed {
		d.mu.Unlock()
		return nil, errors.New("a cluster's driver serves one database, once")
	}
	d.backend.Budget, d.backend.Tables = budget, tables
	s := scheduler.New(scheduler.Config{
		LocalityWait: d.config.LocalityWait, ReducerWait: 5 * time.Millisecond, ExecutorWait: cmp.Or(d.config.ExecutorWait, 10*time.Second),
	}, ownedBackend{d.backend, d})
	d.scheduler = s
	d.mu.Unlock()
	if d.config.OnStart != nil {
		if err := d.config.OnStart(d); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// ownedBackend has the scheduler close the whole driver.
type ownedBackend struct {
	*remote.Backend
	driver *Driver
}

func (b ownedBackend) Stop() { b.driver.Close() }

// Close ends the executors that the driver started, and stops listening. Other executors wait for the next driver.
func (d *Driver) Close() {
	d.mu.Lock()
	children := d.children
	d.children, d.closed = nil, true
	d.mu.Unlock()
	d.backend.Stop()
	for _, c := range children {
		c.end()
	}
}

// Executors describes the executors as they are now.
func (d *Driver) Executors() []scheduler.ExecutorStatus {
	d.mu.Lock()
	s := d.scheduler
	d.mu.Unlock()
	if s == nil {
		return nil
	}
	return s.Status()
}

// WaitForExecutors returns once there are at least n.
func (d *Driver) WaitForExecutors(ctx context.Context, n int) error {
	if err := d.waitUntil(ctx, func(all []scheduler.ExecutorStatus) bool { return len(all) >= n }); err != nil {
		return fmt.Errorf("%d of %d executors have joined: %w", len(d.Executors()), n, err)
	}
	return nil
}

func (d *Driver) waitUntil(ctx context.Context, enough func([]scheduler.ExecutorStatus) bool) error {
	for !enough(d.Executors()) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}
