package volley

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/volleysql/volley/sqlerr"
)

// another returns a handle that has one connection of its own to the same database.
func (db *testDB) another() *testDB {
	other := *db
	other.DB = sql.OpenDB(struct{ driver.Connector }{db.connector}) // which hides Close
	other.SetMaxOpenConns(1)
	db.t.Cleanup(func() { _ = other.Close() })
	return &other
}

// inBothPlaces runs a test in memory and in a folder.
func inBothPlaces(t *testing.T, test func(*testing.T, *testDB)) {
	t.Run("memory", func(t *testing.T) { test(t, open(t, Config{})) })
	t.Run("folder", func(t *testing.T) { test(t, open(t, Config{Folder: t.TempDir()})) })
}

func TestTransactionsReadASnapshot(t *testing.T) {
	inBothPlaces(t, func(_ *testing.T, db *testDB) {
		a, b := db.another(), db.another()
		db.do("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 10), (2, 20)")
		a.do("BEGIN; INSERT INTO t VALUES (3, 30); UPDATE t SET n = n + 1; CREATE TABLE u (x INT)")
		b.do("START TRANSACTION")
		a.expectError("INSERT INTO t VALUES (4, 0), (3, 0)", sqlerr.DuplicateKey)
		a.expect("SELECT sum(n) FROM t", "63")
		db.expect("SELECT sum(n) FROM t", "30")
		db.expectError("SELECT * FROM u", sqlerr.UnknownTable)
		a.do("COMMIT")
		b.expect("SELECT sum(n) FROM t", "30")
		b.expectError("UPDATE t SET n = 30", sqlerr.Deadlock, "changed since")
		b.do("ROLLBACK; BEGIN; DELETE FROM t; DROP TABLE u; ALTER TABLE t ADD x INT; ROLLBACK")
		b.expect("SELECT * FROM t WHERE NOT EXISTS (SELECT * FROM u) ORDER BY id", "1|11", "2|21", "3|31")
		b.do("SET autocommit = 0; DELETE FROM t WHERE id = 1; ROLLBACK; DELETE FROM t WHERE id = 2")
		db.expect("SELECT sum(id) FROM t", "6")
		b.do("SET autocommit = ON; START TRANSACTION READ ONLY")
		b.expectError("DELETE FROM t", sqlerr.ReadOnlyTransaction)
		db.expect("SELECT sum(id) FROM t", "4")
	})
}

func TestAppendsDoNotWaitForEachOther(t *testing.T) {
	inBothPlaces(t, func(_ *testing.T, db *testDB) {
		a, b := db.another(), db.another()
		db.do("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, s TEXT UNIQUE)")
		a.do("BEGIN; INSERT INTO t (s) VALUES ('a')")
		b.do("BEGIN; INSERT INTO t (s) VALUES ('b')")
		db.do("INSERT INTO t (s) VALUES ('c')")
		b.do("COMMIT; BEGIN; INSERT INTO t (s) VALUES ('d'), ('a')")
		a.do("UPDATE t SET id = -id WHERE s = 'a'; COMMIT; BEGIN; INSERT INTO t (s) VALUES ('e')")
		b.expectError("COMMIT", sqlerr.DuplicateKey, `s = "a"`)
		db.do("ALTER TABLE t ADD x INT")
		a.expectError("COMMIT", sqlerr.Deadlock, "altered")
		db.expect("SELECT id, s FROM t ORDER BY id", "-1|a", "2|b", "3|c")
	})
}

func TestWritersWaitTimeOutOrFindADeadlock(t *testing.T) {
	db := open(t, Config{})
	a, b := db.another(), db.another()
	db.do("CREATE TABLE t AS SELECT 1 n; CREATE TABLE u AS SELECT 1 n")
	a.do("BEGIN; UPDATE t SET n = 2")
	b.do("SET lock_wait_timeout = 0; BEGIN; UPDATE u SET n = 3")
	b.expectError("UPDATE t SET n = 3", sqlerr.LockTimeout)
	b.do("SET lock_wait_timeout = DEFAULT")
	var group sync.WaitGroup
	var victims atomic.Int32
	for c, table := range map[*testDB]string{a: "u", b: "t"} {
		group.Go(func() {
			if _, err := c.Exec("UPDATE " + table + " SET n = 9; COMMIT"); sqlerr.Has(err, sqlerr.Deadlock) {
				victims.Add(1)
				c.do("ROLLBACK")
			}
		})
	}
	if group.Wait(); victims.Load() != 1 {
		t.Errorf("%d transactions were told of the deadlock", victims.Load())
	}
	db.expect("SELECT greatest(t.n, u.n), least(t.n, u.n) > 1 FROM t, u", "9|true")
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	db := open(t, Config{})
	db.do("CREATE TABLE t AS SELECT 0 n")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 20 {
				tx, err := db.Begin()
				if err == nil {
					_, err = tx.Exec("UPDATE t SET n = n + 1")
					err = errors.Join(err, tx.Commit())
				}
				if _, again := db.Exec("UPDATE t SET n = n + 1"); err != nil || again != nil {
					t.Error(err, again)
				}
			}
		})
	}
	group.Wait()
	db.expect("SELECT n FROM t", "160")
}

