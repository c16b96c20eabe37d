package cluster

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/dataset"
	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/scheduler/remote"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

const testToken = "the token of these tests"

// testDriver is a database on a cluster.
type testDriver struct {
	*testing.T
	*Driver
	connector *volley.Connector
	db        *sql.DB
}

func startDriver(t *testing.T, config Config) *testDriver {
	config.Token = testToken
	driver, err := Listen(config)
	check(t, err)
	d := &testDriver{T: t, Driver: driver, connector: volley.NewConnector(volley.Config{Cluster: driver})}
	d.db = sql.OpenDB(d.connector)
	t.Cleanup(func() { d.db.Close() })
	return d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// add runs an executor in this process. leave returns once it has ended.
func (d *testDriver) add(config ExecutorConfig) (leave func()) {
	before := len(d.Executors())
	config.Driver, config.Token, config.Slots = d.Addr().String(), testToken, 1
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := RunExecutor(ctx, config); err != nil {
			d.Error(err)
		}
	})
	leave = func() {
		cancel()
		running.Wait()
	}
	d.Cleanup(leave)
	check(d.T, d.WaitForExecutors(d.Context(), before+1))
	return leave
}

func (d *testDriver) expect(ctx context.Context, query, want string) {
	d.Helper()
	var got string
	if err := d.db.QueryRowContext(ctx, query).Scan(&got); err != nil || got != want {
		d.Errorf("%s: got %q and %v, want %s", query, got, err, want)
	}
}

// taskLog is a listener that keeps every attempt.
type taskLog struct {
	mu            sync.Mutex
	tasks         []scheduler.TaskInfo
	indeterminate []scheduler.StageID
	onTask        func(ended int)
}

func (l *taskLog) StageSubmitted(stage scheduler.StageInfo) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if stage.Indeterminate {
		l.indeterminate = append(l.indeterminate, stage.ID)
	}
}

func (l *taskLog) TaskEnded(task scheduler.TaskInfo) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tasks = append(l.tasks, task); l.onTask != nil {
		l.onTask(len(l.tasks))
	}
}

// logLines passes on what is logged.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func newLog() (logLines, *slog.Logger) {
	lines := make(logLines, 1000)
	return lines, slog.New(slog.NewTextHandler(lines, nil))
}

func (l logLines) await(t *testing.T, words string) {
	for line := range l {
		if strings.Contains(line, testToken) {
			t.Errorf("the token was logged: %s", line)
		}
		if strings.Contains(line, words) {
			return
		}
	}
}

// At scale 0.05 the specification has 75,000 orders, each with at least one line.
const (
	testScale   = 0.05
	countOrders = "SELECT count(*) FROM (SELECT o_orderkey % 1000000 FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY 1) g"
)

func TestRepeatedScansStayWithTheirCacheAndANewExecutorGetsWork(t *testing.T) {
	d := startDriver(t, Config{LocalityWait: time.Hour})
	check(t, tpch.Load(t.Context(), d.connector, testScale))
	d.add(ExecutorConfig{ID: "a"})
	d.add(ExecutorConfig{ID: "b"})
	const scan = "SELECT count(*) FROM lineitem WHERE l_quantity + l_tax > 1000"
	d.expect(t.Context(), scan, "0")
	var log taskLog
	d.expect(scheduler.WithListener(t.Context(), &log), scan, "0")
	for _, task := range log.tasks {
		if task.Stage == log.tasks[0].Stage && task.Locality != scheduler.ExecutorLocal {
			t.Errorf("a repeated scan ran %s", task.Locality)
		}
	}
	d.add(ExecutorConfig{ID: "c"})
	d.expect(t.Context(), countOrders, "75000")
	for _, e := range d.Executors() {
		if e.Finished == 0 || e.ID != "c" && e.CachedBytes == 0 {
			t.Errorf("an executor was left out: %+v", e)
		}
	}
}

