package volley

import (
	"context"
	"encoding/gob"
	"errors"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// purpose is where a query's rows go.
type purpose uint8

const (
	forClient purpose = iota
	forTable
	forChange // to say which rows of a table change
	forCache  // nowhere: reading them is the point
)

// maxAttempts bounds how often a query starts afresh after losing an executor.
const maxAttempts = 4

// query is one run of a plan.
type query struct {
	db      *database
	ctx     context.Context
	jobs    *scheduler.Query
	lineage *planner.Lineage
	// action is what the tasks of the last job do with their rows.
	action rdd.Action
}

// run takes a plan through its shuffles, and calls read to run the last job.
// Until read returns no row has left the driver, so the query can start again.
// The caller closes the query.
func (db *database) run(ctx context.Context, p *plan.Query, why purpose, read func(*query) error) (q *query, err error) {
	err = db.admission.admit(ctx, func(cautious bool) error {
		for attempt := 1; ; attempt++ {
			env := db.plannerEnv(why)
			env.Cautious, env.Interrupted = cautious, ctx.Err
			q = &query{db: db, ctx: ctx, jobs: db.scheduler.NewQuery(ctx), action: resultAction(p, why)}
			err := q.attempt(p, env, read)
			if err == nil {
				return nil
			}
			q.close()
			if attempt == maxAttempts || !errors.Is(err, scheduler.ErrUnrepeatable) {
				return err
			}
		}
	})
	if err != nil {
		return nil, db.explainFailure(ctx, err)
	}
	return q, nil
}

func (q *query) attempt(p *plan.Query, env planner.Env, read func(*query) error) (err error) {
	defer sqlerr.Recover(&err)
	if q.lineage, err = planner.Lower(p, env, q.runShuffle); err != nil {
		return err
	}
	return read(q)
}

// runShuffle is how the planner, a job at a time, learns what the stages so far hold.
func (q *query) runShuffle(shuffle *rdd.ShuffleDependency) (*rdd.ShuffleStats, error) {
	if err := q.jobs.Submit(shuffle); err != nil {
		return nil, err
	}
	_, stats, err := q.jobs.Wait()
	return stats, err
}

// close stops the query's tasks and frees its shuffles. It may be called more than once.
func (q *query) close() { q.jobs.Close() }

// explainFailure blames the closing of the database, a KILL or a time limit for whatever failed after it.
func (db *database) explainFailure(ctx context.Context, err error) error {
	if err != nil && db.closed.Load() {
		return errClosed
	}
	if cause, ok := errors.AsType[*Error](context.Cause(ctx)); ok && errors.Is(err, context.Canceled) {
		return cause
	}
	return err
}

func resultSchema(p *plan.Query) vector.Schema {
	columns := p.Root.Columns()
	schema := make(vector.Schema, len(columns))
	for i, column := range columns {
		schema[i] = vector.Field{Name: p.Names[i], Type: column.Type}
	}
	return schema
}

func resultAction(p *plan.Query, why purpose) rdd.Action {
	if why == forCache {
		return ignoreRows(0)
	}
	if why == forTable {
		return &exec.Collect{Types: storedTypes(p), Use: vector.Lasting, Spill: true}
	}
	return &exec.Collect{Types: resultSchema(p).Types(), Use: vector.Transient}
}

// storedTypes are the types of a query's columns in a table, which has no time zone.
func storedTypes(p *plan.Query) []vector.Type {
	types := resultSchema(p).Types()
	for i, t := range types {
		types[i] = t.InZone(nil)
	}
	return types
}

// ignoreRows is the action that keeps nothing. It is a number because gob cannot encode an empty struct.
type ignoreRows uint8

func init() { gob.RegisterName("volley.ignoreRows", ignoreRows(0)) }

// Run implements rdd.Action.
func (ignoreRows) Run(_ rdd.TaskContext, input rdd.BatchReader, _ func(*vector.Chunk) error) error {
	return rdd.Drain(input, func(*vector.Batch) error { return nil })
}
