package volley

import (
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
