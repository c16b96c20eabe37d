package volley

import (
	"context"
	"database/sql/driver"

	"github.com/volleysql/volley/storage"
)

// Connector is one database. Pass it to sql.OpenDB, whose Close closes it. It
// is safe for concurrent use.
type Connector struct {
	db  *database
	err error // why there is no db
}

// NewConnector starts an empty database in memory. If config is not valid, every use reports why.
func NewConnector(config Config) *Connector {
	db, err := openDatabase(config)
	return &Connector{db: db, err: err}
}

// Connect implements driver.Connector.
func (c *Connector) Connect(context.Context) (driver.Conn, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	return &conn{db: c.db}, nil
}

// Driver implements driver.Connector.
func (*Connector) Driver() driver.Driver { return sqlDriver{} }

// Close stops the database's queries, and frees its tables and caches.
func (c *Connector) Close() (err error) {
	defer recoverInto(&err)
	if c.err == nil {
		c.db.close()
	}
	return nil
}

// CreateFileTable gives a name to a Parquet file, a glob or a folder. Each
// statement that uses the name reads the files that are there at the time.
func (c *Connector) CreateFileTable(name, path string) error {
	if err := c.check(); err != nil {
		return err
	}
	return c.db.catalog.CreateFileTable(name, path, storage.Fail)
}

func (c *Connector) check() error {
	if c.err != nil {
		return c.err
	}
	return c.db.check()
}