func TestWritingWhileRowsAreOpen(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, db *testDB) {
		db.addNumbers("t", 8, 40_000)
		tx, err := db.Begin()
		if err != nil {
			t.Fatal(err)
		}
		rows, err := tx.Query("SELECT n FROM t")
		if err != nil {
			t.Fatal(err)
		}
		defer rows.Close()
		db.do("DELETE FROM t WHERE n % 2 = 0")
		count := 0
		for ; rows.Next(); count++ {
			if count == 1 {
				_, err = tx.Exec("INSERT INTO t VALUES (-1)")
			}
		}
		if err := errors.Join(err, rows.Err(), tx.Commit()); err != nil || count != 320_000 {
			t.Errorf("read %d rows: %v", count, err)
		}
		db.expect("SELECT count(*), min(n) FROM t", "160001|-1")
	})
}

// The counts are those that MySQL's manual gives for mysql_affected_rows and mysql_insert_id.
func TestRowsAffectedAndLastInsertID(t *testing.T) {
	db := open(t, Config{}).another()
	db.do("CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY, k INT UNIQUE, n INT) AUTO_INCREMENT = 5")
	for _, c := range []struct {
		statement    string
		affected, id int64
	}{
		{"INSERT INTO t (k, n) VALUES (1, 0), (2, 0)", 2, 5},
		{"INSERT INTO t (k, n) VALUES (3, 0)", 1, 7},
		{"INSERT INTO t VALUES (20, 4, 0)", 1, 20},
		{"INSERT INTO t (k) VALUES (1) ON DUPLICATE KEY UPDATE n = 1", 2, 5},
		{"INSERT INTO t (k) VALUES (1) ON DUPLICATE KEY UPDATE n = 1", 0, 0},
		{"INSERT IGNORE INTO t (k) VALUES (2)", 0, 0},
		{"REPLACE INTO t VALUES (20, 3, 0)", 3, 20},
		{"UPDATE t SET n = 1", 2, 0},
		{"DELETE FROM t WHERE k = 1", 1, 0},
		{"DELETE FROM t", 2, 0},
	} {
		result, err := db.Exec(c.statement)
		if err != nil {
			t.Fatal(err)
		}
		affected, _ := result.RowsAffected()
		if id, _ := result.LastInsertId(); affected != c.affected || id != c.id {
			t.Errorf("%s changed %d rows with the ID %d, want %d and %d", c.statement, affected, id, c.affected, c.id)
		}
	}
	db.expect("SELECT last_insert_id()", "7")
	db.do("CREATE TABLE tiny (id TINYINT AUTO_INCREMENT PRIMARY KEY); INSERT INTO tiny VALUES (127)")
	db.expectError("INSERT INTO tiny VALUES (NULL)", sqlerr.OutOfRange, "used up")
}

// A Go map is the model of a table with two unique keys.
func TestRandomChangesMatchAModel(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, pool *testDB) {
		db, random := pool.another(), rand.New(rand.NewPCG(3, 4))
		db.do("CREATE TABLE t (id INT PRIMARY KEY, tag TEXT UNIQUE, n INT); BEGIN")
		model, committed := map[int]int{}, map[int]int{}
		for step := range 400 {
			id, other := random.IntN(60), random.IntN(60)
			_, taken := model[id]
			_, otherTaken := model[other]
			var statement string
			var fails bool
			switch random.IntN(7) {
			case 0, 1:
				if statement, fails = fmt.Sprintf("INSERT INTO t VALUES (%d, 'x%[1]d', 1)", id), taken; !fails {
					model[id] = 1
				}
			case 2:
				statement = fmt.Sprintf("INSERT INTO t VALUES (%d, 'x%[1]d', 2), (%d, 'x%[2]d', 2)", id, other)
				if fails = taken || otherTaken || id == other; !fails {
					model[id], model[other] = 2, 2
				}
			case 3:
				statement = fmt.Sprintf("INSERT INTO t VALUES (%d, 'x%[1]d', 1), (%d, 'x%[2]d', 1) ON DUPLICATE KEY UPDATE n = n + 1", id, other)
				model[id]++
				model[other]++
			case 4:
				statement = fmt.Sprintf("UPDATE t SET id = %d, tag = 'x%[1]d' WHERE id = %d", other, id)
				if fails = taken && otherTaken && id != other; taken && !otherTaken {
					model[other] = model[id]
					delete(model, id)
				}
			case 5:
				statement = fmt.Sprintf("DELETE FROM t WHERE id BETWEEN %d AND %d", id, id+4)
				maps.DeleteFunc(model, func(key, _ int) bool { return key >= id && key <= id+4 })
			default:
				if statement = "COMMIT; BEGIN"; id%3 == 0 {
					statement, model = "ROLLBACK; BEGIN", committed
				}
				committed = maps.Clone(model)
			}
			if _, err := db.Exec(statement); (err != nil) != fails || fails && !sqlerr.Has(err, sqlerr.DuplicateKey) {
				t.Fatalf("step %d, %s: %v", step, statement, err)
			}
			if step%10 == 0 {
				var want []string
				for _, id := range slices.Sorted(maps.Keys(model)) {
					want = append(want, fmt.Sprintf("%d|x%[1]d|%d", id, model[id]))
				}
				db.expect("SELECT * FROM t ORDER BY id", want...)
			}
		}
	})
}

