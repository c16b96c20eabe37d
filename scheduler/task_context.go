package scheduler

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// taskContext is a task on its executor. It implements [rdd.TaskContext] and [rdd.PartitionCache].
type taskContext struct {
	executor *Executor
	task     *Task
	stage    *Stage
	status   TaskStatus
	arena    *vector.Arena
	cleanups []func()

	ctx  context.Context
	kill context.CancelFunc
	// signalled is set by Kill and Pause, so that Yield has one word to read.
	signalled atomic.Bool
	resumed   chan struct{}
	// creating counts the shared states that the task is creating. Tasks with slots
	// may be waiting for those, so it must not give up its own.
	creating int
	started  time.Time
	shared   time.Duration // after started
	yields   uint

	// fault is the first failure to fetch or to emit. It is the task's outcome
	// whatever operators make of the error.
	fault    error
	buffered int64
}

var (
	_ rdd.TaskContext    = (*taskContext)(nil)
	_ rdd.PartitionCache = (*taskContext)(nil)
)

func newTaskContext(e *Executor, task *Task) *taskContext {
	t := &taskContext{executor: e, task: task, status: TaskStatus{Task: task.ID}, arena: vector.NewArena(e.config.Budget)}
	t.ctx, t.kill = context.WithCancel(context.Background())
	return t
}

func (t *taskContext) signal(signal Signal) {
	switch signal {
	case Kill:
		t.kill()
		t.signalled.Store(true)
	case Pause:
		t.signalled.Store(true)
	case Resume:
		t.resumed <- struct{}{}
	}
}

func (t *taskContext) run() *TaskStatus {
	t.started = time.Now()
	status := &t.status
	status.Err = t.compute()
	for last := len(t.cleanups) - 1; last >= 0; last = len(t.cleanups) - 1 {
		cleanup := t.cleanups[last]
		t.cleanups = t.cleanups[:last]
		if err := protect(cleanup); status.Err == nil {
			status.Err = err
		}
	}
	t.arena.Close()
	if t.fault != nil {
		status.Err = t.fault
	}
	status.Elapsed = time.Since(t.started)
	return status
}

func protect(f func()) (err error) {
	defer recoverInto(&err)
	f()
	return nil
}

func (t *taskContext) compute() (err error) {
	defer recoverInto(&err)
	if onStart := t.executor.onStart; onStart != nil {
		if err := onStart(t.task); err != nil {
			return err
		}
	}
	if t.ctx.Err() != nil {
		return ErrTaskKilled
	}
	if t.stage, err = t.executor.transport.Stage(t.task.Stage); err != nil {
		return err
	}
	input, err := rdd.Open(t, t.stage.RDD, t.task.Partition)
	if err != nil {
		return err
	}
	if t.stage.Result != nil {
		return t.stage.Result.Action.Run(t, input, t.emit)
	}
	return t.writeShuffle(t.stage.ShuffleMap, input)
}

func (t *taskContext) writeShuffle(shuffle *ShuffleMapTask, input rdd.BatchReader) error {
	block, sample, err := shuffle.Writer.Write(t, input)
	if err != nil {
		return err
	}
	if block == nil {
		block = new(vector.Block)
	}
	// The sample may lie in the arena. If the task fails after all, the driver drops the block.
	output := &MapStatus{
		Executor: t.task.Executor, Sample: slices.Clone(sample),
		Block: blockstore.BlockID{Shuffle: int64(shuffle.Shuffle), Attempt: int64(t.task.ID)},
	}
	block.Retain()
	defer block.Release()
	t.executor.shuffles.Put(output.Block, block)
	t.status.Output = output
	return output.measure(block, shuffle.Buckets)
}

func (t *taskContext) emit(chunk *vector.Chunk) (err error) {
	if t.fault != nil { // rows may be missing, so none must reach the reader
		chunk.Release()
		return t.fault
	}
	if chunk, err = t.executor.transport.SendChunk(t.arena.Budget(), chunk); err != nil {
		return t.fail(err)
	}
	t.status.Chunks = append(t.status.Chunks, chunk)
	if t.buffered += chunkCost(chunk); t.buffered <= t.stage.Result.Buffer {
		return t.Yield()
	}
	chunks := t.status.Chunks
	t.status.Chunks, t.buffered = nil, 0
	return t.pause(chunks)
}

func (t *taskContext) fail(err error) error {
	if t.fault == nil {
		t.fault = err
	}
	return err
}

// Yield implements rdd.TaskContext.
func (t *taskContext) Yield() error {
	switch {
	case !t.signalled.Load():
		if t.yields++; t.yields%8 == 0 {
			t.shareThread()
		}
		return nil
	case t.ctx.Err() != nil:
		return t.fail(ErrTaskKilled)
	case t.creating > 0:
		return nil
	}
	return t.pause(nil)
}

// shareThread lets other goroutines run. With a task on every thread, a client or
// a planner would otherwise wait up to 20 ms for Go to preempt one, at each stage.
func (t *taskContext) shareThread() {
	if elapsed := time.Since(t.started); elapsed-t.shared > time.Millisecond {
		t.shared = elapsed
		runtime.Gosched()
	}
}

