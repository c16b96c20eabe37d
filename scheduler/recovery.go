package scheduler

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/volleysql/volley/sqlerr"
)

func (d *dagScheduler) taskFailed(t *task, err error) {
	set, st := t.set, t.set.stage
	if errors.Is(err, ErrTaskKilled) {
		d.retry(t, nil)
		return
	}
	if level, waits := d.tasks.rate(set.preferred[t.index], t.executor); level == NonLocal && waits > 0 && lacksFile(err) {
		if set.pinned = true; st.active != nil {
			st.active.pinned = true
		}
		d.retry(t, nil)
		return
	}
	st.metrics.Failures++
	if fetch, ok := errors.AsType[*FetchError](err); ok {
		d.fetchFailed(t, fetch)
		d.retry(t, nil)
		return
	}
	if set.failures == nil {
		set.failures = map[int][]*executorState{}
	}
	set.failures[t.index] = append(set.failures[t.index], t.executor)
	switch failedOn := set.failures[t.index]; {
	case permanent(err):
		d.failStage(st, err)
	case len(failedOn) == maxTaskFailures:
		d.failStage(st, fmt.Errorf("partition %d of stage %d failed %d times, last on executor %s: %w",
			t.Partition, st.ID, len(failedOn), t.Executor, err))
	}
	d.retry(t, err)
}

func lacksFile(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || sqlerr.Has(err, sqlerr.FileNotFound)
}

// retry forgets an attempt that will bring no result, and queues its partition
// again if the stage is running. cause is nil if the task was not at fault.
func (d *dagScheduler) retry(t *task, cause error) {
	st := t.set.stage
	t.set.claimed[t.index] = false
	if result := st.result; result != nil && result.parts[t.index].streamer == t {
		if result.parts[t.index].delivered && result.err == nil {
			if cause == nil {
				cause = ErrTaskKilled
			}
			d.failQuery(result.query, fmt.Errorf("%w (partition %d was streaming from executor %s: %w)",
				ErrUnrepeatable, t.Partition, t.Executor, cause))
		}
		result.clear(t.index)
	}
	d.requeue(st, t.index)
}

func (d *dagScheduler) requeue(st *stage, index int) {
	if set := st.active; set != nil && !set.claimed[index] && st.wants(index) {
		set.enqueue(index, set.preferred[index], set.failures[index])
	}
}

// fetchFailed ends the attempt of t's stage. Its parents are run again at
// once, and any outputs that later reports show to be lost join them.
func (d *dagScheduler) fetchFailed(t *task, fetch *FetchError) {
	st := t.set.stage
	if t.StageAttempt != st.attempts-1 {
		return
	}
	source := d.tasks.byID[fetch.Executor]
	news := source != nil && t.Epoch > source.failedEpoch
	// An attempt that was overtaken by a known loss was bound to fail, and is not counted.
	if st.active != nil && (news || t.set.epoch == d.outputs.epoch) {
		if st.failures++; st.failures == maxStageFailures {
			st.failures = 0
			d.failStage(st, fmt.Errorf("stage %d could not read its input in %d attempts: %w", st.ID, maxStageFailures, fetch))
		}
	}
	d.retire(st)
	d.stale = true
	if news {
		d.loseOutputs(source)
	}
}

func (d *dagScheduler) executorLost(e *executorState) {
	for _, t := range d.tasks.live {
		if t.executor == e && t.hasSlot && !t.abandoned {
			d.suspect(t)
		}
	}
	d.abandon(func(t *task) bool { return t.executor == e })
	d.loseOutputs(e)
}

// suspect stops a task that ends its process from taking down every executor that is ever started.
func (d *dagScheduler) suspect(t *task) {
	st := t.set.stage
	if st.losses == nil {
		st.losses = map[int]int{}
	}
	if st.losses[t.index]++; st.losses[t.index]%maxTaskLosses == 0 {
		d.failStage(st, fmt.Errorf("%d executors ended while they ran partition %d of stage %d, the last being %s",
			maxTaskLosses, t.Partition, st.ID, t.Executor))
	}
}

