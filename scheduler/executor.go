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
	// FetchBlocks sets blocks[i] to at least the split's buckets of outputs[i]. With
	// an error it says which output failed, and may have set any of the others.
	FetchBlocks(ctx context.Context, budget *vector.Budget, outputs []*MapStatus, split rdd.Split, blocks []*vector.Block) (failed int, err error)
	// FetchPartition returns a partition from another executor's cache.
	FetchPartition(ctx context.Context, budget *vector.Budget, from rdd.ExecutorID, key blockstore.Key) ([]*vector.Chunk, error)
	// SendChunk takes over a chunk of a result, and returns the driver's copy.
	SendChunk(budget *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error)
}

// Executor runs tasks, and keeps their map outputs, shared state and cache. It
// does not count slots: the scheduler does.
type Executor struct {
	config    ExecutorConfig
	driver    Supervisor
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

// NewExecutor returns an executor for a backend to give orders to. Its goroutines are counted in workers.
func NewExecutor(config ExecutorConfig, driver Supervisor, transport Transport, workers *sync.WaitGroup) *Executor {
	return &Executor{
		config: config, driver: driver, transport: transport, workers: workers,
		cache:    blockstore.NewCache(func(key blockstore.Key, held bool) { driver.CacheChanged(config.ID, key, held) }),
		shuffles: blockstore.NewShuffles(),
		outputs:  newMapOutputTrackerWorker(driver.MapOutputs),
		running:  map[TaskID]*taskContext{},
	}
}

// Launch starts a task.
func (e *Executor) Launch(task *Task) {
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

// Signal passes a signal to a task, unless it has ended.
func (e *Executor) Signal(id TaskID, signal Signal) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if t := e.running[id]; t != nil {
		t.signal(signal)
	}
}

// Block returns a map output that the caller releases, or nil.
func (e *Executor) Block(id blockstore.BlockID) *vector.Block { return e.shuffles.Get(id) }

// Partition returns the chunks of a cached partition, which the caller releases.
func (e *Executor) Partition(key blockstore.Key) (chunks []*vector.Chunk, found bool) {
	return e.cache.Partition(key)
}

// CachedBytes returns the size of the cache.
func (e *Executor) CachedBytes() int64 { return e.cache.Bytes() }

// Evict makes the cache give way. It suits [vector.Budget.OnPressure].
func (e *Executor) Evict(bytes int64) bool { return e.cache.Evict(bytes) }

// DropCached removes keys from the cache.
func (e *Executor) DropCached(keys []blockstore.Key) { e.cache.Drop(keys) }

// DropBlock frees a map output.
func (e *Executor) DropBlock(id blockstore.BlockID) { e.shuffles.Drop(id) }

// DropShuffle frees a shuffle's blocks and shared state.
func (e *Executor) DropShuffle(shuffle rdd.ShuffleID) {
	e.outputs.forget(shuffle)
	e.shared.drop(shuffle)
	e.shuffles.DropShuffle(int64(shuffle))
}

// Stop kills the executor's tasks and frees what it keeps. The tasks free the rest as they end.
func (e *Executor) Stop() {
	e.mu.Lock()
	e.stopped = true
	for _, t := range e.running {
		t.signal(Kill)
	}
	for _, mailbox := range e.idle {
		close(mailbox)
	}
	e.idle = nil
	e.mu.Unlock()
	e.shared.close()
	e.shuffles.Close()
	e.cache.Close()
}