func TestResultsStreamAndErrorsKeepTheirCode(t *testing.T) {
	d := startDriver(t, Config{})
	check(t, tpch.Load(t.Context(), d.connector, 0.01))
	d.add(ExecutorConfig{ID: "small", MemoryLimit: 16 << 20})
	rows, err := d.db.Query("SELECT * FROM lineitem")
	check(t, err)
	defer rows.Close()
	d.expect(t.Context(), "SELECT count(*) FROM nation WHERE n_regionkey = 1", "5") // the unread result holds no slot
	n := 0
	for rows.Next() {
		n++
	}
	if n != 60175 || rows.Err() != nil {
		t.Errorf("read %d rows: %v", n, rows.Err())
	}
	if _, err := d.db.Exec("SELECT o_orderkey * 9223372036854775807 FROM orders"); !sqlerr.Has(err, sqlerr.OutOfRange) {
		t.Errorf("got %v, want an overflow", err)
	}
}

func TestWithEveryExecutorGoneAQueryFailsAndTablesSurvive(t *testing.T) {
	d := startDriver(t, Config{ExecutorWait: 20 * time.Millisecond})
	check(t, tpch.Load(t.Context(), d.connector, testScale))
	leave := d.add(ExecutorConfig{})
	d.expect(t.Context(), countOrders, "75000")
	leave()
	if _, err := d.db.Exec(countOrders); !errors.Is(err, scheduler.ErrNoExecutors) {
		t.Errorf("got %v", err)
	}
	d.add(ExecutorConfig{ID: "next"})
	d.expect(t.Context(), countOrders, "75000")
}

var started, mayEnd = make(chan struct{}), make(chan struct{})

var block = dataset.Register("block", dataset.Deterministic, func(ctx context.Context, _ bool, _ *dataset.Partition) error {
	started <- struct{}{}
	select {
	case <-mayEnd:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
})

func TestALeavingExecutorFinishesItsTaskWithinItsGrace(t *testing.T) {
	for grace, attempts := range map[time.Duration]int{time.Hour: 1, time.Millisecond: 2} {
		d := startDriver(t, Config{})
		leave := d.add(ExecutorConfig{ID: "leaver", Grace: grace})
		session := dataset.NewSession(d.connector)
		one, err := session.Query("SELECT 1")
		check(t, err)
		var log taskLog
		var running sync.WaitGroup
		running.Go(func() { err = one.ForEachPartition(scheduler.WithListener(t.Context(), &log), block.With(true)) })
		<-started
		d.add(ExecutorConfig{ID: "stayer"})
		if running.Go(leave); attempts == 1 {
			check(t, d.waitUntil(t.Context(), func(all []scheduler.ExecutorStatus) bool { return all[1].Leaving }))
		} else {
			<-started
			leave()
		}
		mayEnd <- struct{}{}
		running.Wait()
		session.Close()
		if err != nil || len(log.tasks) != attempts {
			t.Errorf("with a grace of %s: %v after %+v", grace, err, log.tasks)
		}
	}
}

func TestExecutorsJoinARestartedDriverAfresh(t *testing.T) {
	first := startDriver(t, Config{})
	check(t, tpch.Load(t.Context(), first.connector, testScale))
	lines, log := newLog()
	first.add(ExecutorConfig{ID: "a", Log: log})
	first.add(ExecutorConfig{ID: "b"})
	first.expect(t.Context(), countOrders, "75000")
	first.db.Close()
	lines.await(t, "will keep trying")
	second := startDriver(t, Config{Listen: first.Addr().String()})
	check(t, second.WaitForExecutors(t.Context(), 2))
	for _, e := range second.Executors() {
		if e.CachedBytes != 0 {
			t.Errorf("%s still caches %d bytes", e.ID, e.CachedBytes)
		}
	}
	check(t, tpch.Load(t.Context(), second.connector, 0.01))
	second.expect(t.Context(), countOrders, "15000")
}

func TestAnIDIsRefusedWhileItIsInUse(t *testing.T) {
	lines, log := newLog()
	d := startDriver(t, Config{Log: log})
	leave := d.add(ExecutorConfig{ID: "twin", Host: "node-1"})
	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	defer running.Wait()
	defer cancel()
	t.Setenv(HostVariable, "node-2")
	running.Go(func() { _ = RunExecutor(ctx, ExecutorConfig{ID: "twin", Driver: d.Addr().String(), Token: testToken}) })
	lines.await(t, "already an executor")
	leave()
	check(t, d.waitUntil(ctx, func(all []scheduler.ExecutorStatus) bool { return len(all) == 1 && all[0].Host == "node-2" }))
}

func TestTokens(t *testing.T) {
	t.Setenv(TokenVariable, "")
	t.Setenv(TokenFileVariable, "")
	if _, err := Listen(Config{}); !errors.Is(err, ErrNoToken) {
		t.Errorf("with no token: %v", err)
	}
	if _, err := Listen(Config{Token: "secret"}); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("with a short token: %v", err)
	}
	d := startDriver(t, Config{})
	if address := d.Addr().String(); !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("the driver listens on %s", address)
	}
	err := RunExecutor(t.Context(), ExecutorConfig{Driver: d.Addr().String(), Token: "the token of another cluster"})
	if !strings.Contains(fmt.Sprint(err), "the join tokens differ") || len(d.Executors()) > 0 {
		t.Errorf("with another token: %v", err)
	}
	file := filepath.Join(t.TempDir(), "token")
	check(t, os.WriteFile(file, []byte("\ufeff"+testToken+"\r\n"), 0o600))
	t.Setenv(TokenFileVariable, file)
	if token, err := findToken(""); token != testToken {
		t.Errorf("read %q: %v", token, err)
	}
}

