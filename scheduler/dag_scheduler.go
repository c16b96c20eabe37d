package scheduler

import (
	"slices"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// job is a query's wish that a stage be complete.
type job struct {
	query *Query
	stage *stage
	// outputs is what a job on a map stage finished with.
	outputs []*MapStatus
}

// dagScheduler decides which stages run. Events only note what has happened;
// reconcile then compares what the jobs need with what is running.
type dagScheduler struct {
	*Scheduler
	jobs       []*job
	mapStages  map[rdd.ShuffleID]*stage
	cacheUsers map[rdd.ID]int // stages that hold each cache
	// started lists the stages that may have a task set or tasks that are wanted.
	started []*stage
	// stale is set when a job has come or gone, or a stage has finished, failed or lost output.
	stale     bool
	lastStage StageID
	lastVisit int64
}

func newDAGScheduler(s *Scheduler) *dagScheduler {
	return &dagScheduler{Scheduler: s, mapStages: map[rdd.ShuffleID]*stage{}, cacheUsers: map[rdd.ID]int{}}
}

func (d *dagScheduler) submit(q *Query, st *stage) {
	d.jobs, d.stale = append(d.jobs, &job{query: q, stage: st}), true
}

func (d *dagScheduler) removeJobs(match func(*job) bool) {
	d.jobs, d.stale = slices.DeleteFunc(d.jobs, match), true
}

func (d *dagScheduler) reconcile() {
	for d.stale {
		d.stale = false
		d.jobs = slices.DeleteFunc(d.jobs, finishShuffleJob)
		needed, ready := d.survey(d.jobs)
		if i := slices.IndexFunc(needed, (*stage).broken); i >= 0 {
			d.rollBack(needed[i])
			continue
		}
		d.started = slices.DeleteFunc(d.started, func(st *stage) bool {
			if st.visit == d.lastVisit {
				return false
			}
			d.stop(st)
			return true
		})
		for _, st := range ready {
			if err := d.start(st); err != nil {
				d.failStage(st, err)
				break
			}
		}
	}
}

// finishShuffleJob hands a job to its query if its shuffle is complete. A job on
// a result stage lasts until its rows are read, since it can be rolled back until then.
func finishShuffleJob(j *job) bool {
	shuffleMap := j.stage.shuffleMap
	if shuffleMap == nil || j.stage.missing > 0 {
		return false
	}
	j.outputs = slices.Clone(shuffleMap.outputs)
	if shuffleMap.published == nil {
		shuffleMap.published = j.outputs
	}
	j.query.finished = append(j.query.finished, j)
	j.query.changed.Broadcast()
	return true
}

// survey returns the incomplete stages that jobs are waiting for, and those of
// them that could start. The parents of a running stage are not among them:
// its tasks may already have what they need, and will say so if they do not.
func (d *dagScheduler) survey(jobs []*job) (needed, ready []*stage) {
	d.lastVisit++
	var visit func(q *Query, st *stage)
	visit = func(q *Query, st *stage) {
		if st.missing == 0 || st.visit == d.lastVisit {
			return
		}
		st.visit, st.neededBy, needed = d.lastVisit, q, append(needed, st)
		if st.active != nil {
			return
		}
		waiting := false
		for _, parent := range d.parentsInUse(st) {
			waiting = waiting || parent.missing > 0
			visit(q, parent)
		}
		if !waiting {
			ready = append(ready, st)
		}
	}
	for _, j := range jobs {
		visit(j.query, j.stage)
	}
	return needed, ready
}

// parentsInUse leaves out the parents that only fully cached RDDs read.
func (d *dagScheduler) parentsInUse(st *stage) (parents []*stage) {
	if len(st.caches) == 0 {
		return st.parents
	}
	seen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if n.cached && d.cached.holdsAll(n.id, n.partitions) {
			return
		}
		for _, read := range n.reads {
			parents = append(parents, read.parent)
		}
		for _, edge := range n.narrow {
			visit(edge.parent)
		}
	}
	visit(st.root)
	return parents
}

