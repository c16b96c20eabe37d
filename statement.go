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

func prepare(ctx context.Context, c *conn, text string) (*prepared, error) {
	const quickToParse = 32 << 10
	p := &prepared{conn: c, text: text, mode: c.mode}
	if len(text) <= quickToParse {
		return p, p.parse(ctx)
	}
	// The parser cannot be stopped, but it touches nothing else, and so can be left to finish.
	parsed := make(chan error, 1)
	go func() { parsed <- p.parse(ctx) }()
	select {
	case err := <-parsed:
		return p, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *prepared) parse(ctx context.Context) (err error) {
	defer sqlerr.Recover(&err)
	for _, piece := range sql.SplitIn(p.text, p.mode) {
		statement, err := piece.Parse()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		p.statements = append(p.statements, statement)
		p.params = append(p.params, statement.ParamNames()...)
	}
	return nil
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
