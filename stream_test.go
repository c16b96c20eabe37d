package volley

import (
	"context"
	"database/sql"
	"errors"
	"testing"

	"github.com/volleysql/volley/scheduler"
)

// endless has 10^15 rows over a table t of 100,000, and no shortcut to them.
const endless = " FROM t a, t b, t c WHERE (a.n + b.n + c.n) % 7 <> 3"

func startRows(ctx context.Context, t *testing.T, db *testDB, query string) *sql.Rows {
	t.Helper()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rows.Close() })
	return rows
}

func TestSortedRowsStreamInOrder(t *testing.T) {
	const parts, partRows = 3, 50_000
	db := open(t, Config{variation: variation{scheduler: scheduler.Config{ResultBuffer: 1 << 10}}})
	db.addNumbers("t", parts, partRows)
	rows := startRows(t.Context(), t, db, "SELECT n FROM t ORDER BY n * -1")
	// The query keeps the version that it began with.
	db.do("DROP TABLE t")
	want := parts * partRows
	for rows.Next() {
		var got int
		want--
		if err := rows.Scan(&got); err != nil || got != want {
			t.Fatalf("got %d, %v; want %d", got, err, want)
		}
	}
	if want != 0 || rows.Err() != nil {
		t.Errorf("%d rows never came: %v", want, rows.Err())
	}
	db.expectMemory(0, "the last row")
}

func TestUnreadRowsHoldNoSlot(t *testing.T) {
	db := open(t, Config{Threads: 1, MemoryLimit: 64 << 20})
	db.addNumbers("t", 2, 50_000)
	idle := db.engine.budget.Used()
	rows := startRows(t.Context(), t, db, "SELECT a.n"+endless)
	db.expect("SELECT sum(n) FROM t", "4999950000")
	if !rows.Next() {
		t.Error(rows.Err())
	}
	rows.Close()
	db.expectMemory(idle, "closing the rows")
}

func TestLimitStopsTheQuery(t *testing.T) {
	db := open(t, Config{})
	db.addNumbers("t", 2, 50_000)
	idle := db.engine.budget.Used()
	db.expect("SELECT 1"+endless+" LIMIT 2", "1", "1")
	db.expectMemory(idle, "LIMIT")
}

func TestCancellation(t *testing.T) {
	for _, statement := range []string{
		"SELECT count(*)" + endless,
		"CREATE TABLE u AS SELECT count(*) AS n" + endless,
		"INSERT INTO t SELECT count(*)" + endless,
		"EXPLAIN ANALYZE SELECT count(*)" + endless,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		db := open(t, Config{variation: variation{backend: scheduler.LocalConfig{OnTaskStart: func(*scheduler.Task) error {
			cancel()
			return nil
		}}}})
		db.addNumbers("t", 2, 50_000)
		idle := db.engine.budget.Used()
		if _, err := db.ExecContext(ctx, statement); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", statement, err)
		}
		db.expectMemory(idle, statement)
		db.expect("SHOW TABLES", "t")
		db.expect("SELECT count(*) FROM t", "100000")
	}
}

func TestStoppingWhileRowsStream(t *testing.T) {
	for _, want := range []error{context.Canceled, errClosed} {
		db := open(t, Config{MemoryLimit: 64 << 20})
		db.addNumbers("t", 2, 50_000)
		ctx, cancel := context.WithCancel(t.Context())
		rows := startRows(ctx, t, db, "SELECT a.n"+endless)
		if errors.Is(want, errClosed) {
			db.Close()
		} else {
			cancel()
		}
		read := 0
		for rows.Next() {
			read++
		}
		if !errors.Is(rows.Err(), want) {
			t.Errorf("after %d rows got %v, want %v", read, rows.Err(), want)
		}
		cancel()
	}
}
