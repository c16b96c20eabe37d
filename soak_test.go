package volley

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/volleysql/volley/storage/spill"
)

var soakFor = flag.Duration("soak", 0, "have TestManyConnections go on for this long")

// TestManyConnections mixes reads, writes and cancellations under a limit that makes queries spill and queue.
func TestManyConnections(t *testing.T) {
	const connections, leastSteps, rows, accounts = 64, 4, 60_000, 50
	goroutines := runtime.NumGoroutine()
	db := open(t, Config{MemoryLimit: 48 << 20, TempDir: t.TempDir()})
	db.addNumbers("t", 3, rows/3)
	db.do(fmt.Sprintf("CREATE TABLE account AS SELECT n AS id, 100 AS balance FROM t WHERE n < %d", accounts))
	db.do("CREATE TABLE log (worker INT, step INT)")
	reads := [][2]string{
		{"SELECT sum(balance) FROM account", fmt.Sprint(100 * accounts)},
		{"SELECT count(DISTINCT 'row ' || n) FROM t", fmt.Sprint(rows)},
		{"SELECT count(*) FROM t a JOIN t b ON 'key ' || a.n = 'key ' || (b.n + 10)", fmt.Sprint(rows - 10)},
		{"SELECT max(place) FROM (SELECT rank() OVER (PARTITION BY n % 100 ORDER BY -n) AS place FROM t) w", fmt.Sprint(rows / 100)},
		{"SELECT n FROM t ORDER BY n DESC", fmt.Sprint(rows - 1)}, // the rest is left unread
	}
	var logged atomic.Int64
	step := func(random *rand.Rand, worker, number int) (err error) {
		ctx, read := t.Context(), reads[random.IntN(len(reads))]
		switch random.IntN(5) {
		case 0:
			_, err = db.Exec("UPDATE account SET balance = balance + (id = ?) - (id = ?)", random.IntN(accounts), random.IntN(accounts))
			return err
		case 1:
			logged.Add(1)
			_, err = db.Exec("INSERT INTO log VALUES (?, ?)", worker, number)
			return err
		case 2:
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, time.Duration(random.IntN(20_000))*time.Microsecond)
			defer cancel()
		}
		var got string
		if err = db.QueryRowContext(ctx, read[0]).Scan(&got); err == nil && got != read[1] {
			return fmt.Errorf("%s gave %s, want %s", read[0], got, read[1])
		}
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
			return nil
		}
		return err
	}
	var workers sync.WaitGroup
	var steps atomic.Int64
	end := time.Now().Add(*soakFor)
	for worker := range connections {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(worker)))
			for number := 0; (number < leastSteps || time.Now().Before(end)) && !t.Failed(); number++ {
				if err := step(random, worker, number); err != nil {
					t.Error(err)
				}
				steps.Add(1)
			}
		})
	}
	workers.Wait()
	t.Log(steps.Load(), "steps")
	db.expect("SELECT count(*), count(DISTINCT worker, step) FROM log", fmt.Sprint(logged.Load(), "|", logged.Load()))
	db.do("DROP TABLE t, account, log")
	eventually(t, "memory and files to be freed", func() bool { return db.engine.budget.Used() == 0 && spill.OpenFiles() == 0 })
	db.Close()
	eventually(t, "goroutines to end", func() bool { return runtime.NumGoroutine() <= goroutines })
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("gave up waiting for", what)
		}
	}
}
