package volley

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// execute binds a statement and carries it out, whole or not at all. Only a SELECT is still running when it returns.
func (c *conn) execute(ctx context.Context, statement *sql.Statement, params []*expr.Expr) (*result, error) {
	if err := cmp.Or(ctx.Err(), c.db.check(), c.checkAlive()); err != nil {
		return nil, err
	}
	tables, err := c.snapshot(ctx, statement.Text())
	if err != nil {
		return nil, err
	}
	defer tables.release()
	ctx = tables.ctx
	c.earlierWarnings, c.warnings = c.warnings, nil
	command, writes, err := tables.bindAndLock(statement, params)
	if err != nil {
		return nil, c.db.explainFailure(ctx, err)
	}
	if tables.ownsTx && !c.autocommit && (writes || len(tables.named) > 0) {
		c.adopt(tables.tx)
		tables.ownsTx = false
	}
	if !writes {
		return c.read(ctx, command, tables)
	}
	done := &result{}
	if err = tables.write(command, done); err == nil && tables.ownsTx {
		err = tables.tx.Commit(ctx)
	}
	if err != nil {
		return nil, c.db.explainFailure(ctx, err)
	}
	return done, nil
}

// read carries out a command that leaves the catalog as it is.
func (c *conn) read(ctx context.Context, command sql.Command, tables *snapshot) (*result, error) {
	switch command := command.(type) {
	case *sql.Select:
		tables.limitTime(c.timeLimit)
		return c.selectRows(ctx, command.Query, tables)
	case *sql.Explain:
		tables.limitTime(c.timeLimit)
		return c.explain(ctx, command)
	case *sql.Copy:
		return c.copyTo(ctx, command)
	case *sql.Cache:
		return &result{}, c.cache(ctx, command, tables)
	case *sql.Describe:
		return describe(command.Schema), nil
	case *sql.Use:
		return &result{}, c.use(tables.tx, command.Name)
	case *sql.Set:
		return &result{}, c.set(ctx, command)
	case *sql.Begin:
		return &result{}, c.begin(ctx, command.ReadOnly)
	case *sql.Commit:
		return &result{}, c.commit(ctx)
	case *sql.Rollback:
		c.rollback()
		return &result{}, nil
	case *sql.Kill:
		return &result{}, c.db.kill(command)
	}
	return nil, unsupported(fmt.Sprintf("the command %T is", command))
}

func (c *conn) selectRows(ctx context.Context, p *plan.Query, tables *snapshot) (*result, error) {
	s := &stream{}
	if _, err := c.db.run(ctx, p, forClient, s.start); err != nil {
		return nil, err
	}
	s.tables = tables.move()
	return &result{schema: resultSchema(p), batches: s}, nil
}

func (c *conn) copyTo(ctx context.Context, command *sql.Copy) (*result, error) {
	if c.db.config.ReadOnly {
		return nil, c.checkWritable()
	}
	target := write.Target{
		Path: command.Path, Options: command.Options, PartitionBy: command.PartitionBy,
		Policy: c.db.policy(), Budget: c.db.budget, Threads: c.db.config.Threads,
	}
	s, done := &stream{}, &result{}
	var err error
	done.affected, err = write.Copy(ctx, target, resultSchema(command.Query), func() (func() (*vector.Batch, error), error) {
		_, err := c.db.run(ctx, command.Query, forClient, s.start)
		return s.next, err
	})
	if s.query != nil {
		s.close()
	}
	return done, c.db.explainFailure(ctx, err)
}

func (c *conn) explain(ctx context.Context, command *sql.Explain) (*result, error) {
	lines, err := c.planLines(ctx, command)
	if err != nil {
		return nil, err
	}
	return textResult([]string{"plan"}, slices.Collect(slices.Chunk(lines, 1))), nil
}

func (c *conn) planLines(ctx context.Context, command *sql.Explain) ([]string, error) {
	if command.Analyze {
		q, err := c.db.run(ctx, command.Query, forClient, drain)
		if err != nil {
			return nil, err
		}
		return q.lineage.Explain(q.jobs.Metrics()), nil
	}
	env := c.db.plannerEnv(forClient)
	env.Interrupted = ctx.Err
	lineage, err := planner.Lower(command.Query, env, nil)
	if err != nil {
		return nil, c.db.explainFailure(ctx, err)
	}
	return lineage.Explain(nil), nil
}

// cache reads every column of a table or a view into the executors' caches, or drops them from there.
func (c *conn) cache(ctx context.Context, command *sql.Cache, tables *snapshot) error {
	database, table := sql.SplitName(command.Name)
	statement, err := sql.Parse("SELECT * FROM " + quoteName(cmp.Or(database, c.database)) + "." + quoteName(table))
	if err != nil {
		return err
	}
	bound, err := tables.bind(statement, nil)
	if err != nil {
		return err
	}
	var ids []vector.ChunkID
	for _, chunk := range tables.chunks() {
		if !chunk.Ref.Source.Resident() {
			ids = append(ids, chunk.Ref.ID)
		}
	}
	switch {
	case len(ids) == 0:
		return nil
	case command.Uncache:
		c.db.uncache(ids)
		return nil
	case c.db.config.NoCache:
		return sqlerr.New(sqlerr.Other, "%q cannot be cached with the setting cache=off", table)
	}
	_, err = c.db.run(ctx, bound.(*sql.Select).Query, forCache, drain)
	return err
}

func describe(schema vector.Schema) *result {
	rows := make([][]string, len(schema))
	for i, field := range schema {
		nullable := "YES"
		if field.NotNull {
			nullable = "NO"
		}
		rows[i] = []string{field.Name, field.Type.String(), nullable}
	}
	return textResult([]string{"name", "type", "nullable"}, rows)
}
