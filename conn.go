package volley

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strconv"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// conn is one connection to a database. Only its activity is shared between goroutines.
type conn struct {
	db *database
	id uint64
	session
	activity activity
	// temporary starts the name of each database that has the connection's temporary tables.
	temporary    string
	hasTemporary bool

	// tx is nil outside a transaction.
	tx         *storage.Tx
	txReadOnly bool

	lastInsertID uint64
	// input is the table that ExecArrow and its kin lend to the running statement.
	input *storage.Table
	// warnings are those of the latest statement, and earlierWarnings of the one before.
	warnings, earlierWarnings []string
}

func (db *database) newConn() *conn {
	id := db.lastConnection.Add(1)
	return &conn{db: db, id: id, session: db.defaults, temporary: storage.TemporaryPrefix + strconv.FormatUint(id, 10) + ":"}
}

// Prepare implements driver.Conn.
func (c *conn) Prepare(text string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), text)
}

// PrepareContext implements driver.ConnPrepareContext.
func (c *conn) PrepareContext(ctx context.Context, text string) (driver.Stmt, error) {
	p, err := prepare(ctx, c, text)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// CheckNamedValue implements driver.NamedValueChecker.
func (*conn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = convertParam(arg.Value)
	return err
}

// IsValid implements driver.Validator, so that a connection that was killed leaves the pool.
func (c *conn) IsValid() bool { return c.checkAlive() == nil }

// ResetSession implements driver.SessionResetter. Settings and temporary tables stay.
func (c *conn) ResetSession(context.Context) error {
	if !c.IsValid() {
		return driver.ErrBadConn
	}
	return nil
}

// Close implements driver.Conn. It rolls back, and drops the temporary tables.
func (c *conn) Close() (err error) {
	defer sqlerr.Recover(&err)
	c.rollback()
	c.db.connections.Delete(c)
	if !c.hasTemporary || c.db.closed.Load() {
		return nil
	}
	s, err := c.snapshot(context.Background(), "")
	if err != nil {
		return err
	}
	defer s.release()
	for _, entry := range s.tx.List() {
		if s.owns(entry.Name) {
			if _, err := s.tx.Lock(s.ctx, entry.Name); err != nil {
				return err
			}
			s.tx.Put(entry.Name, nil)
		}
	}
	return s.tx.Commit(s.ctx)
}

// Begin implements driver.Conn.
func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

// BeginTx implements driver.ConnBeginTx.
func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (_ driver.Tx, err error) {
	defer sqlerr.Recover(&err)
	if sql.IsolationLevel(options.Isolation) > sql.LevelSnapshot {
		return nil, errSerializable
	}
	if err := c.begin(ctx, options.ReadOnly); err != nil {
		return nil, err
	}
	return transaction{c}, nil
}

var errSerializable = sqlerr.New(sqlerr.NotSupported, "SERIALIZABLE is not supported: transactions read a snapshot")

type transaction struct{ conn *conn }

// Commit implements driver.Tx.
func (t transaction) Commit() (err error) {
	defer sqlerr.Recover(&err)
	return t.conn.commit(context.Background())
}

// Rollback implements driver.Tx.
func (t transaction) Rollback() (err error) {
	defer sqlerr.Recover(&err)
	t.conn.rollback()
	return nil
}

// begin first commits any open transaction, as MySQL does.
func (c *conn) begin(ctx context.Context, readOnly bool) error {
	if err := c.commit(ctx); err != nil {
		return err
	}
	tx, err := c.db.catalog.Begin()
	if err == nil {
		c.adopt(tx)
		c.txReadOnly = c.txReadOnly || readOnly
	}
	return err
}

func (c *conn) adopt(tx *storage.Tx) {
	c.tx, c.txReadOnly, c.nextReadOnly = tx, c.nextReadOnly, c.readOnly
}

func (c *conn) commit(ctx context.Context) error {
	defer c.rollback()
	if err := c.checkAlive(); err != nil || c.tx == nil {
		return err
	}
	c.tx.LockTimeout = c.lockTimeout
	return c.tx.Commit(ctx)
}

func (c *conn) rollback() {
	if c.tx != nil {
		c.tx.Rollback()
		c.tx = nil
	}
}

// checkWritable says why the connection cannot change a lasting table or a file, if it cannot.
func (c *conn) checkWritable() error {
	switch {
	case c.db.config.ReadOnly:
		return sqlerr.New(sqlerr.ReadOnly, "the database is open with read_only, so only temporary tables can be changed")
	case c.tx != nil && c.txReadOnly || c.tx == nil && c.nextReadOnly:
		return sqlerr.New(sqlerr.ReadOnlyTransaction, "the transaction is READ ONLY, so only temporary tables can be changed")
	}
	return nil
}

func (c *conn) use(tx *storage.Tx, name string) (err error) {
	if name, err = findDatabase(tx, name); err == nil {
		c.database = name
	}
	return err
}

// findDatabase returns a database's name as it was written at creation.
func findDatabase(tx *storage.Tx, name string) (string, error) {
	if isInformationSchema(name) {
		return informationSchema, nil
	}
	if entry := tx.Peek(storage.Name{Database: name}); entry != nil {
		return entry.Name.Database, nil
	}
	return "", sqlerr.New(sqlerr.UnknownDatabase, "unknown database %q", name)
}
