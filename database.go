package volley

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/durable"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/storage/ipc"
	"github.com/volleysql/volley/storage/parquet"
	"github.com/volleysql/volley/storage/text"
	"github.com/volleysql/volley/vector"
)

// database is what the connections of one sql.DB share.
type database struct {
	config Config
	// budget pays for the tables and for every executor, so that memory goes where it is needed.
	budget    *vector.Budget
	files     *files.Reader
	catalog   *storage.Catalog
	backend   *scheduler.LocalBackend
	scheduler *scheduler.Scheduler
	admission admission
	closed    atomic.Bool
	// defaults is the session that each connection starts with.
	defaults session
	// connections is a set of *conn, and dataPaths of the paths of file tables.
	connections, dataPaths sync.Map
	lastConnection         atomic.Uint64
}

// variation makes a database do the same work another way. Tests compare the answers.
type variation struct {
	backend   scheduler.LocalConfig
	scheduler scheduler.Config
	tuning    planner.Tuning
}

func openDatabase(config Config) (_ *database, err error) {
	defer sqlerr.Recover(&err)
	if config, err = config.withDefaults(); err != nil {
		return nil, err
	}
	db := &database{config: config, budget: vector.NewBudget(config.MemoryLimit)}
	if db.defaults, err = newSession(&config); err != nil {
		return nil, err
	}
	db.files = &files.Reader{Formats: fileFormats, Budget: db.budget, Stdin: config.Stdin, Threads: config.Threads, NoCache: config.NoCache}
	options := storage.Options{Budget: db.budget, ChunksFreed: db.uncache}
	if config.Folder != "" {
		if options.Store, err = durable.Open(config.Folder, config.ReadOnly); err != nil {
			return nil, err
		}
	}
	db.catalog = storage.NewCatalog(options)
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
	if err := db.prepareDefaultDatabase(); err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

var fileFormats = []*files.Format{parquet.Format, ipc.Format, text.JSON, text.CSV}

// prepareDefaultDatabase creates the database that connections start in, if need be.
func (db *database) prepareDefaultDatabase() error {
	tx, err := db.catalog.Begin()
	if err != nil {
		return err
	}
	name := storage.Name{Database: db.defaults.database}
	exists := tx.Peek(name) != nil
	if tx.Rollback(); exists || isInformationSchema(name.Database) {
		return nil
	}
	return db.create(context.Background(), &storage.Entry{Name: name, Kind: storage.Database})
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
		db.files.Close()
	}
}

func (db *database) check() error {
	if db.closed.Load() {
		return errClosed
	}
	return nil
}

// nameOf returns the full name of a table that Go code names.
func (db *database) nameOf(table string) storage.Name {
	return storage.Name{Database: db.defaults.database, Table: table}
}

// create commits an entry whose name has to be free.
func (db *database) create(ctx context.Context, entry *storage.Entry) error {
	tx, err := db.catalog.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Lock(ctx, entry.Name); err != nil {
		return err
	}
	if err := checkFree(tx, entry.Name); err != nil {
		return err
	}
	tx.Put(entry.Name, entry)
	return tx.Commit(ctx)
}

// policy says which paths statements may reach.
func (db *database) policy() *files.Policy {
	if !db.config.RestrictFiles {
		return nil
	}
	policy := &files.Policy{Write: db.config.AllowPaths, Deny: []string{db.config.Folder}}
	for path := range db.dataPaths.Range {
		policy.Read = append(policy.Read, path.(string))
	}
	return policy
}

func (db *database) uncache(ids []vector.ChunkID) { db.scheduler.DropChunks(ids...) }

// plannerEnv describes the executors as they are now.
func (db *database) plannerEnv(why purpose) planner.Env {
	env := planner.Env{
		Locate:     db.scheduler.Locate,
		LocateFile: db.scheduler.LocateFile,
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
