package scheduler

import (
	"slices"
	"time"

	"github.com/volleysql/volley/rdd"
)

// taskScheduler matches the tasks of task sets to slots.
type taskScheduler struct {
	*Scheduler
	executors []*executorState
	byID      map[rdd.ExecutorID]*executorState
	hosts     map[string]int // live executors on each
	slots     int
	offers    []*executorState // those with a free slot
	leaving   []*executorState
	stranded  time.Time

	pools    []*pool
	live     map[TaskID]*task
	lastTask TaskID
	lastTurn int64
	round    int64
	pausing  int // tasks that have been asked for their slot and still have it

	// timer is set for alarm. wake is the earliest time that this round has asked for.
	timer       *time.Timer
	alarm, wake time.Time
}

type executorState struct {
	ExecutorInfo
	free     int
	live     int // tasks, with a slot or without
	finished int64
	// withdrawn is set once the executor takes no new tasks. If it is leaving, gone is closed when it may.
	withdrawn bool
	gone      chan struct{}
	// failedEpoch is the last epoch whose map outputs on this executor are written off.
	failedEpoch int64
}

// pool is a query's claim on slots.
type pool struct {
	sets    []*taskSet
	paused  []*task
	running int
	// turn is when the pool was last served, and passed the last round in which it had no use for a slot.
	turn, passed int64
	// starved is since when the pool has wanted a slot and had none.
	starved time.Time
	born    time.Time
}

// task is the driver's record of a Task that has not ended.
type task struct {
	Task
	set      *taskSet
	index    int
	executor *executorState
	locality Locality
	started  time.Time // if anyone listens

	hasSlot, askedToPause, abandoned bool
}

func newTaskScheduler(s *Scheduler) *taskScheduler {
	return &taskScheduler{Scheduler: s, byID: map[rdd.ExecutorID]*executorState{}, hosts: map[string]int{}, live: map[TaskID]*task{}}
}

func (ts *taskScheduler) submit(set *taskSet) {
	p := set.pool
	at := slices.IndexFunc(p.sets, set.before)
	if at < 0 {
		at = len(p.sets)
	}
	p.sets = slices.Insert(p.sets, at, set)
	if !slices.Contains(ts.pools, p) {
		ts.pools = append(ts.pools, p)
	}
}

func (ts *taskScheduler) withdraw(set *taskSet) { set.pool.sets = without(set.pool.sets, set) }

// dispatch fills the free slots, serving first the query that has the fewest.
func (ts *taskScheduler) dispatch() {
	ts.pools = slices.DeleteFunc(ts.pools, func(p *pool) bool { return len(p.sets)+len(p.paused)+p.running == 0 })
	ts.round++
	ts.wake = time.Time{}
	ts.resumeOnLeaving()
	for len(ts.offers) > 0 {
		p := ts.neediest()
		if p == nil {
			break
		}
		if t := p.resumable(ts.offers); t != nil {
			ts.resume(t)
		} else if at := ts.placeAny(p, ts.offers); at.queue != nil {
			ts.launch(at)
		} else {
			p.passed = ts.round
		}
	}
	if len(ts.pools) > 1 {
		ts.rebalance()
	}
	ts.watchStranded()
	ts.setAlarm()
}

// resumeOnLeaving lets the paused tasks of leaving executors finish there.
func (ts *taskScheduler) resumeOnLeaving() {
	for i, e := range ts.leaving {
		for _, p := range ts.pools {
			for e.free > 0 {
				t := p.resumable(ts.leaving[i : i+1])
				if t == nil {
					break
				}
				ts.resume(t)
			}
		}
	}
}

func (ts *taskScheduler) neediest() (best *pool) {
	for _, p := range ts.pools {
		if p.passed != ts.round && (best == nil || p.running < best.running || p.running == best.running && p.turn < best.turn) {
			best = p
		}
	}
	return best
}

// resumable returns a paused task that could go on with a slot of one of executors.
func (p *pool) resumable(executors []*executorState) *task {
	for _, t := range p.paused {
		if result := t.set.stage.result; (result == nil || result.mayResume(t.index)) && slices.Contains(executors, t.executor) {
			return t
		}
	}
	return nil
}

func (ts *taskScheduler) placeAny(p *pool, executors []*executorState) placement {
	for _, set := range p.sets {
		if at := ts.place(set, executors); at.queue != nil {
			return at
		}
	}
	return placement{}
}