// pause gives up the task's slot, and returns once it has one again.
func (t *taskContext) pause(chunks []*vector.Chunk) error {
	if t.resumed == nil {
		t.resumed = make(chan struct{}, 1)
	}
	t.signalled.Store(false)
	t.executor.driver.TaskPaused(t.task.ID, chunks)
	select {
	case <-t.resumed:
	case <-t.ctx.Done():
	}
	if t.ctx.Err() != nil {
		t.signalled.Store(true)
		return t.fail(ErrTaskKilled)
	}
	runtime.Gosched() // the query that had the slot has as a rule just been woken too, and is behind this goroutine
	return nil
}

// Context returns a context that ends when the task is killed, for code that blocks.
func (t *taskContext) Context() context.Context { return t.ctx }

// Arena implements rdd.TaskContext.
func (t *taskContext) Arena() *vector.Arena { return t.arena }

// Defer implements rdd.TaskContext. The last cleanup runs first.
func (t *taskContext) Defer(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

// RowCounter implements rdd.TaskContext.
func (t *taskContext) RowCounter(id rdd.ID) *int64 {
	for _, count := range t.status.Rows {
		if count.RDD == id {
			return &count.Rows
		}
	}
	count := &RowCount{RDD: id}
	t.status.Rows = append(t.status.Rows, count)
	return &count.Rows
}

// version returns how often a shuffle had been rolled back when the task was launched.
func (t *taskContext) version(shuffle *rdd.ShuffleDependency) (int, error) {
	version, declared := t.task.Inputs[shuffle.ID]
	if !declared {
		return 0, fmt.Errorf("stage %d reads shuffle %d, which is not among its RDDs' dependencies", t.stage.ID, shuffle.ID)
	}
	return version, nil
}

// ReadShuffle implements rdd.TaskContext.
func (t *taskContext) ReadShuffle(shuffle *rdd.ShuffleDependency, split rdd.Split) ([]*vector.Block, error) {
	if _, err := t.version(shuffle); err != nil {
		return nil, err
	}
	outputs := t.executor.outputs.lookUp(shuffle.ID, t.task.Epoch)
	if len(outputs) < split.EndMap {
		return nil, t.fail(&FetchError{Shuffle: shuffle.ID, Map: split.FirstMap})
	}
	outputs = outputs[split.FirstMap:split.EndMap]
	if i := slices.Index(outputs, nil); i >= 0 {
		return nil, t.fail(&FetchError{Shuffle: shuffle.ID, Map: split.FirstMap + i})
	}
	blocks := make([]*vector.Block, len(outputs))
	t.Defer(func() {
		for _, block := range blocks {
			if block != nil {
				block.Release()
			}
		}
	})
	switch i, err := t.executor.transport.FetchBlocks(t.ctx, t.arena.Budget(), outputs, split, blocks); {
	case err == nil:
		return slices.Clone(blocks), nil
	case t.ctx.Err() != nil:
		return nil, t.fail(ErrTaskKilled)
	case permanent(err) && !errors.Is(err, vector.ErrCorrupt):
		return nil, t.fail(err)
	default:
		return nil, t.fail(&FetchError{Shuffle: shuffle.ID, Map: split.FirstMap + i, Executor: outputs[i].Executor, Cause: err})
	}
}

// Shared implements rdd.TaskContext.
func (t *taskContext) Shared(shuffle *rdd.ShuffleDependency, name string, create func() (rdd.SharedState, error)) (rdd.SharedState, error) {
	version, err := t.version(shuffle)
	if err != nil {
		return nil, err
	}
	states := &t.executor.shared
	entry, err := states.acquire(t.ctx, shuffle.ID, sharedKey{name, version}, func() (rdd.SharedState, error) {
		t.creating++
		defer func() { t.creating-- }()
		state, err := create()
		if err == nil && t.fault != nil { // it may lack rows
			state.Close()
			return nil, t.fault
		}
		return state, err
	})
	if err != nil {
		return nil, err
	}
	t.Defer(func() {
		// Tasks go on building a state together, so one that failed may have left it unusable.
		if t.status.Err != nil || t.fault != nil {
			states.unlist(entry)
		}
		states.release(entry)
	})
	return entry.state, nil
}

// CachedColumn implements rdd.TaskContext.
func (t *taskContext) CachedColumn(key vector.ColumnKey, load func() (*vector.Column, error)) (*vector.Column, error) {
	if column := t.executor.cache.Column(key); column != nil {
		t.status.CacheHits++
		return column, nil
	}
	t.status.CacheMisses++
	column, err := load()
	if err != nil {
		return nil, err
	}
	column.Retain()
	t.executor.cache.PutColumn(key, column)
	return column, nil
}

// CachedPartition implements rdd.PartitionCache.
func (t *taskContext) CachedPartition(id rdd.ID, part int) ([]*vector.Chunk, bool) {
	e, key := t.executor, partitionKey(id, part)
	chunks, found := e.cache.Partition(key)
	if !found {
		found = slices.ContainsFunc(e.driver.CacheLocations(key), func(holder rdd.Location) bool {
			var err error
			chunks, err = e.transport.FetchPartition(t.ctx, t.arena.Budget(), holder.Executor, key)
			return err == nil
		})
	}
	if !found {
		t.status.CacheMisses++
		return nil, false
	}
	t.status.CacheHits++
	t.Defer(func() { releaseChunks(chunks) })
	return chunks, true
}

// CachePartition implements rdd.PartitionCache.
func (t *taskContext) CachePartition(id rdd.ID, part int, chunks []*vector.Chunk) {
	if t.fault != nil || !slices.Contains(t.stage.Caches, id) {
		releaseChunks(chunks)
		return
	}
	t.executor.cache.PutPartition(partitionKey(id, part), chunks)
}
