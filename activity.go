package volley

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
)

// activity is what other connections can see of one, and stop.
type activity struct {
	mu sync.Mutex
	// running has more than one statement while the rows of earlier ones are open.
	running  []*runningStatement
	database string
	idleFrom time.Time
	killed   bool
}

type runningStatement struct {
	owner   *activity
	text    string
	started time.Time
	cancel  context.CancelCauseFunc
	timer   *time.Timer
}

func (a *activity) start(ctx context.Context, text, database string) (context.Context, *runningStatement) {
	r := &runningStatement{owner: a, text: text, started: time.Now()}
	ctx, r.cancel = context.WithCancelCause(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running, a.database = append(a.running, r), database
	return ctx, r
}

func (r *runningStatement) limitTime(limit time.Duration) {
	if limit > 0 {
		r.timer = time.AfterFunc(limit, func() {
			r.cancel(sqlerr.New(sqlerr.TimedOut, "the query was stopped after %s, its max_execution_time", limit))
		})
	}
}

func (r *runningStatement) end() {
	if r.cancel(nil); r.timer != nil {
		r.timer.Stop()
	}
	a := r.owner
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running, a.idleFrom = slices.DeleteFunc(a.running, func(other *runningStatement) bool { return other == r }), time.Now()
}

// checkAlive fails, and rolls back, once the connection has been killed.
func (c *conn) checkAlive() error {
	c.activity.mu.Lock()
	killed := c.activity.killed
	c.activity.mu.Unlock()
	if killed {
		c.rollback()
		return sqlerr.New(sqlerr.Interrupted, "the connection was killed")
	}
	return nil
}

func (db *database) openConnections() (all []*conn) {
	for c := range db.connections.Range {
		all = append(all, c.(*conn))
	}
	slices.SortFunc(all, func(a, b *conn) int { return cmp.Compare(a.id, b.id) })
	return all
}

func (db *database) kill(command *sql.Kill) error {
	all := db.openConnections()
	at := slices.IndexFunc(all, func(c *conn) bool { return c.id == command.Connection })
	if at < 0 {
		return sqlerr.New(sqlerr.UnknownConnection, "no connection has the ID %d", command.Connection)
	}
	a := &all[at].activity
	a.mu.Lock()
	defer a.mu.Unlock()
	a.killed = a.killed || !command.QueryOnly
	for _, r := range a.running {
		r.cancel(sqlerr.New(sqlerr.Interrupted, "the statement was stopped by KILL"))
	}
	return nil
}

func (db *database) processes() (rows [][]string) {
	for _, c := range db.openConnections() {
		a := &c.activity
		a.mu.Lock()
		command, state, text, since := "Sleep", "", nullCell, cmp.Or(a.idleFrom, time.Now())
		if len(a.running) > 0 {
			latest := a.running[len(a.running)-1]
			command, state, text, since = "Query", "executing", latest.text, latest.started
		}
		seconds := strconv.Itoa(int(time.Since(since).Seconds()))
		rows = append(rows, []string{strconv.FormatUint(c.id, 10), "root", "localhost", cmp.Or(a.database, nullCell), command, seconds, state, text})
		a.mu.Unlock()
	}
	return rows
}
