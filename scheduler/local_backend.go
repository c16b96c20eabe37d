package scheduler

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
)

// LocalConfig holds a [LocalBackend]'s settings for tests.
type LocalConfig struct {
	// Wire sends every stage, block and result through its encoding, as between processes.
	Wire bool
	// OnDecode, if set, is called with the RDD of each stage that Wire decodes, before any task uses it.
	OnDecode func(rdd.RDD) error
	// OnTaskStart, if set, is called by each task before it computes anything. It
	// may add and remove executors. An error fails the attempt.
	OnTaskStart func(*Task) error
}

// LocalBackend runs executors in this process. Stages, blocks and results pass by pointer.
type LocalBackend struct {
	config    LocalConfig
	driver    Driver
	transport Transport
	workers   sync.WaitGroup

	// mu is held while an executor is added or removed. The list is replaced, never changed.
	mu        sync.Mutex
	executors atomic.Pointer[[]*Executor]
}

// NewLocalBackend returns a backend to give to [New], after which it takes executors.
func NewLocalBackend(config LocalConfig) *LocalBackend {
	b := &LocalBackend{config: config}
	b.executors.Store(new([]*Executor))
	b.transport = directTransport{b}
	if config.Wire {
		b.transport = &wireTransport{direct: directTransport{b}, onDecode: config.OnDecode}
	}
	return b
}

// AddExecutor starts an executor. Its cache gives way when its budget is under
// pressure. Executors may share a budget, with each other and with other users.
func (b *LocalBackend) AddExecutor(config ExecutorConfig) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.driver == nil:
		return errors.New("the backend has no scheduler yet")
	case config.Budget == nil:
		return fmt.Errorf("executor %q has no memory budget", config.ID)
	}
	e := NewExecutor(config, b.driver, b.transport, &b.workers)
	e.onStart = b.config.OnTaskStart
	before := b.all()
	b.setAll(append(slices.Clip(before), e))
	config.Budget.OnPressure(func(bytes int64) bool {
		return slices.ContainsFunc(b.all(), func(e *Executor) bool { return e.config.Budget == config.Budget && e.Evict(bytes) })
	})
	err := b.driver.ExecutorAdded(ExecutorInfo{ID: config.ID, Host: config.Host, Slots: config.Slots, Memory: config.Budget.Limit()})
	if err != nil {
		b.setAll(before)
	}
	return err
}

// RemoveExecutor ends an executor as a crash would, and reports whether there
// was one. It does not wait for its tasks to stop.
func (b *LocalBackend) RemoveExecutor(id rdd.ExecutorID) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.find(id)
	if e == nil {
		return false
	}
	b.driver.ExecutorLost(id)
	b.setAll(without(slices.Clone(b.all()), e))
	e.Stop()
	return true
}

func (b *LocalBackend) all() []*Executor { return *b.executors.Load() }

func (b *LocalBackend) setAll(executors []*Executor) { b.executors.Store(&executors) }

func (b *LocalBackend) find(id rdd.ExecutorID) *Executor {
	for _, e := range b.all() {
		if e.config.ID == id {
			return e
		}
	}
	return nil
}

// Start implements SchedulerBackend.
func (b *LocalBackend) Start(driver Driver) { b.driver = driver }

// Launch implements SchedulerBackend.
func (b *LocalBackend) Launch(task *Task) { b.find(task.Executor).Launch(task) }

// Signal implements SchedulerBackend.
func (b *LocalBackend) Signal(task *Task, signal Signal) {
	if e := b.find(task.Executor); e != nil {
		e.Signal(task.ID, signal)
	}
}

// DropBlock implements SchedulerBackend.
func (b *LocalBackend) DropBlock(executor rdd.ExecutorID, block blockstore.BlockID) {
	if e := b.find(executor); e != nil {
		e.DropBlock(block)
	}
}

// DropShuffle implements SchedulerBackend.
func (b *LocalBackend) DropShuffle(shuffle rdd.ShuffleID) {
	for _, e := range b.all() {
		e.DropShuffle(shuffle)
	}
}

// DropCached implements SchedulerBackend.
func (b *LocalBackend) DropCached(keys []blockstore.Key) {
	for _, e := range b.all() {
		e.DropCached(keys)
	}
}

// DropStage implements SchedulerBackend.
func (*LocalBackend) DropStage(StageID) {}

// CachedBytes implements SchedulerBackend.
func (b *LocalBackend) CachedBytes(executor rdd.ExecutorID) int64 {
	if e := b.find(executor); e != nil {
		return e.CachedBytes()
	}
	return 0
}

// Stop implements SchedulerBackend.
func (b *LocalBackend) Stop() {
	b.mu.Lock()
	executors := b.all()
	b.mu.Unlock()
	for _, e := range executors {
		b.RemoveExecutor(e.config.ID)
	}
	b.workers.Wait()
}
