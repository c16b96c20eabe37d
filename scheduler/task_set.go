package scheduler

import (
	"slices"
	"time"

	"github.com/volleysql/volley/rdd"
)

// taskSet is one attempt at a stage's missing partitions.
type taskSet struct {
	stage    *stage
	attempt  int
	epoch    int64 // the tracker's, when the attempt began
	pool     *pool
	inputs   map[rdd.ShuffleID]int
	listener Listener

	queues    []*taskQueue
	preferred [][]rdd.Location
	// claimed is set for the partitions that are queued or running in this set.
	claimed []bool
	// failures lists, for a partition, the executor of each attempt that failed.
	failures map[int][]*executorState

	wait time.Duration
	// refused is when the set first passed up a slot. It is never put back, or a
	// stream of local launches would keep other executors idle for good.
	refused time.Time
	// pinned is set once a task has gone to another host and not found its file there.
	pinned bool
}

// taskQueue holds the pending tasks that have the same wishes, lowest index first.
type taskQueue struct {
	preferred []rdd.Location
	avoid     []*executorState
	indexes   []int
}

func newTaskSet(st *stage, epoch int64) *taskSet {
	set := &taskSet{
		stage: st, attempt: st.attempts, epoch: epoch, pool: &st.neededBy.pool, listener: st.neededBy.listener,
		preferred: make([][]rdd.Location, len(st.done)), claimed: make([]bool, len(st.done)),
	}
	if len(st.parents) > 0 {
		set.inputs = make(map[rdd.ShuffleID]int, len(st.parents))
	}
	for _, parent := range st.parents {
		set.inputs[parent.ShuffleMap.Shuffle] = parent.shuffleMap.rollbacks
	}
	return set
}

func (set *taskSet) enqueue(index int, preferred []rdd.Location, avoid []*executorState) {
	set.claimed[index], set.preferred[index] = true, preferred
	i := slices.IndexFunc(set.queues, func(q *taskQueue) bool {
		return slices.Equal(q.preferred, preferred) && slices.Equal(q.avoid, avoid)
	})
	if i < 0 {
		i, set.queues = len(set.queues), append(set.queues, &taskQueue{preferred: preferred, avoid: avoid})
	}
	q := set.queues[i]
	at := len(q.indexes)
	if at > 0 && q.indexes[at-1] > index {
		at, _ = slices.BinarySearch(q.indexes, index)
	}
	q.indexes = slices.Insert(q.indexes, at, index)
}

// hasNext reports whether the first task of q may be launched, having dropped
// those that another attempt has seen to.
func (set *taskSet) hasNext(q *taskQueue) bool {
	st := set.stage
	for len(q.indexes) > 0 && !st.wants(q.indexes[0]) {
		set.claimed[q.indexes[0]], q.indexes = false, q.indexes[1:]
	}
	return len(q.indexes) > 0 && (st.result == nil || st.result.mayLaunch(q.indexes[0], st.live))
}

// before orders a query's task sets: broadcasts first, and then by stage.
func (set *taskSet) before(other *taskSet) bool {
	if set.stage.broadcast() != other.stage.broadcast() {
		return set.stage.broadcast()
	}
	return set.stage.ID < other.stage.ID
}

// placement is a way to launch the first task of a queue.
type placement struct {
	set      *taskSet
	queue    *taskQueue
	executor *executorState
	locality Locality
}

func (p *placement) beats(other *placement) bool {
	switch {
	case other.queue == nil:
		return true
	case p.locality != other.locality:
		return p.locality < other.locality
	case p.queue != other.queue:
		return p.queue.indexes[0] < other.queue.indexes[0]
	}
	return p.executor.free > other.executor.free
}

// place returns the best launch on one of executors. Its queue is nil if there is none.
func (ts *taskScheduler) place(set *taskSet, executors []*executorState) (best placement) {
	fewestWaits := 0 // among the slots that are passed up
	for _, q := range set.queues {
		if !set.hasNext(q) {
			continue
		}
		avoiding := q.avoid != nil && !set.pinned && slices.ContainsFunc(ts.executors, func(e *executorState) bool { return !slices.Contains(q.avoid, e) })
		for _, e := range executors {
			if avoiding && slices.Contains(q.avoid, e) {
				continue
			}
			level, waits := ts.rate(q.preferred, e)
			if set.pinned && level == NonLocal && waits > 0 {
				continue
			}
			if waits > 0 && !avoiding && !set.hasWaited(waits) {
				if fewestWaits == 0 || waits < fewestWaits {
					fewestWaits = waits
				}
			} else if p := (placement{set, q, e, level}); p.beats(&best) {
				best = p
			}
		}
	}
	if best.queue == nil && fewestWaits > 0 {
		if set.refused.IsZero() {
			set.refused = time.Now()
		}
		ts.wakeBy(set.refused.Add(time.Duration(fewestWaits) * set.wait))
	}
	return best
}

func (set *taskSet) hasWaited(waits int) bool {
	return set.wait <= 0 || !set.refused.IsZero() && time.Since(set.refused) >= time.Duration(waits)*set.wait
}
