package server_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"sync"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/server"
	"github.com/volleysql/volley/server/access"
)

const (
	password = "open:sesame"
	awkward  = "it's \\' OR 1=1 -- \"é\"\n\\"
	// manyRows are more than any buffer on the way holds, so the query runs until the client has read most.
	manyRows = "SELECT i, repeat('x', 200) FROM generate_series(1, 200000) AS s(i)"
)

// running is a server of a new database, on loopback.
type running struct {
	*server.Server
	t         testing.TB
	connector *volley.Connector
	drain     func()
	wait      func() error
}

func start(t testing.TB) *running { return startWith(t, volley.Config{RestrictFiles: true}, nil) }

func startWith(t testing.TB, config volley.Config, secure *tls.Config) *running {
	t.Helper()
	listeners := must(server.Listen(server.Addresses{MySQL: "0", Flight: "0", UI: "0"}, access.Policy{Password: password, TLS: secure}))
	connector := volley.NewConnector(config)
	drain, startDraining := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- listeners.Serve(t.Context(), drain, connector) }()
	s := &running{Server: listeners, t: t, connector: connector, drain: startDraining, wait: sync.OnceValue(func() error { return <-served })}
	t.Cleanup(func() {
		if err := s.wait(); err != nil {
			t.Error(err)
		}
		connector.Close()
	})
	return s
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func certificates() (serving, trusting *tls.Config) {
	certificate, roots := must(access.SelfSigned()), x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(certificate.Certificate[0])))
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, &tls.Config{RootCAs: roots, ServerName: "127.0.0.1"}
}

// mysqlClient returns a pool of one connection, with these options of go-sql-driver.
func (s *running) mysqlClient(options string, changes ...func(*mysql.Config)) *sql.DB {
	config := must(mysql.ParseDSN("root:" + password + "@tcp(" + s.MySQL.Addr().String() + ")/?" + options))
	config.Logger = &mysql.NopLogger{}
	for _, change := range changes {
		change(config)
	}
	db := sql.OpenDB(must(mysql.NewConnector(config)))
	db.SetMaxOpenConns(1)
	s.t.Cleanup(func() { db.Close() })
	return db
}

func one[T any](db *sql.DB, query string, args ...any) (value T) {
	check(db.QueryRow(query, args...).Scan(&value))
	return value
}

func expect[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
