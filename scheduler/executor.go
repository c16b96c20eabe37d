package scheduler

import (
	"context"
	"runtime/debug"
	"sync"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// ExecutorConfig describes an executor.
type ExecutorConfig struct {
	ID    rdd.ExecutorID
	Host  string
	Slots int
	// Budget is what its tasks, cache and shuffle store draw on.
	Budget *vector.Budget
}

// Transport is how stages and data reach an executor and leave it. What it
// returns is on the given budget or another's, and the caller releases it.
type Transport interface {
	// Stage returns the executor's copy of a stage.
	Stage(stage *Stage) (*Stage, error)
	// FetchBlock returns at least the given buckets of a map output.
	FetchBlock(ctx context.Context, budget *vector.Budget, output *MapStatus, split rdd.Split) (*vector.Block, error)
	// FetchPartition returns a partition from another executor's cache.
	FetchPartition(ctx context.Context, budget *vector.Budget, from rdd.ExecutorID, key blockstore.Key) ([]*vector.Chunk, error)
	// SendChunk takes over a chunk of a result, and returns the driver's copy.
	SendChunk(budget *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error)
}

// Executor runs tasks, and keeps their map outputs, shared state and cache. It
// does not count slots: the scheduler does.
type Executor struct {
	config    ExecutorConfig
	driver    Driver
	transport Transport
	onStart   func(*Task) error

	cache    *blockstore.Cache
	shuffles *blockstore.Shuffles
	shared   sharedStates
	outputs  *mapOutputTrackerWorker

	mu      sync.Mutex
	running map[TaskID]*taskContext
	// idle has the mailbox of each worker without a task. The last is used first:
	// it is as a rule the one whose report is causing the launch.
	idle    []chan *taskContext
	stopped bool
	workers *sync.WaitGroup
}

func newExecutor(config ExecutorConfig, driver Driver, transport Transport, workers *sync.WaitGroup) *Executor {
	return &Executor{
		config: config, driver: driver, transport: transport, workers: workers,
		cache:    blockstore.NewCache(func(key blockstore.Key, held bool) { driver.CacheChanged(config.ID, key, held) }),
		shuffles: blockstore.NewShuffles(),
		outputs:  newMapOutputTrackerWorker(driver.MapOutputs),
		running:  map[TaskID]*taskContext{},
	}
}

func (e *Executor) launch(task *Task) {
	t := newTaskContext(e, task)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.running[task.ID] = t
	if last := len(e.idle) - 1; last >= 0 {
		e.idle[last] <- t
		e.idle = e.idle[:last]
		return
	}
	e.workers.Go(func() { e.work(t) })
}

func (e *Executor) work(t *taskContext) {
	debug.SetPanicOnFault(true) // columns lie outside the Go heap, where a bad address would end the process
	mailbox := make(chan *taskContext, 1)
	for t != nil {
		status := t.run()
		e.rest(t, mailbox)
		e.driver.TaskFinished(status)
		t = <-mailbox
	}
}

// rest offers a worker for the next launch, or dismisses it if there are enough.
func (e *Executor) rest(finished *taskContext, mailbox chan *taskContext) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.running, finished.task.ID)
	if e.stopped || len(e.idle) >= e.config.Slots {
		close(mailbox)
	} else {
		e.idle = append(e.idle, mailbox)
	}
}

func (e *Executor) signal(id TaskID, signal Signal) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if t := e.running[id]; t != nil {
		t.signal(signal)
	}
}

func (e *Executor) dropShuffle(shuffle rdd.ShuffleID) {
	e.outputs.forget(shuffle)
	e.shared.drop(shuffle)
	e.shuffles.DropShuffle(int64(shuffle))
}

// stop frees what the executor keeps. Its tasks have been killed, and free the rest as they end.
func (e *Executor) stop() {
	e.mu.Lock()
	e.stopped = true
	for _, mailbox := range e.idle {
		close(mailbox)
	}
	e.idle = nil
	e.mu.Unlock()
	e.shared.close()
	e.shuffles.Close()
	e.cache.Close()
}
