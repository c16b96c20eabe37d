package volley

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
)

func init() { sql.Register("volley", sqlDriver{}) }

type sqlDriver struct{}

// OpenConnector implements driver.DriverContext, so that the connections of one sql.DB share a database.
func (sqlDriver) OpenConnector(dsn string) (driver.Connector, error) {
	config, err := ParseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return NewConnector(config), nil
}

// Open implements driver.Driver. Only code that goes round database/sql calls
// it, and a pool of such connections would each see a different database.
func (sqlDriver) Open(string) (driver.Conn, error) {
	return nil, errors.New("volley's connections share a database: open it with sql.Open, OpenConnector or NewConnector")
}

// conn is one connection to a database.
type conn struct {
	db *database
}

// Prepare implements driver.Conn.
func (c *conn) Prepare(text string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), text)
}

// PrepareContext implements driver.ConnPrepareContext.
func (c *conn) PrepareContext(_ context.Context, text string) (driver.Stmt, error) {
	return prepare(c, text)
}

// CheckNamedValue implements driver.NamedValueChecker.
func (*conn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = convertParam(arg.Value)
	return err
}

// Begin implements driver.Conn.
func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

// BeginTx implements driver.ConnBeginTx.
func (*conn) BeginTx(context.Context, driver.TxOptions) (driver.Tx, error) {
	return nil, unsupported("transactions are")
}

// Close implements driver.Conn.
func (*conn) Close() error { return nil }