// loseOutputs writes off the map outputs on an executor, and those that it is writing.
func (d *dagScheduler) loseOutputs(e *executorState) {
	e.failedEpoch = d.outputs.epoch
	d.outputs.epoch++
	d.stale = true
	for id, st := range d.mapStages {
		shuffleMap := st.shuffleMap
		for index, output := range shuffleMap.outputs {
			if output == nil || output.Executor != e.ID {
				continue
			}
			d.outputs.set(id, index, nil)
			d.backend.DropBlock(e.ID, output.Block)
			shuffleMap.bytes -= output.Bytes
			shuffleMap.broken = shuffleMap.dependency.Indeterminate
			st.setDone(index, false)
			d.requeue(st, index)
		}
	}
}

func (st *stage) broken() bool { return st.shuffleMap != nil && st.shuffleMap.broken }

// rollBack undoes a stage and all that derives from it, in any job. It is put off
// until the stage is needed again, since until then all its consumers agree.
func (d *dagScheduler) rollBack(first *stage) {
	d.stale = true
	seen := map[*stage]bool{first: true}
	for queue := []*stage{first}; len(queue) > 0; queue = queue[1:] {
		st := queue[0]
		for _, child := range st.children {
			if !seen[child] {
				seen[child], queue = true, append(queue, child)
			}
		}
		switch result := st.result; {
		case st.shuffleMap != nil:
			d.clearOutputs(st)
		case result.delivered:
			d.failQuery(result.query, fmt.Errorf("%w (stage %d may give other rows the second time)", ErrUnrepeatable, first.ID))
		default:
			d.stop(st)
			result.head = 0
			for index := range st.done {
				result.clear(index)
				st.setDone(index, false)
			}
		}
	}
}

// clearOutputs takes a map stage back to before it ran.
func (d *dagScheduler) clearOutputs(st *stage) {
	d.stop(st)
	shuffleMap := st.shuffleMap
	for index := range st.done {
		d.outputs.set(shuffleMap.dependency.ID, index, nil)
		st.setDone(index, false)
	}
	shuffleMap.bytes, shuffleMap.broken = 0, false
	shuffleMap.rollbacks++
	d.outputs.epoch++
	d.backend.DropShuffle(shuffleMap.dependency.ID)
}

// checkPublished fails the queries that were planned on what a stage held before it was rolled back.
func (d *dagScheduler) checkPublished(st *stage) {
	shuffleMap, buckets := st.shuffleMap, st.ShuffleMap.Buckets
	if shuffleMap.rollbacks == 0 || shuffleMap.published == nil {
		return
	}
	if !stillHolds(mergeStatuses(shuffleMap.published, buckets), mergeStatuses(shuffleMap.outputs, buckets)) {
		shuffleMap.published = nil
		d.failHolders(st, fmt.Errorf("%w (stage %d gave other rows the second time)", ErrUnrepeatable, st.ID))
	}
}

// failStage fails the queries that are waiting for a stage.
func (d *dagScheduler) failStage(st *stage, err error) {
	for _, j := range slices.Clone(d.jobs) {
		if needed, _ := d.survey([]*job{j}); slices.Contains(needed, st) {
			d.failQuery(j.query, err)
		}
	}
	d.stale = true
}

func (d *dagScheduler) failHolders(st *stage, err error) {
	for _, q := range st.holders {
		d.failQuery(q, err)
	}
}

// failQuery ends all of a query's jobs, and makes it refuse new ones.
func (d *dagScheduler) failQuery(q *Query, err error) {
	if q.err != nil {
		return
	}
	q.err = err
	d.removeJobs(func(j *job) bool { return j.query == q })
	for _, st := range q.stages {
		if st.result != nil {
			st.result.end(err)
		}
	}
	q.changed.Broadcast()
}
