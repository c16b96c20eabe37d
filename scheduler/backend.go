package scheduler

import (
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// SchedulerBackend carries the scheduler's orders to executors, in order. All
// but Start and Stop are called with the scheduler's lock held: they must
// neither block nor call the [Driver].
//
//nolint:revive // It is Spark's name.
type SchedulerBackend interface {
	// Start gives the backend the driver that it reports to.
	Start(driver Driver)
	// Launch runs a task on task.Executor, which has a free slot. However the task
	// ends, even with its executor, the backend reports it to TaskFinished.
	Launch(task *Task)
	// Signal passes a signal to a task, unless it has ended.
	Signal(task *Task, signal Signal)
	// DropBlock frees a map output that nobody will read.
	DropBlock(executor rdd.ExecutorID, block blockstore.BlockID)
	// DropShuffle frees a shuffle's blocks and shared state on every executor.
	DropShuffle(shuffle rdd.ShuffleID)
	// DropCached removes keys from every executor's cache.
	DropCached(keys []blockstore.Key)
	// DropStage says that no more tasks of a stage will be launched.
	DropStage(stage StageID)
	// CachedBytes returns the size of an executor's cache, as last heard.
	CachedBytes(executor rdd.ExecutorID) int64
	// Stop removes the executors, and returns once their tasks have ended.
	Stop()
}

// Signal is an order to a task that has been launched.
type Signal uint8

const (
	// Kill makes the task's next Yield, emit or fetch fail.
	Kill Signal = iota
	// Pause asks the task to give up its slot at its next Yield.
	Pause
	// Resume gives a paused task a slot again.
	Resume
)

// Driver is the scheduler as backends see it. It is safe for concurrent use.
type Driver interface {
	Supervisor
	// ExecutorAdded offers an executor's slots. It fails if the ID is in use.
	ExecutorAdded(info ExecutorInfo) error
	// ExecutorLost writes off an executor's tasks, map outputs and cache.
	ExecutorLost(id rdd.ExecutorID)
	// ExecutorLeaving launches no more tasks on an executor. The channel is closed
	// once it has neither tasks nor map outputs, or is lost.
	ExecutorLeaving(id rdd.ExecutorID) <-chan struct{}
}

// Supervisor is the scheduler as an [Executor] sees it. It is safe for concurrent use.
type Supervisor interface {
	// TaskPaused says that a task has given up its slot and waits for [Resume] or
	// [Kill]. A result task may hand over chunks with it.
	TaskPaused(id TaskID, chunks []*vector.Chunk)
	// TaskFinished frees a task's slot and takes over its chunks.
	TaskFinished(status *TaskStatus)

	// MapOutputs returns the output of each of a shuffle's maps, or nil for one that has none.
	MapOutputs(shuffle rdd.ShuffleID) []*MapStatus
	// CacheChanged says that an executor has come to hold a key, or no longer
	// does. It alone may be called from within a backend's methods.
	CacheChanged(executor rdd.ExecutorID, key blockstore.Key, held bool)
	// CacheLocations returns the executors that hold a key. The result must not be changed.
	CacheLocations(key blockstore.Key) []rdd.Location
}

// ExecutorInfo is what the scheduler knows of an executor.
type ExecutorInfo struct {
	ID    rdd.ExecutorID
	Host  string
	Slots int
	// Memory is the executor's limit in bytes.
	Memory int64
	// Folders are absolute paths whose files lie on the executor's host.
	Folders []string
}
