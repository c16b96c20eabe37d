package monitor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/volleysql/volley/scheduler"
)

const (
	keptQueries = 200
	keptText    = 16 << 10
	listedText  = 300
)

// State is how far a statement has come.
type State string

// The states.
const (
	Running  State = "running"
	Finished State = "finished"
	Failed   State = "failed"
)

// Summary describes a statement.
type Summary struct {
	ID     int64     `json:"id"`
	Source string    `json:"source"`
	SQL    string    `json:"sql"`
	State  State     `json:"state"`
	Error  string    `json:"error,omitempty"`
	Start  time.Time `json:"start"`
	// Seconds is how long it took, or has taken so far.
	Seconds float64 `json:"seconds"`
	// Tasks counts those of the stages submitted so far.
	Tasks     int `json:"tasks"`
	TasksDone int `json:"tasksDone"`
}

// Monitor follows the statements of one database.
type Monitor struct {
	metrics *metrics

	mu      sync.Mutex
	lastID  int64
	queries []*query // by ID
	ended   int
}

// New returns a monitor that has seen nothing.
func New() *Monitor { return &Monitor{metrics: newMetrics()} }

// Begin notes that a statement starts. It returns the context to run it under, and what to tell how it ended.
func (m *Monitor) Begin(ctx context.Context, source, text string) (_ context.Context, ended func(error)) {
	q := &query{metrics: m.metrics}
	q.Summary = Summary{Source: source, SQL: shorten(text, keptText), State: Running, Start: time.Now()}
	m.metrics.running.Inc()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastID++
	q.ID = m.lastID
	m.queries = append(m.queries, q)
	return scheduler.WithListener(ctx, q), func(err error) { m.end(q, err) }
}

func (m *Monitor) end(q *query, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q.end(err)
	if m.ended == keptQueries {
		oldest := slices.IndexFunc(m.queries, func(q *query) bool { return q.State != Running })
		m.queries = slices.Delete(m.queries, oldest, oldest+1)
	} else {
		m.ended++
	}
}

// Queries lists the statements, the latest first.
func (m *Monitor) Queries() []Summary {
	m.mu.Lock()
	defer m.mu.Unlock()
	list := make([]Summary, 0, len(m.queries))
	for _, q := range slices.Backward(m.queries) {
		summary := q.summary()
		summary.SQL, summary.Error = shorten(summary.SQL, listedText), ""
		list = append(list, summary)
	}
	return list
}

// Query describes one statement, if it is still remembered.
func (m *Monitor) Query(id int64) (_ Detail, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	at := slices.IndexFunc(m.queries, func(q *query) bool { return q.ID == id })
	if at < 0 {
		return Detail{}, false
	}
	return m.queries[at].detail(), true
}

// shorten copies text, so that the rest of a long one can be freed.
func shorten(text string, size int) string {
	if len(text) <= size {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
