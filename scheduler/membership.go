package scheduler

import (
	"fmt"
	"slices"
	"time"

	"github.com/volleysql/volley/rdd"
)

func (d driver) ExecutorAdded(info ExecutorInfo) error {
	d.mu.Lock()
	defer d.unlock()
	switch {
	case d.closed:
		return fmt.Errorf("adding executor %q: the scheduler is closed", info.ID)
	case info.ID == "" || info.Slots < 1:
		return fmt.Errorf("an executor needs an ID and a slot, but %q has %d slots", info.ID, info.Slots)
	case d.tasks.byID[info.ID] != nil:
		return fmt.Errorf("there is already an executor %q", info.ID)
	}
	d.tasks.addExecutor(info)
	d.cached.addExecutor(info)
	return nil
}

func (d driver) ExecutorLost(id rdd.ExecutorID) {
	d.mu.Lock()
	defer d.unlock()
	if e := d.tasks.byID[id]; e != nil {
		d.tasks.removeExecutor(e)
		d.cached.removeExecutor(id)
		d.dag.executorLost(e)
	}
}

func (d driver) ExecutorLeaving(id rdd.ExecutorID) <-chan struct{} {
	d.mu.Lock()
	defer d.unlock()
	e := d.tasks.byID[id]
	if e == nil {
		gone := make(chan struct{})
		close(gone)
		return gone
	}
	if e.gone == nil {
		d.tasks.withdrawExecutor(e)
		d.cached.removeExecutor(id)
		e.gone, d.tasks.leaving = make(chan struct{}), append(d.tasks.leaving, e)
	}
	return e.gone
}

func (ts *taskScheduler) addExecutor(info ExecutorInfo) {
	e := &executorState{ExecutorInfo: info, free: info.Slots, failedEpoch: ts.outputs.epoch - 1}
	ts.executors, ts.byID[e.ID] = append(ts.executors, e), e
	ts.offers = append(ts.offers, e)
	ts.hosts[e.Host]++
	ts.slots += e.Slots
}

// withdrawExecutor takes an executor's slots off offer.
func (ts *taskScheduler) withdrawExecutor(e *executorState) {
	ts.executors, ts.offers, e.withdrawn = without(ts.executors, e), without(ts.offers, e), true
	if ts.hosts[e.Host]--; ts.hosts[e.Host] == 0 {
		delete(ts.hosts, e.Host)
	}
	ts.slots -= e.Slots
}

func (ts *taskScheduler) removeExecutor(e *executorState) {
	if !e.withdrawn {
		ts.withdrawExecutor(e)
	} else if slices.Contains(ts.leaving, e) {
		ts.leaving = without(ts.leaving, e)
		close(e.gone)
	}
	delete(ts.byID, e.ID)
}

// dismissIdle lets go of the leaving executors that nothing needs any more.
func (s *Scheduler) dismissIdle() {
	s.tasks.leaving = slices.DeleteFunc(s.tasks.leaving, func(e *executorState) bool {
		if e.live > 0 {
			return false
		}
		for _, outputs := range s.outputs.shuffles {
			if slices.ContainsFunc(outputs, func(output *MapStatus) bool { return output != nil && output.Executor == e.ID }) {
				return false
			}
		}
		close(e.gone)
		return true
	})
}

// watchStranded notes since when tasks have had no executor to wait for.
func (ts *taskScheduler) watchStranded() {
	if ts.config.ExecutorWait == 0 || len(ts.executors) > 0 || !slices.ContainsFunc(ts.pools, (*pool).stuck) {
		ts.stranded = time.Time{}
		return
	}
	if ts.stranded.IsZero() {
		ts.stranded = time.Now()
	}
	ts.wakeBy(ts.stranded.Add(ts.config.ExecutorWait))
}

// stuck reports whether a pool has tasks to launch and none running.
func (p *pool) stuck() bool {
	return p.running == 0 && slices.ContainsFunc(p.sets, func(set *taskSet) bool { return slices.ContainsFunc(set.queues, set.hasNext) })
}

func (s *Scheduler) failStranded() {
	if since := s.tasks.stranded; since.IsZero() || len(s.tasks.executors) > 0 || time.Since(since) < s.config.ExecutorWait {
		return
	}
	s.tasks.stranded = time.Time{}
	for _, j := range slices.Clone(s.dag.jobs) {
		if j.stage.missing > 0 {
			s.dag.failQuery(j.query, fmt.Errorf("%w, and none joined within %s", ErrNoExecutors, s.config.ExecutorWait))
		}
	}
}

// ExecutorStatus is what an executor is doing.
type ExecutorStatus struct {
	ExecutorInfo
	Leaving bool
	// Running counts the tasks that hold a slot, and Finished the attempts that have ended.
	Running     int
	Finished    int64
	CachedBytes int64
}

// Status describes the executors: oldest first, and then those that are leaving.
func (s *Scheduler) Status() (all []ExecutorStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Concat(s.tasks.executors, s.tasks.leaving) {
		all = append(all, ExecutorStatus{
			ExecutorInfo: e.ExecutorInfo, Leaving: e.withdrawn,
			Running: e.Slots - e.free, Finished: e.finished, CachedBytes: s.backend.CachedBytes(e.ID),
		})
	}
	return all
}
