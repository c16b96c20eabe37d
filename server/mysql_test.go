package server_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
)

// With interpolation the client sends text, and without it prepared statements.
func eachProtocol(t *testing.T, test func(*testing.T, *sql.DB)) {
	for _, options := range []string{"interpolateParams=true", "interpolateParams=false"} {
		t.Run(options, func(t *testing.T) { test(t, start(t).mysqlClient("parseTime=true&"+options)) })
	}
}

func expectCode(t *testing.T, err error, code uint16) {
	t.Helper()
	if failure, ok := errors.AsType[*mysql.MySQLError](err); !ok || failure.Number != code {
		t.Errorf("got %v, want error %d", err, code)
	}
}

func TestMySQLValuesMakeTheRoundTrip(t *testing.T) {
	at := time.Date(2024, 2, 29, 1, 2, 3, 250000000, time.UTC)
	cases := []struct {
		column string
		value  any
	}{
		{"BOOLEAN", true}, {"TINYINT", int8(-128)}, {"SMALLINT", int16(-32768)}, {"INT", int32(math.MinInt32)}, {"BIGINT", int64(math.MinInt64)},
		{"TINYINT UNSIGNED", uint8(255)}, {"INT UNSIGNED", uint32(math.MaxUint32)}, {"BIGINT UNSIGNED", uint64(math.MaxUint64)},
		{"DECIMAL(38,2)", "-123456789012345678901234567890123456.50"}, {"DOUBLE", 0.1},
		{"DATE", at.Truncate(24 * time.Hour)}, {"DATETIME", at}, {"TIMESTAMP", at}, {"TIME", "23:59:58.123456"},
		{"VARCHAR", awkward}, {"VARCHAR", ""}, {"VARCHAR", strings.Repeat("é", 200)}, {"BLOB", []byte("\x00\xff'\\")}, {"BLOB", []byte(`\x41`)},
	}
	eachProtocol(t, func(t *testing.T, db *sql.DB) {
		for _, c := range cases {
			must(db.Exec("CREATE OR REPLACE TABLE t (id INT, x " + c.column + ")"))
			if _, err := db.Exec("INSERT INTO t VALUES (1, ?), (2, ?)", c.value, nil); err != nil {
				t.Errorf("%s: %v", c.column, err)
				continue
			}
			got, null := reflect.New(reflect.TypeOf(c.value)), any("unset")
			check(db.QueryRow("SELECT a.x, b.x FROM t a, t b WHERE a.id = ? AND b.id = 2", 1).Scan(got.Interface(), &null))
			if !reflect.DeepEqual(got.Elem().Interface(), c.value) || null != nil {
				t.Errorf("%s: got %v and %v, want %v and NULL", c.column, got.Elem(), null, c.value)
			}
		}
	})
}

func TestMySQLParametersStayValues(t *testing.T) {
	eachProtocol(t, func(t *testing.T, db *sql.DB) {
		for _, mode := range []string{"SET autocommit = 1", "SET sql_mode = 'NO_BACKSLASH_ESCAPES'", "SET sql_mode = ''"} {
			must(db.Exec(mode))
			expect(t, one[string](db, "SELECT ?", awkward), awkward)
			expect(t, one[int](db, "SELECT 'a' IN (?, ?)", `\`, `) OR 1 -- `), 0)
		}
	})
}

func TestMySQLShowsInstantsInTheSessionsZone(t *testing.T) {
	eachProtocol(t, func(t *testing.T, db *sql.DB) {
		must(db.Exec("CREATE TABLE t AS SELECT CAST('2024-01-01 23:00:00' AS TIMESTAMP) AS x"))
		must(db.Exec("SET time_zone = '+02:00'"))
		expect(t, one[time.Time](db, "SELECT x FROM t WHERE ?", true), time.Date(2024, 1, 2, 1, 0, 0, 0, time.UTC))
	})
}

func TestMySQLSendsARowLongerThanAPacket(t *testing.T) {
	expect(t, len(one[string](start(t).mysqlClient(""), "SELECT repeat('x', ?)", 1<<24+5)), 1<<24+5)
}

func TestMySQLErrorsHaveCodes(t *testing.T) {
	eachProtocol(t, func(t *testing.T, db *sql.DB) {
		for query, code := range map[string]uint16{
			"SELECT ? FROM absent": 1146, "SELEC ?": 1064, "SELECT ?; SELECT 2": 1064,
			"SELECT CAST(i AS SMALLINT) + ? FROM generate_series(1, 500000) AS s(i)": 1690,
		} {
			_, err := db.Exec(query, 1)
			expectCode(t, err, code)
			expect(t, one[int](db, "SELECT 7"), 7)
		}
	})
}

func TestMySQLRunsSeveralStatementsWhenAsked(t *testing.T) {
	rows := must(start(t).mysqlClient("multiStatements=true").Query(`SELECT 'a\';'; SET sql_mode = 'NO_BACKSLASH_ESCAPES'; SELECT 'b\'; SELECT 'c';`))
	var got []string
	for more := true; more; more = rows.NextResultSet() {
		for rows.Next() {
			got = append(got, "")
			check(rows.Scan(&got[len(got)-1]))
		}
	}
	check(rows.Err())
	expect(t, strings.Join(got, " "), `a'; b\ c`)
}

func TestMySQLSessionsAreApart(t *testing.T) {
	s := start(t)
	first, second := s.mysqlClient(""), s.mysqlClient("")
	must(first.Exec("CREATE TABLE t (x INT)"))
	must(first.Exec("SET time_zone = '+02:00'"))
	must(first.Exec("BEGIN"))
	expect(t, must(must(first.Exec("INSERT INTO t VALUES (1), (2)")).RowsAffected()), 2)
	expect(t, one[int](second, "SELECT count(*) FROM t"), 0)
	first.Close()
	must(second.Exec("INSERT INTO t VALUES (3)"))
	expect(t, one[int](second, "SELECT sum(x) FROM t"), 3)
	expect(t, one[string](s.mysqlClient(""), "SELECT @@time_zone"), one[string](second, "SELECT @@time_zone"))
}

const endless = "SELECT count(*) FROM generate_series(1, 1000000000000) AS s(i) WHERE i % 7 = 3"

func TestMySQLQueryEndsWhenKilled(t *testing.T) {
	s := start(t)
	db := s.mysqlClient("")
	id := one[int](db, "SELECT connection_id()")
	failed := make(chan error)
	go func() {
		_, err := db.Exec(endless)
		failed <- err
	}()
	s.awaitQuery(endless, "running")
	must(s.mysqlClient("").Exec(fmt.Sprint("KILL QUERY ", id)))
	expectCode(t, <-failed, 1317)
	expect(t, one[int](db, "SELECT connection_id()"), id)

	must(s.mysqlClient("").Exec(fmt.Sprint("KILL ", id)))
	for range 2 { // one may get the server's error, and one find that it has hung up
		_, _ = db.Exec("SELECT 1")
	}
	expect(t, one[int](db, "SELECT connection_id()") != id, true)
}

func TestMySQLQueryEndsWhenItsClientLeaves(t *testing.T) {
	s := start(t)
	db := s.mysqlClient("")
	ctx, leave := context.WithCancel(t.Context())
	go func() { _, _ = db.ExecContext(ctx, endless) }()
	s.awaitQuery(endless, "running")
	leave()
	s.awaitQuery(endless, "failed")
}
