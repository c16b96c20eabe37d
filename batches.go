package volley

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Batches is the result of a statement in the engine's own columns, for code that would rather not have it a value at a time.
type Batches struct {
	result *result
	zone   *time.Location
}

// QueryBatches runs a statement on a connection to Volley, and lends its result to read.
func QueryBatches(ctx context.Context, c *sql.Conn, query string, args []any, read func(*Batches) error) error {
	return withConn(c, func(own *conn) error {
		r, err := own.queryRows(ctx, query, args)
		if err != nil {
			return err
		}
		defer r.Close()
		return read(&Batches{result: r.result, zone: own.zone})
	})
}

// queryRows does what database/sql does for a query.
func (c *conn) queryRows(ctx context.Context, query string, args []any) (*rows, error) {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
		if named, ok := arg.(sql.NamedArg); ok {
			values[i].Name, values[i].Value = named.Name, named.Value
		}
		if err := c.CheckNamedValue(&values[i]); err != nil {
			return nil, err
		}
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	queryer, _ := prepared.(driver.StmtQueryContext)
	result, err := queryer.QueryContext(ctx, values)
	own, _ := result.(*rows)
	return own, err
}

// Schema describes the columns. It is empty for a statement that returns no rows.
func (b *Batches) Schema() vector.Schema { return b.result.schema }

// Zone returns the connection's time zone, in which a TIMESTAMP is shown.
func (b *Batches) Zone() *time.Location { return b.zone }

// Result says what the statement changed.
func (b *Batches) Result() sql.Result { return b.result }

// Next returns the next rows, or nil after the last. They lie outside the Go heap, and last only until the next call.
func (b *Batches) Next() (_ *vector.Batch, err error) {
	defer sqlerr.Recover(&err)
	if b.result.batches == nil {
		return nil, nil
	}
	return b.result.batches.next()
}
