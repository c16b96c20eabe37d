package volley

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/volleysql/volley/sqlerr"
)

func TestParametersComeBackAsStored(t *testing.T) {
	db := open(t, Config{})
	tokyo := time.Date(2025, 3, 1, 9, 0, 0, 0, time.FixedZone("", 9*60*60))
	for _, c := range []struct {
		column    string
		arg, want any
	}{
		{"BOOLEAN", true, true},
		{"TINYINT", int8(-128), int64(-128)},
		{"BIGINT", int64(math.MinInt64), int64(math.MinInt64)},
		{"BIGINT UNSIGNED", uint64(math.MaxUint64), uint64(math.MaxUint64)},
		{"DOUBLE", 0.1, 0.1},
		{"DECIMAL(37,4)", "123456789012345678901234567890123.4567", "123456789012345678901234567890123.4567"},
		{"TEXT", "'; DROP TABLE t; -- ? 語", "'; DROP TABLE t; -- ? 語"},
		{"TEXT", "", ""},
		{"BLOB", []byte{0xAA, 0, 0xBB}, []byte{0xAA, 0, 0xBB}},
		{"BLOB", []byte{}, []byte{}},
		{"TIMESTAMP", tokyo, time.Unix(1740787200, 0).UTC()},
		{"DATE", "0001-01-01", time.Time{}},
		{"TIME", "23:59:58.5", "23:59:58.5"},
		{"INT", sql.NullInt64{Int64: 3, Valid: true}, int64(3)},
	} {
		db.do("CREATE OR REPLACE TABLE t (x "+c.column+"); INSERT INTO t VALUES (?), (?)", c.arg, nil)
		var got any
		if err := db.QueryRow("SELECT x FROM t WHERE x = ?", c.want).Scan(&got); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %#v, %v; want %#v", c.column, got, err, c.want)
		}
		if err := db.QueryRow("SELECT x FROM t WHERE x IS NULL").Scan(&got); err != nil || got != nil {
			t.Errorf("%s: got %#v, %v; want nil", c.column, got, err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	db := open(t, Config{})
	for want, args := range map[string][]any{
		"expected 1 arguments":        {1, 2},
		"expected 1 arguments, got 0": {sql.Named("x", 1)},
		"UTF-8":                       {"\xff"},
		"unsupported type":            {struct{}{}},
		"years 1 to 9999":             {time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)},
	} {
		if _, err := db.rows("SELECT ?", args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", args, err, want)
		}
	}
}

func TestDecimalsScanIntoNumbers(t *testing.T) {
	var text string
	var number float64
	var total int
	err := open(t, Config{}).QueryRow("SELECT -0.10, 2.25, sum(3)").Scan(&text, &number, &total)
	if err != nil || text != "-0.10" || number != 2.25 || total != 3 {
		t.Errorf("got %q, %v, %d, %v", text, number, total, err)
	}
}

func TestColumnTypes(t *testing.T) {
	db := open(t, Config{})
	db.do("CREATE TABLE t (Id INT, price DECIMAL(9,2), day DATE, note TEXT, ratio DOUBLE)")
	rows, err := db.Query("SELECT * FROM t")
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	var got []string
	for _, column := range columns {
		precision, scale, _ := column.DecimalSize()
		got = append(got, fmt.Sprint(column.Name(), " ", column.DatabaseTypeName(), " ", column.ScanType(), precision, scale))
	}
	want := []string{
		"Id INT sql.NullInt64 0 0", "price DECIMAL sql.NullString 9 2", "day DATE sql.NullTime 0 0",
		"note VARCHAR sql.NullString 0 0", "ratio DOUBLE sql.NullFloat64 0 0",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestPreparedStatementFollowsTheCatalog(t *testing.T) {
	db := open(t, Config{})
	statement, err := db.Prepare("SELECT count(*) FROM t WHERE n >= ?")
	if err != nil {
		t.Fatal(err)
	}
	defer statement.Close()
	for _, size := range []int{10, 5000} {
		db.do("DROP TABLE IF EXISTS t")
		db.addNumbers("t", 1, size)
		for _, least := range []int{0, 7} {
			var got int
			if err := statement.QueryRow(least).Scan(&got); err != nil || got != size-least {
				t.Errorf("got %d, %v; want %d", got, err, size-least)
			}
		}
	}
}

func TestRowsAffected(t *testing.T) {
	db := open(t, Config{})
	db.addNumbers("numbers", 3, 50_000)
	for _, c := range []struct {
		statement string
		want      int64
	}{
		{"CREATE TABLE t AS SELECT * FROM numbers LIMIT 70001", 70001},
		{"INSERT INTO t VALUES (1), (2); INSERT INTO t SELECT n FROM numbers WHERE n < 5", 7},
		{"CREATE TABLE IF NOT EXISTS t AS SELECT 1", 0},
		{"SELECT * FROM t", 0},
		{"-- nothing", 0},
	} {
		result, err := db.Exec(c.statement)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := result.RowsAffected(); got != c.want {
			t.Errorf("%s affected %d rows, want %d", c.statement, got, c.want)
		}
	}
	db.expect("SELECT count(*) FROM t", "70008")
}

func TestMistakesHaveAPlace(t *testing.T) {
	db := open(t, Config{})
	db.do("CREATE TABLE trips (distance INT)")
	db.expectError("SELECT 1;\nSELECT distanse FROM trips", sqlerr.UnknownColumn, "line 2, column 8", "distance", "\n       ^")
	db.expectError("SELECT * FROM trps", sqlerr.UnknownTable, "line 1, column 15", "trips")
	db.expectError("SELECT * FROM trips WHERE", sqlerr.Syntax, "line 1", "^")
}

func TestExecReportsAnErrorInAnyRow(t *testing.T) {
	db := open(t, Config{})
	db.addNumbers("t", 3, 50_000)
	if _, err := db.Exec("SELECT 9223372036854625809 + n FROM t"); !sqlerr.Has(err, sqlerr.OutOfRange) {
		t.Errorf("got %v", err)
	}
}

func TestConnectionsShareTheDatabase(t *testing.T) {
	const writers, inserts = 4, 25
	db := open(t, Config{})
	db.do("CREATE TABLE t (n INT)")
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for i := range inserts {
				_, err := db.Exec("INSERT INTO t VALUES (?), (?)", i, -i)
				var sum int
				if err = errors.Join(err, db.QueryRow("SELECT sum(n) FROM t").Scan(&sum)); err != nil || sum != 0 {
					t.Errorf("saw half of an INSERT: %d, %v", sum, err)
				}
			}
		})
	}
	group.Wait()
	db.expect("SELECT count(*) FROM t", fmt.Sprint(2*writers*inserts))
}
