package scheduler

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/volleysql/volley/rdd"
)

// Query is a group of jobs that share shuffles, take their turn at the slots as
// one, and end together: when one fails, the context is cancelled or the query is
// closed, the others stop and new ones are refused. It is safe for concurrent use.
type Query struct {
	s        *Scheduler
	ctx      context.Context
	unwatch  func() bool
	listener Listener

	// The scheduler's lock guards the rest.
	pool        pool
	stages      []*stage // held until Close
	outstanding int      // shuffle jobs that Wait has not returned
	finished    []*job
	err         error
	closing     bool
	closed      bool
	changed     sync.Cond
}

// NewQuery returns a query with no jobs yet. The caller closes it.
func (s *Scheduler) NewQuery(ctx context.Context) *Query {
	q := &Query{s: s, ctx: ctx, pool: pool{born: time.Now()}}
	q.listener, _ = ctx.Value(listenerKey{}).(Listener)
	q.changed.L = &s.mu
	q.unwatch = context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.unlock()
		s.dag.failQuery(q, ctx.Err())
	})
	return q
}

// check returns the reason why the query has ended, if it has.
func (q *Query) check() error {
	if err := q.ctx.Err(); err != nil {
		q.s.dag.failQuery(q, err)
	} else if q.s.closed {
		q.s.dag.failQuery(q, ErrClosed)
	}
	return q.err
}

// Submit starts a job that runs a shuffle's map stage, and whatever that needs.
// [Query.Wait] tells when it has finished.
func (q *Query) Submit(shuffle *rdd.ShuffleDependency) (err error) {
	q.s.mu.Lock()
	defer q.s.unlock()
	defer recoverInto(&err)
	if err := q.check(); err != nil {
		return err
	}
	q.s.dag.submit(q, q.s.dag.mapStage(q, shuffle))
	q.outstanding++
	return nil
}

// Wait returns the next submitted shuffle to finish, and what it holds.
func (q *Query) Wait() (*rdd.ShuffleDependency, *rdd.ShuffleStats, error) {
	j, err := q.nextFinished()
	if err != nil {
		return nil, nil, err
	}
	shuffle := j.stage.shuffleMap.dependency
	return shuffle, mergeStatuses(j.outputs, shuffle.Buckets), nil
}

func (q *Query) nextFinished() (*job, error) {
	q.s.mu.Lock()
	defer q.s.unlock()
	for q.check() == nil {
		if len(q.finished) > 0 {
			j := q.finished[0]
			q.finished = q.finished[1:]
			q.outstanding--
			return j, nil
		}
		if q.outstanding == 0 {
			return nil, errors.New("the query has no shuffle to wait for")
		}
		q.changed.Wait()
	}
	return nil, q.err
}

// Hold keeps the shuffles and cached partitions in r's lineage, whichever query
// computes them, until this one is closed. It runs nothing.
func (q *Query) Hold(r rdd.RDD) error {
	_, err := q.RunPartitions(r, nil, nil)
	return err
}

// Metrics returns what each of the query's stages has cost so far, by the
// shuffle that it writes. The last result stage is under 0. It may be called after Close.
func (q *Query) Metrics() map[rdd.ShuffleID]*rdd.StageMetrics {
	q.s.mu.Lock()
	defer q.s.mu.Unlock()
	all := make(map[rdd.ShuffleID]*rdd.StageMetrics, len(q.stages))
	for _, st := range q.stages {
		var id rdd.ShuffleID
		if st.shuffleMap != nil {
			id = st.ShuffleMap.Shuffle
		}
		metrics := st.metrics
		metrics.Rows = maps.Clone(metrics.Rows)
		all[id] = &metrics
	}
	return all
}

// Close cancels the query's jobs, waits until their tasks have stopped, and frees
// what no other query holds. Chunks that it has returned stay valid. Close may be
// called more than once, but not from one of the query's tasks.
func (q *Query) Close() {
	q.unwatch()
	s := q.s
	s.mu.Lock()
	defer s.mu.Unlock()
	q.closing = true
	s.dag.failQuery(q, ErrClosed)
	s.settle()
	for !q.closed && slices.ContainsFunc(q.stages, (*stage).draining) {
		s.taskEnded.Wait()
	}
	if !q.closed {
		q.closed = true
		s.dag.release(q)
		s.dismissIdle()
	}
}

// draining reports whether the stage has tasks left that no open query answers for.
func (st *stage) draining() bool {
	return st.live > 0 && !slices.ContainsFunc(st.holders, func(q *Query) bool { return !q.closing })
}

// Err returns why the query has ended, or nil while it takes jobs.
func (q *Query) Err() error {
	q.s.mu.Lock()
	defer q.s.unlock()
	return q.check()
}