func TestKeysAndChangesAcrossLargeChunks(t *testing.T) {
	for name, config := range map[string]Config{"wire": configurations["wire"], "folder": {Folder: t.TempDir()}} {
		t.Run(name, func(t *testing.T) {
			db := open(t, config)
			db.addNumbers("numbers", 2, 70_000)
			db.do("CREATE TABLE t (id BIGINT PRIMARY KEY, s TEXT UNIQUE); INSERT INTO t SELECT n * 7919 % 140000, 's' || n FROM numbers")
			db.expectError("INSERT INTO t VALUES (77777, 'new')", sqlerr.DuplicateKey, "id = 77777")
			db.expectError("INSERT INTO t VALUES (-1, NULL), (-2, NULL), (-3, 's139999')", sqlerr.DuplicateKey, "s139999")
			db.expectError("INSERT INTO t SELECT n + 139999, NULL FROM numbers", sqlerr.DuplicateKey, "id = 139999")
			db.do("DELETE FROM t WHERE id % 2 = 1; UPDATE t SET s = NULL WHERE id < 1000")
			db.do("INSERT INTO t SELECT n, NULL FROM numbers WHERE n < 40000 ON DUPLICATE KEY UPDATE s = 'u' || id")
			db.expect("SELECT count(*), count(s), count(*) FILTER (WHERE s LIKE 'u%') FROM t", "90000|70000|20000")
		})
	}
}

func TestChangingATableThatHasSpilled(t *testing.T) {
	db := open(t, Config{MemoryLimit: 32 << 20, TempDir: t.TempDir()})
	db.addNumbers("numbers", 4, 50_000)
	db.do("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT, s TEXT); INSERT INTO t (n, s) SELECT n, repeat('x', 200) || n FROM numbers")
	db.do("UPDATE t SET s = 'y' WHERE n % 50000 = 7; DELETE FROM t WHERE n % 50000 = 8; REPLACE INTO t VALUES (200000, 0, 'y')")
	db.expectError("INSERT INTO t (id) VALUES (199999)", sqlerr.DuplicateKey)
	db.expect("CREATE TABLE few AS SELECT s FROM t LIMIT 5; SELECT count(*), count_if(s = 'y'), (SELECT count(s) FROM few) FROM t", "199996|5|5")
}

func TestKillQueryAndTimeLimit(t *testing.T) {
	db := open(t, Config{})
	db.addNumbers("t", 1, 100_000)
	const endless = "SELECT count(*) FROM t a, t b, t c WHERE a.n + b.n <> c.n"
	slow := db.another()
	slow.do("SET max_execution_time = 5")
	slow.expectError(endless, sqlerr.TimedOut)
	slow.do("SET max_execution_time = 0")
	var group sync.WaitGroup
	group.Go(func() { slow.expectError(endless, sqlerr.Interrupted) })
	var ids []string
	for ; len(ids) == 0; runtime.Gosched() {
		ids, _ = db.rows("SELECT id FROM information_schema.processlist WHERE info = ?", endless)
	}
	db.do("KILL QUERY " + ids[0])
	group.Wait()
	slow.expect("SELECT connection_id()", ids[0])
	db.expectError("KILL 999", sqlerr.UnknownConnection)
}

// BenchmarkInsertRow reports the time for each row of one transaction.
func BenchmarkInsertRow(b *testing.B) {
	for _, key := range []string{"", "PRIMARY KEY"} {
		b.Run(strings.ToLower(key), func(b *testing.B) {
			db := open(b, Config{}).another()
			db.do("CREATE TABLE t (id BIGINT " + key + ", name TEXT, x DOUBLE); BEGIN")
			insert, err := db.PrepareContext(context.Background(), "INSERT INTO t VALUES (?, ?, ?)")
			if err != nil {
				b.Fatal(err)
			}
			defer insert.Close()
			for i := range b.N {
				if _, err := insert.Exec(i*7919%100_000_007, "name", 1.5); err != nil {
					b.Fatal(err)
				}
			}
			db.do("COMMIT")
		})
	}
}
