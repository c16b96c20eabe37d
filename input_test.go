package volley

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/jmoiron/sqlx"

	"github.com/volleysql/volley/sqlerr"
)

func (db *testDB) conn() *sql.Conn {
	c, err := db.Conn(db.t.Context())
	if err != nil {
		db.t.Fatal(err)
	}
	db.t.Cleanup(func() { c.Close() })
	return c
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAppenderKeepsEveryValue(t *testing.T) {
	db := open(t, Config{})
	db.do("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, at TIMESTAMP, b BLOB, u BIGINT UNSIGNED, d DECIMAL(30,2), s TEXT, k INT DEFAULT 7)")
	a, err := NewAppender(t.Context(), db.conn(), "t", "at", "b", "u", "d", "s")
	check(t, err)
	reused := []byte{0xAA, 0, 0xBB}
	check(t, a.Append(nil, nil, nil, nil, nil),
		a.Append(time.Date(2025, 3, 1, 9, 0, 0, 0, time.FixedZone("", 9*3600)), reused, uint64(math.MaxUint64), "1234567890123456789012345678.05", "é"))
	reused[0] = 1
	if a.Append(1) == nil || a.Append(nil, nil, nil, nil, "\xff") == nil || a.Append(nil, nil, nil, nil, struct{}{}) == nil {
		t.Error("a bad row was taken")
	}
	check(t, a.Append(time.Time{}, []byte(nil), int8(3), 2, sql.NullString{String: "", Valid: true}))
	const many = 300_000
	for i := range many {
		check(t, a.Append(nil, nil, i, nil, fmt.Sprint(i)))
	}
	check(t, a.Close(), a.Close())
	db.expect("SELECT unix_timestamp(at), hex(b), u, d, s, k FROM t WHERE id <= 3 ORDER BY id", "NULL|NULL|NULL|NULL|NULL|7",
		"1740787200|AA00BB|18446744073709551615|1234567890123456789012345678.05|é|7", "-62135596800|NULL|3|2.00||7")
	db.expect("SELECT count(*) FROM t WHERE id > 3 AND u = id - 4 AND s = CAST(u AS VARCHAR)", fmt.Sprint(many))

	a, err = NewAppender(t.Context(), db.conn(), "t", "id")
	check(t, err, a.Append(-1), a.Append(2))
	if err := a.Close(); !sqlerr.Has(err, sqlerr.DuplicateKey) || a.Append(-2) == nil {
		t.Errorf("a repeated key gave %v", err)
	}
	db.expect("SELECT count(*) FROM t", fmt.Sprint(many+3))
}

func TestStructsMakeTheRoundTripThroughSqlx(t *testing.T) {
	type Base struct {
		ID uint64 `db:"id"`
	}
	type trip struct {
		Base
		City  sql.NullString `db:"city"`
		Km    *float64       `db:"km"`
		At    time.Time      `db:"at"`
		Notes string         `db:"-"`
	}
	db := open(t, Config{})
	want := []trip{
		{Base: Base{1}, At: time.UnixMicro(5).UTC()},
		{Base: Base{math.MaxUint64}, City: sql.NullString{String: "it's", Valid: true}, Km: new(2.5)},
	}
	_, err := ExecStructs(t.Context(), db.conn(), "CREATE TABLE trips AS SELECT * FROM input", want[:0])
	check(t, err)
	db.expect("SELECT count(*) FROM trips", "0")
	done, err := ExecStructs(t.Context(), db.conn(), "CREATE OR REPLACE TABLE trips AS SELECT * FROM input", want)
	check(t, err)
	x := sqlx.NewDb(db.DB, "volley")
	_, err = x.NamedExec("INSERT INTO trips (id, city, km, at) VALUES (:id, :city, :km, :at)", want)
	query, args, expanded := sqlx.In("SELECT * FROM trips WHERE id IN (?) ORDER BY id", []uint64{1, math.MaxUint64})
	var got []trip
	check(t, err, expanded, x.Select(&got, query, args...))
	if n, _ := done.RowsAffected(); n != 2 || len(got) != 4 {
		t.Fatalf("stored %d rows, and read %d", n, len(got))
	}
	for i, row := range got {
		if w := want[i/2]; row.ID != w.ID || row.City != w.City || !row.At.Equal(w.At) || (row.Km == nil) != (w.Km == nil) || row.Km != nil && *row.Km != *w.Km {
			t.Errorf("read %+v, want %+v", row, w)
		}
	}
	if _, err := ExecStructs(t.Context(), db.conn(), "SELECT 1", []struct{ M map[int]int }{{}}); err == nil || !strings.Contains(err.Error(), "field M") {
		t.Errorf("a map gave %v", err)
	}
	db.expectError("SELECT * FROM input", sqlerr.UnknownTable)
}

var errOdd = errors.New("an odd number")

var registered = errors.Join(
	RegisterFunction("evens_only", Function{Params: []arrow.DataType{arrow.PrimitiveTypes.Int64}, Result: arrow.PrimitiveTypes.Int64,
		Call: func(args arrow.Record) (arrow.Array, error) {
			numbers, _ := args.Column(0).(*array.Int64)
			for i, n := range numbers.Int64Values() {
				if numbers.IsValid(i) && n%2 != 0 {
					return nil, errOdd
				}
			}
			numbers.Retain()
			return numbers, nil
		}}),
	RegisterFunction("panics", Function{Params: []arrow.DataType{arrow.BinaryTypes.String}, Result: arrow.BinaryTypes.String,
		Call: func(arrow.Record) (arrow.Array, error) { panic("oops") }}),
)

func TestFunctionsWrittenInGo(t *testing.T) {
	check(t, registered)
	db := open(t, Config{Executors: 2, variation: variation{backend: wire}})
	db.addNumbers("t", 2, 5000)
	db.expect("SELECT sum(CASE WHEN n % 2 = 0 THEN Evens_Only(nullif(n, 2)) END), evens_only('4') FROM t", "24994998|4")
	for query, want := range map[string]string{"SELECT sum(evens_only(n)) FROM t": "an odd number", "SELECT panics(n) FROM t": "oops", "SELECT panics()": "panics(VARCHAR)"} {
		if _, err := db.rows(query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", query, err, want)
		}
	}
	again := Function{Params: []arrow.DataType{arrow.Null}, Result: arrow.Null, Call: func(arrow.Record) (arrow.Array, error) { return nil, errOdd }}
	if RegisterFunction("SUM", again) == nil || RegisterFunction("panics", again) == nil {
		t.Error("a name was taken twice")
	}
}
