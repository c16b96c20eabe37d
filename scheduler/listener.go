package scheduler

import (
	"context"
	"time"

	"github.com/volleysql/volley/rdd"
)

// Listener follows a query's progress. It is called with the scheduler's lock
// held, so it must be quick and must not call the scheduler.
type Listener interface {
	// StageSubmitted is called for each attempt at a stage.
	StageSubmitted(StageInfo)
	// TaskEnded is called for each attempt at a task.
	TaskEnded(TaskInfo)
}

// StageInfo describes an attempt at a stage.
type StageInfo struct {
	ID StageID
	// Shuffle is what the stage writes, or 0 if it ends in an action.
	Shuffle rdd.ShuffleID
	Reads   []rdd.ShuffleID
	// Tasks is how many of the Partitions this attempt has to run.
	Tasks, Partitions int
	RDD               rdd.RDD
	// Indeterminate is set if a loss may have the whole stage run again.
	Indeterminate bool
}

// TaskInfo describes an attempt at a task that has ended.
type TaskInfo struct {
	Stage     StageID
	Partition int
	// Attempt counts the stage's earlier attempts.
	Attempt       int
	Executor      rdd.ExecutorID
	Host          string
	Locality      Locality
	Start, End    time.Time
	ShuffledBytes int64
	Err           error
}

type listenerKey struct{}

// WithListener returns a context whose queries report to listener, after any that ctx has.
func WithListener(ctx context.Context, listener Listener) context.Context {
	if earlier, ok := ctx.Value(listenerKey{}).(Listener); ok {
		listener = listenerPair{earlier, listener}
	}
	return context.WithValue(ctx, listenerKey{}, listener)
}

type listenerPair [2]Listener

func (p listenerPair) StageSubmitted(stage StageInfo) {
	p[0].StageSubmitted(stage)
	p[1].StageSubmitted(stage)
}

func (p listenerPair) TaskEnded(task TaskInfo) {
	p[0].TaskEnded(task)
	p[1].TaskEnded(task)
}

func (set *taskSet) announce() {
	if set.listener == nil {
		return
	}
	st := set.stage
	info := StageInfo{ID: st.ID, Tasks: st.missing, Partitions: len(st.done), RDD: st.RDD, Indeterminate: st.unstable}
	if st.ShuffleMap != nil {
		info.Shuffle = st.ShuffleMap.Shuffle
	}
	for _, parent := range st.parents {
		info.Reads = append(info.Reads, parent.ShuffleMap.Shuffle)
	}
	set.listener.StageSubmitted(info)
}

func (t *task) announce(status *TaskStatus) {
	if t.set.listener == nil {
		return
	}
	info := TaskInfo{
		Stage: t.Stage.ID, Partition: t.Partition, Attempt: t.StageAttempt, Executor: t.Executor, Host: t.executor.Host,
		Locality: t.locality, Start: t.started, End: time.Now(), Err: status.Err,
	}
	if status.Output != nil {
		info.ShuffledBytes = status.Output.Bytes
	}
	if t.abandoned && info.Err == nil {
		info.Err = ErrTaskKilled
	}
	t.set.listener.TaskEnded(info)
}
