package volley

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Plan is a query that is bound to the tables as they were, and keeps those
// versions until it is closed. Package dataset is built on it.
type Plan struct {
	db     *database
	query  *plan.Query
	tables *snapshot
}

// Plan binds a query, and runs nothing.
func (c *Connector) Plan(text string, args ...any) (_ *Plan, err error) {
	defer sqlerr.Recover(&err)
	if err := c.check(); err != nil {
		return nil, err
	}
	statement, err := sql.Parse(text)
	if err != nil {
		return nil, err
	}
	if len(args) != statement.NumParams() {
		return nil, fmt.Errorf("the query takes %d arguments, not %d", statement.NumParams(), len(args))
	}
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
		if err := (&conn{db: c.db}).CheckNamedValue(&values[i]); err != nil {
			return nil, err
		}
	}
	params, err := literals(statement.ParamNames(), values)
	if err != nil {
		return nil, err
	}
	tables, err := c.db.newConn().snapshot(context.Background(), text)
	if err != nil {
		return nil, err
	}
	defer tables.release()
	command, err := tables.bind(statement, params)
	if err != nil {
		return nil, err
	}
	selected, ok := command.(*sql.Select)
	if !ok {
		return nil, errors.New("the statement is not a query")
	}
	return &Plan{db: c.db, query: selected.Query, tables: tables.move()}, nil
}

// Schema describes the query's columns.
func (p *Plan) Schema() vector.Schema { return resultSchema(p.query) }

// Close lets go of the tables.
func (p *Plan) Close() { p.tables.release() }

// Lineage is a query's rows as an RDD.
type Lineage struct {
	RDD rdd.RDD
	// Indeterminate is as in [rdd.ShuffleDependency].
	Indeterminate bool
	// Jobs holds the shuffles that RDD reads. RDD is good until Jobs fails or is closed.
	Jobs *scheduler.Query
}

// Lower runs the query's shuffles. The caller closes the lineage's Jobs.
func (p *Plan) Lower(ctx context.Context) (*Lineage, error) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	q, err := p.db.run(lasting, p.query, forClient, func(*query) error { return nil })
	if err != nil {
		return nil, err
	}
	l := &Lineage{RDD: q.lineage.Result, Indeterminate: q.lineage.Indeterminate, Jobs: q.jobs}
	if limit := q.lineage.Limit; limit >= 0 {
		all := rdd.NewShuffle(&exec.Limit{Unary: exec.Over(l.RDD), End: limit}, &exec.Writer{Types: p.Schema().Types()}, 1)
		all.Indeterminate = l.Indeterminate
		l.RDD = &exec.Limit{Unary: exec.Over(&exec.Shuffled{Base: rdd.NewBase(), Shuffle: all, Splits: []rdd.Split{all.All()}}), End: limit}
	}
	return l, nil
}

// NewJobs returns a group of jobs on the database's scheduler. The caller closes it.
func (c *Connector) NewJobs(ctx context.Context) (*scheduler.Query, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	return c.db.scheduler.NewQuery(ctx), nil
}
