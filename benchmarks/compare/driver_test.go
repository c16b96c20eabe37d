package main

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/volleysql/volley"
)

const million = 1_000_000

func onEachDriver(b *testing.B, run func(b *testing.B, name string, conn *sql.Conn) error) {
	for _, name := range []string{"volley", "duckdb"} {
		b.Run(name, func(b *testing.B) {
			db, err := sql.Open(name, "")
			if err != nil {
				b.Fatal(err)
			}
			defer db.Close()
			conn, err := db.Conn(b.Context())
			if err == nil {
				err = errors.Join(run(b, name, conn), conn.Close())
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

// BenchmarkMillionRows scans every value of a million rows of lineitem.
func BenchmarkMillionRows(b *testing.B) {
	data := dataset{root: b.TempDir(), suite: "tpch", sf: 0.2}
	if err := data.ensure(b.Context()); err != nil {
		b.Fatal(err)
	}
	onEachDriver(b, func(b *testing.B, _ string, conn *sql.Conn) error {
		if _, err := conn.ExecContext(b.Context(), fmt.Sprint("CREATE TABLE t AS SELECT * FROM ", data.file("lineitem"), " LIMIT ", million)); err != nil {
			return err
		}
		targets := make([]any, 16)
		for i := range targets {
			targets[i] = new(any)
		}
		for b.Loop() {
			rows, err := conn.QueryContext(b.Context(), "SELECT * FROM t")
			for err == nil && rows.Next() {
				err = rows.Scan(targets...)
			}
			if err != nil {
				return err
			}
			if err := errors.Join(rows.Err(), rows.Close()); err != nil {
				return err
			}
		}
		return nil
	})
}

// BenchmarkFirstRow times a new database from the text of a query on lineitem's file, at the scale of -sf, to its first row.
func BenchmarkFirstRow(b *testing.B) {
	o, err := parseFlags([]string{fmt.Sprint("--sf=", *testScale)})
	if err == nil {
		err = o.data.ensure(b.Context())
	}
	for err == nil && b.Loop() {
		db := sql.OpenDB(volley.NewConnector(volley.Config{}))
		var rows *sql.Rows
		if rows, err = db.Query("SELECT * FROM " + o.data.file("lineitem")); err == nil {
			rows.Next()
			b.StopTimer()
			err = errors.Join(rows.Err(), rows.Close(), db.Close())
			b.StartTimer()
		}
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkAppender adds a million rows to an empty table.
func BenchmarkAppender(b *testing.B) {
	start, text := time.Unix(1_700_000_000, 0), strings.Repeat("the quick brown fox ", 10)
	onEachDriver(b, func(b *testing.B, name string, conn *sql.Conn) error {
		for b.Loop() {
			if _, err := conn.ExecContext(b.Context(), "CREATE OR REPLACE TABLE t (id BIGINT, km DOUBLE, note VARCHAR, seen TIMESTAMP)"); err != nil {
				return err
			}
			fill := func(add func(id int64, km float64, note string, seen time.Time) error) (err error) {
				for i := int64(0); i < million && err == nil; i++ {
					err = add(i, float64(i)/8, text[i%100:][:i%29], start.Add(time.Duration(i)*time.Second))
				}
				return err
			}
			if err := appenders[name](b, conn, fill); err != nil {
				return err
			}
		}
		return nil
	})
}

type filler func(add func(id int64, km float64, note string, seen time.Time) error) error

var appenders = map[string]func(*testing.B, *sql.Conn, filler) error{
	"volley": func(b *testing.B, conn *sql.Conn, fill filler) error {
		a, err := volley.NewAppender(b.Context(), conn, "t")
		if err != nil {
			return err
		}
		return errors.Join(fill(func(id int64, km float64, note string, seen time.Time) error { return a.Append(id, km, note, seen) }), a.Close())
	},
	"duckdb": func(_ *testing.B, conn *sql.Conn, fill filler) error {
		return conn.Raw(func(raw any) error {
			own, _ := raw.(driver.Conn)
			a, err := duckdb.NewAppenderFromConn(own, "", "t")
			if err != nil {
				return err
			}
			return errors.Join(fill(func(id int64, km float64, note string, seen time.Time) error { return a.AppendRow(id, km, note, seen) }), a.Close())
		})
	},
}
