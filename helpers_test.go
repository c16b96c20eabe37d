package volley

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// testDB is a database that must have freed all its memory once it is closed.
type testDB struct {
	*sql.DB
	t         testing.TB
	connector *Connector
	engine    *database
}

func open(t testing.TB, config Config) *testDB {
	config.Threads = cmp.Or(config.Threads, 2)
	connector := NewConnector(config)
	db := &testDB{DB: sql.OpenDB(connector), t: t, connector: connector, engine: connector.db}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
		db.expectMemory(0, "closing")
	})
	return db
}

// snapshot lasts until the test ends, unless it is released.
func (db *testDB) snapshot() *snapshot {
	db.t.Helper()
	s, err := db.engine.newConn().snapshot(db.t.Context(), "")
	if err != nil {
		db.t.Fatal(err)
	}
	db.t.Cleanup(s.release)
	return s
}

func (db *testDB) expectMemory(want int64, after string) {
	db.t.Helper()
	if used := db.engine.budget.Used(); used != want {
		db.t.Errorf("%d bytes are in use after %s, want %d", used, after, want)
	}
}

func (db *testDB) do(statement string, args ...any) {
	db.t.Helper()
	if _, err := db.Exec(statement, args...); err != nil {
		db.t.Fatalf("%s: %v", statement, err)
	}
}

// rows returns each row as its values with | between them.
func (db *testDB) rows(query string, args ...any) (lines []string, err error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	values, targets, texts := make([]any, len(columns)), make([]any, len(columns)), make([]string, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		for i, value := range values {
			texts[i] = show(value, columns[i].DatabaseTypeName())
		}
		lines = append(lines, cmp.Or(strings.Join(texts, "|"), "(empty)"))
	}
	return lines, rows.Err()
}

// inexact marks a value that is compared as a number.
const inexact = "~"

func show(value any, typeName string) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case float64:
		return inexact + fmt.Sprint(value)
	case time.Time:
		if typeName == "DATE" {
			return value.Format(time.DateOnly)
		}
		return value.Format(time.DateTime + ".999999999")
	}
	return fmt.Sprint(value)
}

func (db *testDB) expect(query string, want ...string) {
	db.t.Helper()
	if got, err := db.rows(query); err != nil || !slices.Equal(got, want) {
		db.t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
	}
}

func (db *testDB) expectError(query string, code sqlerr.Code, texts ...string) {
	db.t.Helper()
	got, err := db.rows(query)
	mistake, ok := errors.AsType[*Error](err)
	if !ok || mistake.Code != code {
		db.t.Errorf("%s: got %.80q, %v; want an error with code %d", query, got, err, code)
		return
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			db.t.Errorf("%s: %q is not in: %v", query, text, err)
		}
	}
}

var numberSchema = vector.Schema{{Name: "n", Type: vector.BigIntType, NotNull: true}}

// addNumbers makes a table whose column n counts from 0, in parts of partRows.
func (db *testDB) addNumbers(name string, parts, partRows int) {
	db.t.Helper()
	err := db.connector.CreateTable(db.t.Context(), name, numberSchema, parts, func(part int, add func(*vector.Batch) error) error {
		return add(numbers(part*partRows, partRows))
	})
	if err != nil {
		db.t.Fatal(err)
	}
}

func numbers(first, count int) *vector.Batch {
	values := make([]int64, count)
	for i := range values {
		values[i] = int64(first + i)
	}
	return &vector.Batch{Len: count, Cols: []vector.Vector{vector.OfUnboundedInts(values)}}
}
