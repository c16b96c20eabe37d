package volley

import (
	"context"
	dbsql "database/sql"
	"errors"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// State is what a connection's statements have left behind.
type State struct {
	Mode                      sql.Mode
	Database                  string
	Autocommit, InTransaction bool
	// Warnings are those of the latest statement, such as how many rows of a file it skipped.
	Warnings []string
}

// StateOf returns the state of a connection to Volley.
func StateOf(c *dbsql.Conn) (state State, err error) {
	err = withConn(c, func(c *conn) error {
		state = State{c.mode, c.database, c.autocommit, c.tx != nil, c.warnings}
		return nil
	})
	return state, err
}

// Describe returns how many parameters a statement has, without running it. schema describes
// its rows if it is a query that can be bound with NULL for each parameter, and is otherwise nil.
func Describe(ctx context.Context, c *dbsql.Conn, text string) (params int, schema vector.Schema, err error) {
	err = withConn(c, func(c *conn) (err error) {
		defer sqlerr.Recover(&err)
		p, err := prepare(ctx, c, text)
		if err != nil {
			return err
		}
		if params = len(p.params); len(p.statements) != 1 {
			return nil
		}
		tables, err := c.snapshot(ctx, text)
		if err != nil {
			return err
		}
		defer tables.release()
		command, _ := tables.bind(p.statements[0], slices.Repeat([]*expr.Expr{expr.Literal(vector.NullType, vector.NullValue)}, params))
		if query, ok := command.(*sql.Select); ok {
			schema = resultSchema(query.Query)
		}
		return nil
	})
	return params, schema, err
}

func withConn(c *dbsql.Conn, use func(*conn) error) error {
	return c.Raw(func(raw any) error {
		own, ok := raw.(*conn)
		if !ok {
			return errors.New("the connection is not to Volley")
		}
		return use(own)
	})
}
