package dataset

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"slices"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	arrowrecords "github.com/volleysql/volley/storage/records"
	"github.com/volleysql/volley/vector"
)

var errClosed = errors.New("the session is closed")

// Session makes RDDs on one database. It keeps their tables, shuffles and cached partitions until it is closed.
type Session struct {
	db *volley.Connector

	// mu is held while lineage is built, which may run a query's shuffles.
	mu    sync.Mutex
	plans []*volley.Plan
	// built is good for as long as none of holders has failed.
	built   map[*RDD]lineage
	holders []*scheduler.Query
	closed  bool
}

// lineage is an RDD as the scheduler knows it.
type lineage struct {
	rdd.RDD
	indeterminate bool
}

// NewSession returns a session, which the caller closes before the database.
func NewSession(db *volley.Connector) *Session { return &Session{db: db, built: map[*RDD]lineage{}} }

// Close frees what the session keeps.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget()
	for _, plan := range s.plans {
		plan.Close()
	}
	s.plans, s.closed = nil, true
}

func (s *Session) forget() {
	for _, holder := range s.holders {
		holder.Close()
	}
	s.holders = nil
	clear(s.built)
}

// Query returns the rows of a query, over the tables as they are now. It runs nothing.
func (s *Session) Query(query string, args ...any) (*RDD, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	plan, err := s.db.Plan(query, args...)
	if err != nil {
		return nil, err
	}
	s.plans = append(s.plans, plan)
	return &RDD{session: s, schema: plan.Schema(), build: func(ctx context.Context) (lineage, error) {
		lowered, err := plan.Lower(ctx)
		if err != nil {
			return lineage{}, err
		}
		s.holders = append(s.holders, lowered.Jobs)
		return lineage{lowered.RDD, lowered.Indeterminate}, nil
	}}, nil
}

// FromRecords returns a copy of some records' rows. The driver keeps it, so no executor's loss loses it.
func (s *Session) FromRecords(ctx context.Context, schema *arrow.Schema, records ...arrow.Record) (*RDD, error) {
	fields, err := arrowrecords.Schema(schema)
	if err != nil {
		return nil, err
	}
	// A plan keeps its version of a table, so the name is needed only for a moment.
	name := "records_" + rand.Text()
	err = s.db.CreateTable(ctx, name, fields, 1, func(_ int, add func(*vector.Batch) error) (err error) {
		for i := 0; i < len(records) && err == nil; i++ {
			err = arrowrecords.EachBatch(records[i], fields, add)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r, err := s.Query("SELECT * FROM " + name)
	return r, errors.Join(err, s.execute(context.WithoutCancel(ctx), "DROP TABLE "+name))
}

func (s *Session) execute(ctx context.Context, text string) error {
	conn, err := s.db.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	statement, err := conn.Prepare(text)
	if err != nil {
		return err
	}
	defer statement.Close()
	_, err = statement.(driver.StmtExecContext).ExecContext(ctx, nil)
	return err
}

// lineage returns r's, which is built once. The caller holds the lock.
func (s *Session) lineage(ctx context.Context, r *RDD) (l lineage, err error) {
	l, known := s.built[r]
	if known {
		return l, nil
	}
	if l, err = r.build(ctx); err != nil {
		return l, err
	}
	s.built[r] = l
	return l, nil
}

// keep has the session hold what is computed of an RDD's lineage. The caller holds the lock.
func (s *Session) keep(r rdd.RDD) error {
	holder, err := s.db.NewJobs(context.Background())
	if err != nil {
		return err
	}
	s.holders = append(s.holders, holder)
	return holder.Hold(r)
}

// prepare returns r's lineage, which jobs then holds, so that it fails if a plan in it stops being right.
func (s *Session) prepare(ctx context.Context, r *RDD, jobs *scheduler.Query) (rdd.RDD, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.closed {
		l, err := s.lineage(ctx, r)
		if err == nil {
			err = jobs.Hold(l.RDD)
		}
		if err != nil || !slices.ContainsFunc(s.holders, func(holder *scheduler.Query) bool { return holder.Err() != nil }) {
			return l.RDD, err
		}
		s.forget()
	}
	return nil, errClosed
}