// start makes a task set of the stage's missing partitions.
func (d *dagScheduler) start(st *stage) (err error) {
	defer recoverInto(&err) // RDDs are asked for their locations
	set := newTaskSet(st, d.outputs.epoch)
	places := locator{Scheduler: d.Scheduler}
	for index := range st.done {
		if st.wants(index) {
			set.enqueue(index, places.locate(st.root, st.partition(index)), nil)
		}
	}
	set.wait = d.config.ReducerWait
	if places.byData {
		set.wait = d.config.LocalityWait
	}
	if st.attempts == 0 {
		st.submitted = time.Now()
	}
	st.active = set
	st.attempts++
	if !slices.Contains(d.started, st) {
		d.started = append(d.started, st)
	}
	d.tasks.submit(set)
	set.announce()
	return nil
}

// retire makes a zombie of the stage's task set: it launches nothing more, but its tasks run on.
func (d *dagScheduler) retire(st *stage) {
	if st.active != nil {
		d.tasks.withdraw(st.active)
		st.active = nil
	}
}

// stop retires the stage's task set and kills the tasks of every attempt.
func (d *dagScheduler) stop(st *stage) {
	d.retire(st)
	if st.live > 0 {
		d.abandon(func(t *task) bool { return t.set.stage == st })
	}
}

// abandon kills the tasks that match. Whatever they report from now on is thrown away.
func (d *dagScheduler) abandon(match func(*task) bool) {
	for _, t := range d.tasks.live {
		if !t.abandoned && match(t) {
			d.tasks.kill(t)
			d.retry(t, nil)
		}
	}
}

// taskStreamed takes the chunks of a result task that has more to come.
func (d *dagScheduler) taskStreamed(t *task, chunks []*vector.Chunk) {
	st := t.set.stage
	if part := &st.result.parts[t.index]; part.streamer == nil {
		part.streamer = t
		d.abandonTwins(t)
	}
	st.result.add(t.index, chunks)
}

func (d *dagScheduler) abandonTwins(t *task) {
	if st := t.set.stage; st.attempts > 1 {
		d.abandon(func(other *task) bool { return other != t && other.set.stage == st && other.index == t.index })
	}
}

func (d *dagScheduler) taskFinished(t *task, status *TaskStatus) {
	st := t.set.stage
	switch {
	case t.abandoned:
		d.discard(status)
	case status.Err != nil:
		d.discard(status)
		d.taskFailed(t, status.Err)
	case st.shuffleMap != nil && t.Epoch <= t.executor.failedEpoch:
		d.discard(status)
		d.retry(t, nil)
	default:
		d.taskSucceeded(t, status)
	}
}

func (d *dagScheduler) discard(status *TaskStatus) {
	releaseChunks(status.Chunks)
	if status.Output != nil {
		d.backend.DropBlock(status.Output.Executor, status.Output.Block)
	}
}

func (d *dagScheduler) taskSucceeded(t *task, status *TaskStatus) {
	st := t.set.stage
	t.set.claimed[t.index] = false
	delete(t.set.failures, t.index)
	st.setDone(t.index, true)
	st.record(t, status)
	d.abandonTwins(t)
	if st.missing == 0 {
		st.failures, d.stale = 0, true
		d.retire(st)
	}
	if st.result != nil {
		st.result.parts[t.index].streamer = nil
		st.result.add(t.index, status.Chunks)
		return
	}
	shuffleMap := st.shuffleMap
	d.outputs.set(shuffleMap.dependency.ID, t.index, status.Output)
	shuffleMap.bytes += status.Output.Bytes
	if limit := shuffleMap.dependency.MaxBytes; limit > 0 && shuffleMap.bytes > limit {
		d.failHolders(st, sqlerr.New(sqlerr.OutOfMemory, "out of memory: an intermediate result reached %s, and may take at most %s",
			vector.FormatBytes(shuffleMap.bytes), vector.FormatBytes(limit)))
		d.clearOutputs(st)
	} else if st.missing == 0 {
		d.checkPublished(st)
	}
}
