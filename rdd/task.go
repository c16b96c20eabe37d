package rdd

import "github.com/volleysql/volley/vector"

// TaskContext is what an executor offers to one attempt of one task. Only the
// task's own goroutine may use it.
type TaskContext interface {
	// Yield is called between batches by whatever produces them. It returns an
	// error once the task is cancelled, and may lend the task's slot to a waiting
	// query. It costs a few nanoseconds otherwise.
	Yield() error
	// Arena is the task's working memory, closed when the task ends.
	Arena() *vector.Arena
	// Defer runs cleanup when the task ends, however it ends, before the arena closes.
	Defer(cleanup func())
	// RowCounter returns the counter of rows that an RDD has yielded in this task.
	RowCounter(id ID) *int64

	// ReadShuffle returns a block for each map of split, in order, pinned until
	// the task ends. A block may hold more buckets than were asked for.
	ReadShuffle(shuffle *ShuffleDependency, split Split) ([]*vector.Block, error)
	// Shared returns the state that this executor's tasks derive from a whole
	// shuffle, such as a join table. One of them calls create while the others
	// wait; an error is not remembered. The state is closed once the shuffle has
	// been released or rolled back, and no task that was given it still runs.
	Shared(shuffle *ShuffleDependency, name string, create func() (SharedState, error)) (SharedState, error)

	// CachedColumn returns a column from the executor's cache, calling load if
	// it is absent and keeping the result if there is room. The caller releases
	// the column; until then it is not evicted.
	CachedColumn(key vector.ColumnKey, load func() (*vector.Column, error)) (*vector.Column, error)
}

// SharedState is memory that the tasks of one executor share.
type SharedState interface {
	Close()
}
