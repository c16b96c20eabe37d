package planner

import (
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// Env describes where a query will run.
type Env struct {
	// Slots counts the task slots of all the executors together.
	Slots, Executors int
	// MemoryLimit is the bytes that each executor has for queries.
	MemoryLimit int64
	// Cautious is for a query that has run out of memory once: nothing is then assumed to fit.
	Cautious bool
	// Locate, if set, returns the executors that cache a chunk.
	Locate func(vector.ChunkID) []rdd.Location
	// LocateFile, if set, returns the hosts that hold a file.
	LocateFile func(path string) []rdd.Location
	// CacheFiles lets executors keep the columns that they decode from files.
	CacheFiles bool
	// Interrupted, if set, is called often, and stops the planning by returning an error.
	Interrupted func() error
	Tuning      Tuning
}

// Tuning overrides the planner's choices, so that tests can reach every plan with small tables.
type Tuning struct {
	Join  JoinStrategy
	Build BuildSide
	// Partitions, if not zero, is how many pieces every scan and shuffle is cut into.
	Partitions       int
	NoRuntimeFilters bool
	// Skip has the rewrites to leave out.
	Skip Rewrites
	// AlwaysSplit aggregates below joins wherever that is right, whether or not it pays.
	AlwaysSplit bool
}

// Rewrites is a set of the rewrites that only make a query faster.
type Rewrites uint8

// The rewrites.
const (
	PushFilters Rewrites = 1 << iota
	PruneColumns
	SplitAggregates
)

func (r Rewrites) has(other Rewrites) bool { return r&other != 0 }

// JoinStrategy says how the rows of a join's two sides meet.
type JoinStrategy uint8

// The strategies. A join without keys is always broadcast.
const (
	JoinAuto JoinStrategy = iota
	JoinBroadcast
	JoinPartitioned
)

// BuildSide says which side of a join becomes its table.
type BuildSide uint8

// The sides.
const (
	BuildAuto BuildSide = iota
	BuildLeft
	BuildRight
)

// RunShuffle runs a shuffle as a job, and returns what it was measured to hold.
type RunShuffle func(*rdd.ShuffleDependency) (*rdd.ShuffleStats, error)

// Lineage is a query whose shuffles have all run.
type Lineage struct {
	// Result's partitions, in order, are the query's rows.
	Result rdd.RDD
	// Limit is how many of those rows to deliver before cancelling the rest, or -1 for all.
	Limit int64
	// Indeterminate is set when computing a partition of Result again may give other rows.
	Indeterminate bool

	stages []*stage
}

// Lower plans a query a stage at a time: it hands each shuffle to run, and
// plans the rest from the sizes that come back. With a nil run it goes by
// estimates alone, and the lineage is good only for [Lineage.Explain].
func Lower(q *plan.Query, env Env, run RunShuffle) (_ *Lineage, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abandoned:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	ids := *q.IDs
	estimates := newEstimator()
	estimates.interrupted = env.Interrupted
	root, err := optimize(q.Root, &ids, estimates, env.Tuning)
	if err != nil {
		return nil, err
	}
	l := &lowerer{Env: env, estimator: estimates, ids: &ids, runShuffle: run}
	result, limit := l.result(root, q.Root.Columns())
	return &Lineage{Result: result.rdd, Limit: limit, Indeterminate: result.indeterminate, stages: l.stages}, nil
}

// abandoned unwinds the lowering at once when a stage fails or the query is cancelled, since planning the rest of a large query takes time.
type abandoned struct{ err error }

// watch is what every part of the planner has, to notice that the query has been cancelled.
type watch struct{ interrupted func() error }

func (w watch) check() {
	if w.interrupted != nil {
		if err := w.interrupted(); err != nil {
			panic(abandoned{err})
		}
	}
}
