package volley

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
)

// TestRowsAreWrittenOnceOrNotAtAll disturbs each task of a write in turn. Only the
// driver writes, and it takes a partition's rows from one attempt.
func TestRowsAreWrittenOnceOrNotAtAll(t *testing.T) {
	const query, want = "SELECT n % 3 AS k, n FROM f JOIN t USING (n)", "1000|1000"
	for _, fault := range []string{"failure", "loss", "cancellation"} {
		t.Run(fault, func(t *testing.T) {
			var db *testDB
			var countdown, added atomic.Int64
			var cancel atomic.Pointer[context.CancelFunc]
			config := scattered(planner.JoinPartitioned)
			config.Folder = t.TempDir()
			config.variation.backend.OnTaskStart = func(task *scheduler.Task) error {
				switch {
				case countdown.Add(-1) != 0:
				case fault == "failure":
					return errors.New("a passing fault")
				case fault == "loss":
					db.engine.backend.RemoveExecutor(task.Executor)
					id := rdd.ExecutorID(fmt.Sprint("new", added.Add(1)))
					return db.engine.backend.AddExecutor(scheduler.ExecutorConfig{ID: id, Host: "localhost", Slots: 1, Budget: db.engine.budget})
				default:
					(*cancel.Load())()
				}
				return nil
			}
			db = open(t, config)
			db.addFile(1200)
			db.addNumbers("t", 1, 1000)
			out := quotedPath(t.TempDir(), "out")
			for _, c := range []struct{ reset, write, table string }{
				{"CREATE OR REPLACE TABLE kept AS SELECT 0 AS k, -1 AS n", "INSERT INTO kept " + query, "kept"},
				{"COPY (SELECT 0 AS k, -1 AS n) TO " + out + " (PARTITION_BY (k), OVERWRITE)", "COPY (" + query + ") TO " + out + " (PARTITION_BY (k), APPEND)", out},
			} {
				for at, disturbed := int64(1), true; disturbed; at++ {
					db.do(c.reset)
					ctx, stop := context.WithCancel(t.Context())
					cancel.Store(&stop)
					countdown.Store(at)
					_, err := db.ExecContext(ctx, c.write)
					stop()
					disturbed = countdown.Swap(-1) <= 0
					rows := want
					if fault == "cancellation" && errors.Is(err, context.Canceled) {
						rows = "0|0"
					} else if err != nil {
						t.Fatalf("%s, at task %d: %v", c.write, at, err)
					}
					db.expect("SELECT count(*) - 1, count(DISTINCT n) - 1 FROM "+c.table, rows)
				}
			}
		})
	}
}

func TestARewrittenFileIsNotAnsweredFromTheCache(t *testing.T) {
	db, file := open(t, Config{}), quotedPath(t.TempDir(), "a.csv")
	for n := range 3 {
		db.do(fmt.Sprintf("COPY (SELECT %d AS n) TO %s (OVERWRITE)", n, file))
		db.expect("SELECT n FROM "+file, fmt.Sprint(n))
	}
}