func TestCancelledQueriesLeaveNothingOnExecutors(t *testing.T) {
	d := startDriver(t, Config{})
	check(t, tpch.Load(t.Context(), d.connector, testScale))
	member, err := newMember("", testToken, nil)
	check(t, err)
	budget := vector.NewBudget(1 << 30)
	ctx, leave := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for _, id := range []rdd.ExecutorID{"a", "b"} {
		local := scheduler.ExecutorConfig{ID: id, Slots: 2, Budget: budget}
		running.Go(func() {
			_ = remote.Serve(ctx, remote.ExecutorConfig{Member: member, ExecutorConfig: local, Driver: d.Addr().String(), Attach: exec.Attach})
		})
	}
	check(t, d.WaitForExecutors(ctx, 2))
	for moment := 1; moment < 40; moment += 3 {
		ctx, cancel := context.WithCancel(ctx)
		log := &taskLog{onTask: func(ended int) {
			if ended == moment {
				cancel()
			}
		}}
		if _, err := d.db.ExecContext(scheduler.WithListener(ctx, log), countOrders); err != nil && !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		cancel()
	}
	d.expect(ctx, countOrders, "75000")
	// Once the driver's last orders have arrived, only the caches are left.
	patience, giveUp := context.WithTimeout(ctx, time.Minute)
	defer giveUp()
	check(t, d.waitUntil(patience, func(all []scheduler.ExecutorStatus) bool {
		return budget.Used() <= all[0].CachedBytes+all[1].CachedBytes
	}))
	leave()
	if running.Wait(); budget.Used() != 0 {
		t.Errorf("%d bytes are left", budget.Used())
	}
}

func TestATableLargerThanTheDriversMemory(t *testing.T) {
	driver, err := Listen(Config{Token: testToken})
	check(t, err)
	d := &testDriver{T: t, Driver: driver, db: sql.OpenDB(volley.NewConnector(volley.Config{Cluster: driver, MemoryLimit: 32 << 20}))}
	defer d.db.Close()
	d.add(ExecutorConfig{})
	_, err = d.db.Exec("CREATE TABLE t AS SELECT i * 1000000007 AS n FROM generate_series(1, 5000000) g(i)")
	check(t, err)
	d.expect(t.Context(), "SELECT sum(n % 1000000007 + n DIV 1000000007) FROM t", "12500002500000")
}

func TestNegativeZeroKeepsItsSign(t *testing.T) {
	d := startDriver(t, Config{})
	d.add(ExecutorConfig{})
	d.expect(t.Context(), "SELECT atan2(z, -1) < 0 FROM (SELECT -0e0 AS z UNION ALL SELECT -0e0) zeros", "true")
	d.expect(t.Context(), "SELECT -0e0", "-0")
}
