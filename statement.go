package volley

import (
	"context"
	"database/sql/driver"

	"github.com/volleysql/volley/sql"
)

// prepared is one or more parsed statements. They take their parameters in order from one list.
type prepared struct {
	conn       *conn
	statements []*sql.Statement
	params     int
}

func prepare(c *conn, text string) (_ driver.Stmt, err error) {
	defer recoverInto(&err)
	p := &prepared{conn: c}
	for _, piece := range sql.Split(text) {
		statement, err := piece.Parse()
		if err != nil {
			return nil, err
		}
		p.statements = append(p.statements, statement)
		p.params += statement.NumParams()
	}
	return p, nil
}

// NumInput implements driver.Stmt. database/sql checks the number of arguments against it.
func (p *prepared) NumInput() int { return p.params }

// Close implements driver.Stmt.
func (*prepared) Close() error { return nil }

// Exec implements driver.Stmt. database/sql calls ExecContext instead.
func (*prepared) Exec([]driver.Value) (driver.Result, error) { return nil, driver.ErrSkip }

// Query implements driver.Stmt. database/sql calls QueryContext instead.
func (*prepared) Query([]driver.Value) (driver.Rows, error) { return nil, driver.ErrSkip }

// ExecContext implements driver.StmtExecContext.
func (p *prepared) ExecContext(ctx context.Context, args []driver.NamedValue) (_ driver.Result, err error) {
	defer recoverInto(&err)
	last, err := p.run(ctx, args)
	if err != nil {
		return nil, err
	}
	if err := last.discard(); err != nil {
		return nil, err
	}
	return last, nil
}

// QueryContext implements driver.StmtQueryContext. The rows are those of the last statement.
func (p *prepared) QueryContext(ctx context.Context, args []driver.NamedValue) (_ driver.Rows, err error) {
	defer recoverInto(&err)
	last, err := p.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return &rows{result: last}, nil
}

// run finishes every statement but the last, and starts that.
func (p *prepared) run(ctx context.Context, args []driver.NamedValue) (*result, error) {
	params, err := literals(args)
	if err != nil {
		return nil, err
	}
	last := &result{}
	for _, statement := range p.statements {
		if err := last.discard(); err != nil {
			return nil, err
		}
		affected, n := last.affected, statement.NumParams()
		if last, err = p.conn.execute(ctx, statement, params[:n]); err != nil {
			return nil, err
		}
		last.affected += affected
		params = params[n:]
	}
	return last, nil
}
