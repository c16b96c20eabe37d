package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow/flight/flightsql"
	"github.com/go-sql-driver/mysql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/cluster"
	"github.com/volleysql/volley/repl"
	"github.com/volleysql/volley/server"
	"github.com/volleysql/volley/server/access"
)

// engine runs a statement, reads all of its result, and returns how many rows that had.
type engine func(statement string) (rows int, err error)

// contest has an engine for each name in via. The driver, the shell and the servers share one database.
type contest struct {
	*options
	engines  []engine
	database *volley.Connector
	db       *sql.DB
	closers  []func() error
}

func (c *contest) close() {
	for _, closer := range slices.Backward(c.closers) {
		_ = closer() // the times have been printed, or an earlier error
	}
}

func (c *contest) start(ctx context.Context) (err error) {
	if c.database, c.db, err = c.open(ctx, volley.Config{Threads: c.cores}); err != nil {
		return err
	}
	starts := map[string]func(context.Context) (engine, error){
		"shell": c.startShell, "mysql": c.startMySQL, "flight": c.startFlight, "processes": c.startProcesses, "spark": c.startSpark,
		"one-thread": func(ctx context.Context) (engine, error) {
			_, db, err := c.open(ctx, volley.Config{Threads: 1})
			return through(ctx, db), err
		},
	}
	c.engines = []engine{through(ctx, c.db)}
	for _, name := range c.via[1:] {
		if starts[name] == nil {
			return fmt.Errorf("--via does not take %q", name)
		}
		started, err := starts[name](ctx)
		if err != nil {
			return fmt.Errorf("starting %s: %w", name, err)
		}
		c.engines = append(c.engines, started)
	}
	return nil
}

// open returns a database with a table for each file.
func (c *contest) open(ctx context.Context, config volley.Config) (*volley.Connector, *sql.DB, error) {
	config.NoCache, config.AllowPaths = true, []string{c.folder, "."} // a server has to be confined, and COPY writes here
	connector := volley.NewConnector(config)
	db := sql.OpenDB(connector)
	c.closers = append(c.closers, db.Close)
	files, err := os.ReadDir(c.folder)
	for i := 0; i < len(files) && err == nil; i++ {
		path := filepath.Join(c.folder, files[i].Name())
		switch table, ok := strings.CutSuffix(files[i].Name(), ".parquet"); {
		case ok && c.load:
			_, err = db.ExecContext(ctx, fmt.Sprintf("CREATE TABLE `%s` AS SELECT * FROM '%s'", strings.ReplaceAll(table, "`", "``"), strings.ReplaceAll(path, "'", "''")))
		case ok:
			err = connector.CreateFileTable(table, path)
		}
	}
	return connector, db, err
}

func through(ctx context.Context, db *sql.DB) engine {
	return func(statement string) (int, error) {
		answer, _, err := measure.Query(ctx, db, statement)
		if err != nil {
			return 0, err
		}
		return len(answer.Rows), nil
	}
}

type lineCounter struct{ lines int }

func (c *lineCounter) Write(text []byte) (int, error) {
	c.lines += bytes.Count(text, []byte("\n"))
	return len(text), nil
}

func (c *contest) startShell(ctx context.Context) (engine, error) {
	conn, err := c.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	c.closers = append(c.closers, conn.Close)
	var out lineCounter
	shell := repl.New(conn, repl.Options{Out: &out, Err: os.Stderr, Format: "jsonl"}) // a line for each row
	return func(statement string) (int, error) {
		out.lines = 0
		err := shell.RunScript(ctx, strings.NewReader(statement))
		return out.lines, err
	}, nil
}

// serve listens on loopback.
func (c *contest) serve(ctx context.Context, addresses server.Addresses) (_ *server.Server, password string, _ error) {
	password = rand.Text()
	listeners, err := server.Listen(addresses, access.Policy{Password: password})
	if err != nil {
		return nil, "", err
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- listeners.Serve(ctx, ctx, c.database) }()
	c.closers = append(c.closers, func() error {
		stop()
		return <-served
	})
	return listeners, password, nil
}

func (c *contest) startMySQL(ctx context.Context) (engine, error) {
	listeners, password, err := c.serve(ctx, server.Addresses{MySQL: "0"})
	if err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.User, config.Passwd, config.Net, config.Addr = access.User, password, "tcp", listeners.MySQL.Addr().String()
	config.Params = map[string]string{"sql_mode": "'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'"} // as the others read SQL
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	c.closers = append(c.closers, db.Close)
	return through(ctx, db), nil
}

func (c *contest) startFlight(ctx context.Context) (engine, error) {
	listeners, password, err := c.serve(ctx, server.Addresses{Flight: "0"})
	if err != nil {
		return nil, err
	}
	client, err := flightsql.NewClient(listeners.Flight.Addr().String(), nil, nil, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, err
	}
	c.closers = append(c.closers, client.Close)
	ctx, err = client.Client.AuthenticateBasicToken(ctx, access.User, password)
	return func(statement string) (rows int, _ error) {
		info, err := client.Execute(ctx, statement)
		if err != nil || len(info.Endpoint) == 0 {
			return 0, err
		}
		reader, err := client.DoGet(ctx, info.Endpoint[0].Ticket)
		if err != nil {
			return 0, err
		}
		defer reader.Release()
		for reader.Next() {
			rows += int(reader.Record().NumRows())
		}
		return rows, reader.Err()
	}, err
}

func (c *contest) startProcesses(ctx context.Context) (engine, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	driver, err := cluster.Listen(cluster.Config{Token: rand.Text(), OnStart: func(d *cluster.Driver) (err error) {
		for i := 0; i < c.cores && err == nil; i++ {
			err = d.Spawn(ctx, exec.Command(program))
		}
		return err
	}})
	if err != nil {
		return nil, err
	}
	_, db, err := c.open(ctx, volley.Config{Threads: c.cores, Cluster: driver})
	return through(ctx, db), err
}