func (ts *taskScheduler) launch(at placement) {
	set, index := at.set, at.queue.indexes[0]
	at.queue.indexes = at.queue.indexes[1:]
	ts.lastTask++
	t := &task{
		Task: Task{
			ID: ts.lastTask, Stage: set.stage.Stage, StageAttempt: set.attempt, Partition: set.stage.partition(index),
			Executor: at.executor.ID, Epoch: ts.outputs.epoch, Inputs: set.inputs,
		},
		set: set, index: index, executor: at.executor, locality: at.locality,
	}
	ts.live[t.ID] = t
	set.stage.live++
	t.executor.live++
	if set.listener != nil {
		t.started = time.Now()
	}
	ts.takeSlot(t)
	ts.backend.Launch(&t.Task)
}

func (ts *taskScheduler) takeSlot(t *task) {
	p := t.set.pool
	t.hasSlot = true
	if t.executor.free--; t.executor.free == 0 {
		ts.offers = without(ts.offers, t.executor)
	}
	p.running++
	ts.lastTurn++
	p.turn, p.starved = ts.lastTurn, time.Time{}
}

// vacate takes a task out of its slot, or else out of the line for one.
func (ts *taskScheduler) vacate(t *task) {
	p := t.set.pool
	if t.askedToPause {
		ts.pausing--
	}
	if t.hasSlot {
		if t.executor.free++; t.executor.free == 1 && !t.executor.withdrawn {
			ts.offers = append(ts.offers, t.executor)
		}
		p.running--
	} else {
		p.paused = without(p.paused, t)
	}
	t.hasSlot, t.askedToPause = false, false
}

func (ts *taskScheduler) pause(t *task) {
	p := t.set.pool
	ts.vacate(t)
	ts.lastTurn++
	p.paused, p.turn = append(p.paused, t), ts.lastTurn
}

func (ts *taskScheduler) resume(t *task) {
	ts.vacate(t)
	ts.takeSlot(t)
	ts.backend.Signal(&t.Task, Resume)
}

// kill leaves a running task its slot, since a goroutine stops only when it sees fit.
func (ts *taskScheduler) kill(t *task) {
	t.abandoned = true
	if !t.hasSlot {
		ts.vacate(t)
	}
	ts.backend.Signal(&t.Task, Kill)
}

func (ts *taskScheduler) finish(t *task) {
	ts.vacate(t)
	delete(ts.live, t.ID)
	t.set.stage.live--
	t.executor.live--
	t.executor.finished++
}

// rebalance asks long tasks to lend their slots. A query may have one at once
// from a query with two more than itself, and after a time slice without any, from
// anyone. A young query, which may well be a short one, does not wait for an old one.
func (ts *taskScheduler) rebalance() {
	most := 0
	for _, p := range ts.pools {
		most = max(most, p.running)
	}
	for _, p := range ts.pools {
		unfair := p.running+2 <= most && ts.pausing == 0
		if !unfair && p.running > 0 {
			continue
		}
		lender := ts.lender(p)
		if lender == nil {
			p.starved = time.Time{}
			continue
		}
		overdue := false
		if p.running == 0 {
			now := time.Now()
			if overdue = !p.starved.IsZero() && now.Sub(p.starved) >= ts.config.TimeSlice; overdue || p.starved.IsZero() {
				p.starved = now
			}
			ts.wakeBy(p.starved.Add(ts.config.TimeSlice))
			youth := youngSlices * ts.config.TimeSlice
			overdue = overdue || ts.pausing == 0 && now.Sub(p.born) < youth && now.Sub(lender.set.pool.born) > youth
		}
		if overdue || unfair && p.running+2 <= lender.set.pool.running {
			lender.askedToPause = true
			ts.pausing++
			ts.backend.Signal(&lender.Task, Pause)
		}
	}
}

// lender returns a task whose slot p could use, from the query that has the most.
func (ts *taskScheduler) lender(p *pool) (best *task) {
	for _, t := range ts.live {
		owner := t.set.pool
		if !t.hasSlot || t.askedToPause || t.abandoned || owner.running <= p.running {
			continue
		}
		if best != nil {
			if rival := best.set.pool; owner.running < rival.running || owner.running == rival.running && owner.turn >= rival.turn {
				continue
			}
		}
		if on := []*executorState{t.executor}; p.resumable(on) != nil || !t.executor.withdrawn && ts.placeAny(p, on).queue != nil {
			best = t
		}
	}
	return best
}

// wakeBy asks for another round of dispatch no later than when.
func (ts *taskScheduler) wakeBy(when time.Time) {
	if ts.wake.IsZero() || when.Before(ts.wake) {
		ts.wake = when
	}
}

func (ts *taskScheduler) setAlarm() {
	if ts.wake.Equal(ts.alarm) {
		return
	}
	if ts.timer != nil {
		ts.timer.Stop()
	}
	if ts.alarm, ts.timer = ts.wake, nil; !ts.alarm.IsZero() {
		ts.timer = time.AfterFunc(time.Until(ts.alarm), func() {
			ts.mu.Lock()
			defer ts.unlock()
		})
	}
}
