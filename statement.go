package volley

import (
	"cmp"
	"context"
	"database/sql/driver"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
)

// prepared is one or more parsed statements. They take their parameters in order from one list.
type prepared struct {
	conn       *conn
	statements []*sql.Statement
	// params has the name of each parameter, or "".
	params []string
	text   string
	mode   sql.Mode
}

func prepare(c *conn, text string) (_ *prepared, err error) {
	defer sqlerr.Recover(&err)
	p := &prepared{conn: c, text: text, mode: c.mode}
	for _, piece := range sql.SplitIn(text, c.mode) {
		statement, err := piece.Parse()
		if err != nil {
			return nil, err
		}
		p.statements = append(p.statements, statement)
		p.params = append(p.params, statement.ParamNames()...)
	}
	return p, nil
}

// NumInput implements driver.Stmt. Named arguments may go unused, so the check is left to each run.
func (*prepared) NumInput() int { return -1 }

// Close implements driver.Stmt.
func (*prepared) Close() error { return nil }

// Exec implements driver.Stmt. database/sql calls ExecContext instead.
func (*prepared) Exec([]driver.Value) (driver.Result, error) { return nil, driver.ErrSkip }

// Query implements driver.Stmt. database/sql calls QueryContext instead.
func (*prepared) Query([]driver.Value) (driver.Rows, error) { return nil, driver.ErrSkip }

// ExecContext implements driver.StmtExecContext.
func (p *prepared) ExecContext(ctx context.Context, args []driver.NamedValue) (_ driver.Result, err error) {
	defer sqlerr.Recover(&err)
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
	defer sqlerr.Recover(&err)
	last, err := p.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return &rows{result: last, converter: converter{zone: p.conn.zone}}, nil
}

// run finishes every statement but the last, and starts that.
func (p *prepared) run(ctx context.Context, args []driver.NamedValue) (*result, error) {
	params, err := literals(p.params, args)
	if err != nil {
		return nil, err
	}
	last, mode := &result{}, p.conn.mode
	for _, statement := range p.statements {
		if err := last.discard(); err != nil {
			return nil, err
		}
		if now := p.conn.mode; now != mode && now.Normalize(p.text) != p.mode.Normalize(p.text) {
			return nil, sqlerr.New(sqlerr.NotSupported, "the new sql_mode changes how this text is read: send the SET in a call of its own")
		}
		before, n := last, statement.NumParams()
		if last, err = p.conn.execute(ctx, statement, params[:n]); err != nil {
			return nil, err
		}
		last.affected, last.insertID = last.affected+before.affected, cmp.Or(last.insertID, before.insertID)
		params = params[n:]
	}
	return last, nil
}
