package volley

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sql"
)

// measure runs a query, and adds up the metrics of the stages that asked the cache for anything.
func (db *testDB) measure(text string) (scans rdd.StageMetrics) {
	db.t.Helper()
	statement, err := sql.Parse(text)
	if err != nil {
		db.t.Fatal(err)
	}
	tables := db.snapshot()
	defer tables.release()
	command, err := tables.bind(statement, nil)
	if err != nil {
		db.t.Fatal(err)
	}
	q, err := db.engine.run(db.t.Context(), command.(*sql.Select).Query, forClient, drain)
	if err != nil {
		db.t.Fatal(err)
	}
	for _, m := range q.jobs.Metrics() {
		if m.CacheHits+m.CacheMisses > 0 {
			scans.Tasks += m.Tasks
			scans.ExecutorLocal += m.ExecutorLocal
			scans.CacheHits += m.CacheHits
			scans.CacheMisses += m.CacheMisses
		}
	}
	return scans
}

func TestRepeatedScanRunsWhereItIsCached(t *testing.T) {
	// The long wait keeps a busy machine from sending a task elsewhere.
	db := open(t, Config{Executors: 3, variation: variation{scheduler: scheduler.Config{LocalityWait: time.Hour}}})
	db.addFile(600_000)
	const query = "SELECT sum(n) FROM f"
	if cold := db.measure(query); cold.CacheMisses != 12 || cold.ExecutorLocal != 0 {
		t.Errorf("the first run: %+v", cold)
	}
	holders := map[rdd.ExecutorID]bool{}
	entry, _ := db.snapshot().Lookup("f")
	for _, chunk := range entry.Table.Chunks {
		holders[db.engine.scheduler.Locate(chunk.Ref.ID)[0].Executor] = true
	}
	if len(holders) != 3 {
		t.Errorf("the file is cached on %v, want all three executors", holders)
	}
	for range 3 {
		if warm := db.measure(query); warm.CacheHits != 12 || warm.CacheMisses != 0 || warm.ExecutorLocal != warm.Tasks {
			t.Errorf("a later run: %+v", warm)
		}
	}
}

// TestRemovingAnExecutorChangesNoAnswer loses an executor at the start of each task in turn.
func TestRemovingAnExecutorChangesNoAnswer(t *testing.T) {
	// f holds 0 to 1199, and t 0 to 999. Each answer is one row, so it is not yet streaming.
	queries := map[string]string{
		"SELECT count(*), sum(c) FROM (SELECT count(*) AS c FROM f JOIN t USING (n) GROUP BY n % 100) g": "100|1000",
		"SELECT count(*), count(t.n), count(f.n) FROM t FULL JOIN f ON t.n = f.n + 500":                  "1700|1000|1200",
		"SELECT count(*), sum(n) FROM f WHERE n NOT IN (SELECT n + 2 FROM t)":                            "200|217900",
		"SELECT sum(n) FROM (SELECT n FROM f ORDER BY n DESC LIMIT 3 OFFSET 1) top":                      "3591",
		"SELECT count(*) FROM (SELECT n FROM f LIMIT 700) part":                                          "700",
	}
	for _, join := range []planner.JoinStrategy{planner.JoinBroadcast, planner.JoinPartitioned} {
		var db *testDB
		var countdown atomic.Int64
		config := scattered(join)
		config.variation.backend.OnTaskStart = func(task *scheduler.Task) error {
			if countdown.Add(-1) == 0 {
				db.engine.backend.RemoveExecutor(task.Executor)
			}
			return nil
		}
		db = open(t, config)
		db.addFile(1200)
		db.addNumbers("t", 1, 1000)
		added := 0
		for query, want := range queries {
			for at := int64(1); ; at++ {
				countdown.Store(at)
				db.expect(query, want)
				if countdown.Load() > 0 {
					break
				}
				added++
				fresh := scheduler.ExecutorConfig{ID: rdd.ExecutorID(fmt.Sprint("new", added)), Host: "localhost", Slots: 1, Budget: db.engine.budget}
				if err := db.engine.backend.AddExecutor(fresh); err != nil {
					t.Fatal(err)
				}
			}
		}
		if added < 2*len(queries) {
			t.Errorf("only %d executors were removed", added)
		}
	}
}

func TestExplain(t *testing.T) {
	var tasks atomic.Int64
	db := open(t, Config{variation: variation{backend: scheduler.LocalConfig{OnTaskStart: func(*scheduler.Task) error {
		tasks.Add(1)
		return nil
	}}}})
	db.addFile(600_000)
	db.addNumbers("t", 1, 321)
	const query = "SELECT n % 10, count(*) FROM f JOIN t USING (n) GROUP BY 1"
	expect := func(statement string, words ...string) {
		t.Helper()
		lines, err := db.rows(statement)
		plan := strings.ToLower(strings.Join(lines, "\n"))
		for _, word := range words {
			if !strings.Contains(plan, word) {
				t.Errorf("%s: no %q (%v) in:\n%s", statement, word, err, plan)
			}
		}
	}
	expect("EXPLAIN "+query, "stage", "scan", "join", "aggregate")
	if tasks.Load() != 0 {
		t.Errorf("EXPLAIN ran %d tasks", tasks.Load())
	}
	expect("EXPLAIN ANALYZE "+query, "stage", "321", "task", "shuffle", "cache")
}
