package volley

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// execute binds a statement and carries it out. Only a SELECT is still running when it returns.
func (c *conn) execute(ctx context.Context, statement *sql.Statement, params []*expr.Expr) (*result, error) {
	if err := cmp.Or(ctx.Err(), c.db.check()); err != nil {
		return nil, err
	}
	tables := &snapshot{db: c.db}
	defer tables.release()
	command, err := tables.bind(statement, params)
	if err != nil {
		return nil, err
	}
	switch command := command.(type) {
	case *sql.Select:
		return c.selectRows(ctx, command.Query, tables)
	case *sql.Explain:
		return c.explain(ctx, command)
	case *sql.CreateTable:
		return c.createTable(ctx, command)
	case *sql.Insert:
		return c.store(ctx, command.Query, func(chunks []*vector.Chunk) error { return c.db.catalog.Append(command.Table, chunks) })
	case *sql.CreateView:
		conflict := onConflict(command.IfNotExists, command.OrReplace)
		return &result{}, c.db.catalog.CreateView(command.Name, command.View.Query, command.View.Columns, conflict)
	case *sql.Drop:
		return &result{}, c.drop(command)
	case *sql.Cache:
		return &result{}, c.cache(ctx, command, tables)
	case *sql.ShowTables:
		return showTables(c.db.catalog), nil
	case *sql.Describe:
		return describe(command.Schema), nil
	}
	return nil, unsupported(fmt.Sprintf("the command %T is", command))
}

func (s *snapshot) bind(statement *sql.Statement, params []*expr.Expr) (sql.Command, error) {
	command, err := sql.Bind(statement, s, params, sql.Settings{Now: time.Now()})
	return command, cmp.Or(s.err, err)
}

func (c *conn) selectRows(ctx context.Context, p *plan.Query, tables *snapshot) (*result, error) {
	s := &stream{}
	if _, err := c.db.run(ctx, p, forClient, s.start); err != nil {
		return nil, err
	}
	s.tables = tables.move()
	return &result{schema: resultSchema(p), batches: s}, nil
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
	lineage, err := planner.Lower(command.Query, c.db.plannerEnv(forClient), nil)
	if err != nil {
		return nil, err
	}
	return lineage.Explain(nil), nil
}

func onConflict(ifNotExists, orReplace bool) storage.OnConflict {
	switch {
	case ifNotExists:
		return storage.Keep
	case orReplace:
		return storage.Replace
	}
	return storage.Fail
}

func (c *conn) createTable(ctx context.Context, command *sql.CreateTable) (*result, error) {
	conflict := onConflict(command.IfNotExists, command.OrReplace)
	create := func(chunks []*vector.Chunk) error {
		return c.db.catalog.CreateTable(command.Name, command.Schema, chunks, conflict)
	}
	// The catalog checks again at the end. This spares a query that would be run for nothing.
	switch taken := c.db.checkUnused(command.Name); {
	case taken != nil && conflict == storage.Keep:
		return &result{}, nil
	case taken != nil && conflict == storage.Fail:
		return nil, taken
	case command.Query == nil:
		return &result{}, create(nil)
	}
	return c.store(ctx, command.Query, create)
}

// store runs a query to its end, and lends its rows to keep.
func (c *conn) store(ctx context.Context, p *plan.Query, keep func([]*vector.Chunk) error) (*result, error) {
	var chunks []*vector.Chunk
	q, err := c.db.run(ctx, p, forTable, func(q *query) (err error) {
		chunks, err = collect(q, resultSchema(p).Types())
		return err
	})
	if err != nil {
		return nil, err
	}
	q.close()
	defer releaseAll(chunks)
	stored := &result{}
	for _, chunk := range chunks {
		stored.affected += int64(chunk.Len)
	}
	return stored, c.db.change(func() error { return keep(chunks) })
}

// drop drops all of the names or none.
func (c *conn) drop(command *sql.Drop) error {
	catalog := c.db.catalog
	drop := catalog.DropTable
	if command.View {
		drop = catalog.DropView
	}
	entries := catalog.List()
	for _, name := range command.Names {
		at := slices.IndexFunc(entries, func(e storage.Entry) bool { return storage.Fold(e.Name) == storage.Fold(name) })
		if at < 0 && !command.IfExists || at >= 0 && (entries[at].Kind == storage.View) != command.View {
			return drop(name) // which says why it cannot
		}
	}
	for _, name := range command.Names {
		if err := drop(name); err != nil && !sqlerr.Has(err, sqlerr.UnknownTable) {
			return err
		}
	}
	return nil
}

// cache reads every column of a table or a view into the executors' caches, or drops them from there.
func (c *conn) cache(ctx context.Context, command *sql.Cache, tables *snapshot) error {
	statement, err := sql.Parse(`SELECT * FROM "` + strings.ReplaceAll(command.Name, `"`, `""`) + `"`)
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
		return sqlerr.New(sqlerr.Other, "%q cannot be cached with the setting cache=off", command.Name)
	}
	_, err = c.db.run(ctx, bound.(*sql.Select).Query, forCache, drain)
	return err
}

var kindNames = [...]string{storage.MemoryTable: "table", storage.FileTable: "files", storage.View: "view"}

func showTables(catalog *storage.Catalog) *result {
	var rows [][]string
	for _, entry := range catalog.List() {
		rows = append(rows, []string{entry.Name, kindNames[entry.Kind]})
	}
	return textResult([]string{"name", "kind"}, rows)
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
