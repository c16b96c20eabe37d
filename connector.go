package volley

import (
	"context"
	"database/sql/driver"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
)

// Connector is one database. Pass it to sql.OpenDB, whose Close closes it. It
// is safe for concurrent use.
type Connector struct {
	db  *database
	err error // why there is no db
}

// NewConnector opens a database. If config is not valid, every use reports why.
func NewConnector(config Config) *Connector {
	db, err := openDatabase(config)
	return &Connector{db: db, err: err}
}

// Connect implements driver.Connector.
func (c *Connector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	opened := c.db.newConn()
	if id, ok := ctx.Value(connectionIDKey{}).(uint32); ok {
		opened.id = uint64(id)
	}
	c.db.connections.Store(opened, true)
	return opened, nil
}

type connectionIDKey struct{}

// WithConnectionID returns a context under which a new connection gets the ID that KILL knows it by.
func WithConnectionID(ctx context.Context, id uint32) context.Context {
	return context.WithValue(ctx, connectionIDKey{}, id)
}

// Driver implements driver.Connector.
func (*Connector) Driver() driver.Driver { return sqlDriver{} }

// Close stops the database's queries, and frees its tables and caches.
func (c *Connector) Close() (err error) {
	defer sqlerr.Recover(&err)
	if c.err == nil {
		c.db.close()
	}
	return nil
}

// CreateFileTable gives a name to a file, a glob or a folder, until the database closes. Each
// statement that uses the name reads the files that are there at the time.
func (c *Connector) CreateFileTable(name, path string) error {
	if err := c.check(); err != nil {
		return err
	}
	err := c.db.create(context.Background(), &storage.Entry{Name: c.db.nameOf(name), Kind: storage.FileTable, Path: path})
	if err == nil {
		c.db.dataPaths.Store(path, true)
	}
	return err
}

// IsDataFile reports whether a file's name is that of a format that Volley reads.
func IsDataFile(name string) bool { return (&files.Reader{Formats: fileFormats}).FormatOf(name) != nil }

// RestrictsFiles reports whether statements can reach only the paths that the configuration allows.
func (c *Connector) RestrictsFiles() bool { return c.err == nil && c.db.config.RestrictFiles }

func (c *Connector) check() error {
	if c.err != nil {
		return c.err
	}
	return c.db.check()
}
