package volley

import (
	"strconv"
	"sync/atomic"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/parquet"
	"github.com/volleysql/volley/vector"
)

// database is what the connections of one sql.DB share.
type database struct {
	config Config
	// budget pays for the tables and for every executor, so that memory goes where it is needed.
	budget    *vector.Budget
	files     parquet.Reader
	catalog   *storage.Catalog
	backend   *scheduler.LocalBackend
	scheduler *scheduler.Scheduler
	admission admission
	closed    atomic.Bool
}

// variation makes a database do the same work another way. Tests compare the answers.
type variation struct {
	backend   scheduler.LocalConfig
	scheduler scheduler.Config
	tuning    planner.Tuning
}

func openDatabase(config Config) (_ *database, err error) {
	defer recoverInto(&err)
	if config, err = config.withDefaults(); err != nil {
		return nil, err
	}
	db := &database{config: config, budget: vector.NewBudget(config.MemoryLimit)}
	db.catalog = storage.NewCatalog(storage.Options{Budget: db.budget, OpenFiles: db.files.Open, ChunksFreed: db.uncache})
	db.budget.Configure(config.Threads, config.TempDir)
	if config.Cluster != nil {
		db.scheduler, err = config.Cluster.Start(db.budget, db.catalog)
	} else {
		err = db.startExecutors()
	}
	if err != nil {
		db.catalog.Close()
		return nil, err
	}
	return db, nil
}

// startExecutors starts the scheduler, with its executors in this process.
func (db *database) startExecutors() error {
	local := db.config.variation.backend
	local.OnDecode = func(r rdd.RDD) error {
		exec.Attach(r, db.catalog)
		return nil
	}
	db.backend = scheduler.NewLocalBackend(local)
	db.scheduler = scheduler.New(db.config.variation.scheduler, db.backend)
	for i := range db.config.Executors {
		err := db.backend.AddExecutor(scheduler.ExecutorConfig{
			ID: rdd.ExecutorID(strconv.Itoa(i)), Host: "localhost", Budget: db.budget,
			Slots: (db.config.Threads + i) / db.config.Executors, // these add up to Threads
		})
		if err != nil {
			db.scheduler.Close()
			return err
		}
	}
	return nil
}

func (db *database) close() {
	if db.closed.CompareAndSwap(false, true) {
		db.scheduler.Close()
		db.catalog.Close()
	}
}

func (db *database) check() error {
	if db.closed.Load() {
		return errClosed
	}
	return nil
}

// change stores rows in the catalog. If the database closed meanwhile, nobody else would free them.
func (db *database) change(store func() error) error {
	err := store()
	if db.closed.Load() {
		db.catalog.Close()
		return errClosed
	}
	return err
}

func (db *database) checkUnused(name string) error {
	if db.catalog.Has(name) {
		return sqlerr.New(sqlerr.TableExists, "a table or view named %q already exists", name)
	}
	return nil
}

func (db *database) uncache(ids []vector.ChunkID) { db.scheduler.DropChunks(ids...) }

// plannerEnv describes the executors as they are now.
func (db *database) plannerEnv(why purpose) planner.Env {
	env := planner.Env{
		Locate:     db.scheduler.Locate,
		CacheFiles: !db.config.NoCache && why != forTable, // a table would hold the same rows again
		Tuning:     db.config.variation.tuning,
	}
	for _, executor := range db.scheduler.Executors() {
		env.Executors++
		env.Slots += executor.Slots
	}
	env.Executors, env.Slots = max(env.Executors, 1), max(env.Slots, 1)
	env.MemoryLimit = db.budget.ForQueries() / int64(env.Executors)
	if db.config.Cluster != nil {
		env.MemoryLimit = db.executorMemory()
	}
	return env
}
