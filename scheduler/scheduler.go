package scheduler

import (
	"cmp"
	"sync"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// Config tunes a scheduler. The zero value of each field picks its default.
type Config struct {
	// LocalityWait is how long tasks pass up free slots, first for an executor that
	// caches their data and then for a host that has it. The default is 100 ms,
	// and a negative value means no wait.
	LocalityWait time.Duration
	// ReducerWait takes its place for a stage that is placed only by its shuffled
	// input. The default is no wait, since in one process that is as near from anywhere.
	ReducerWait time.Duration
	// TimeSlice is how long a query with no slot waits before it takes another's
	// only one. The default is 20 ms.
	TimeSlice time.Duration
	// ResultBuffer is the bytes that a result task holds before it streams. The
	// default is 8 MiB, or a sixty-fourth of a slot's memory if that is less.
	ResultBuffer int64
	// ExecutorWait is how long jobs wait while there is no executor, before they
	// fail with [ErrNoExecutors]. The default is to wait for good.
	ExecutorWait time.Duration
}

const (
	maxTaskFailures  = 4  // of one partition in one task set
	maxStageFailures = 4  // attempts in a row that end in a fetch failure
	youngSlices      = 5  // time slices for which a query counts as young
	maxTaskLosses    = 16 // executors that end while they run one partition, which by then is the likely cause
)

// Scheduler runs the jobs of any number of queries. It is safe for concurrent use.
type Scheduler struct {
	config  Config
	backend SchedulerBackend
	// These two have locks of their own, which are taken last.
	outputs *mapOutputTrackerMaster
	cached  *cacheTracker

	mu     sync.Mutex
	dag    *dagScheduler
	tasks  *taskScheduler
	closed bool
	// taskEnded wakes the queries that are closing.
	taskEnded sync.Cond
}

// New returns a scheduler, and starts backend.
func New(config Config, backend SchedulerBackend) *Scheduler {
	config.LocalityWait = cmp.Or(config.LocalityWait, 100*time.Millisecond)
	config.TimeSlice = cmp.Or(config.TimeSlice, 20*time.Millisecond)
	s := &Scheduler{config: config, backend: backend, outputs: newMapOutputTrackerMaster(), cached: newCacheTracker()}
	s.taskEnded.L = &s.mu
	s.tasks = newTaskScheduler(s)
	s.dag = newDAGScheduler(s)
	backend.Start(driver{s})
	return s
}

// settle starts and stops whatever the events so far call for.
func (s *Scheduler) settle() {
	s.failStranded()
	s.dag.reconcile()
	s.tasks.dispatch()
	s.dismissIdle()
}

// unlock ends an event.
func (s *Scheduler) unlock() {
	defer s.mu.Unlock()
	s.settle()
}

// Close fails the queries that are running, and stops the backend. Each query
// still has to be closed.
func (s *Scheduler) Close() {
	s.mu.Lock()
	s.closed = true
	for len(s.dag.jobs) > 0 {
		s.dag.failQuery(s.dag.jobs[0].query, ErrClosed)
	}
	s.unlock()
	s.backend.Stop()
}

// Slots returns the number of tasks that can run at once.
func (s *Scheduler) Slots() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tasks.slots
}

// Executors returns the executors that take tasks, oldest first.
func (s *Scheduler) Executors() []ExecutorInfo {
	s.mu.Lock()
	defer s.mu.Unlock()
	infos := make([]ExecutorInfo, len(s.tasks.executors))
	for i, e := range s.tasks.executors {
		infos[i] = e.ExecutorInfo
	}
	return infos
}

// Locate returns the executors that cache any column of a chunk, in the order
// in which they came to. The result must not be changed.
func (s *Scheduler) Locate(chunk vector.ChunkID) []rdd.Location {
	return s.cached.locate(blockstore.Key{Chunk: chunk})
}

// DropChunks removes the columns of chunks from every cache.
func (s *Scheduler) DropChunks(chunks ...vector.ChunkID) {
	keys := make([]blockstore.Key, len(chunks))
	for i, chunk := range chunks {
		keys[i].Chunk = chunk
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backend.DropCached(keys)
}

// driver keeps the events of [Driver] out of the Scheduler's own methods.
type driver struct{ *Scheduler }

func (d driver) TaskPaused(id TaskID, chunks []*vector.Chunk) {
	d.mu.Lock()
	defer d.unlock()
	t := d.tasks.live[id]
	if t == nil || t.abandoned {
		releaseChunks(chunks)
		return
	}
	d.tasks.pause(t)
	if len(chunks) > 0 {
		d.dag.taskStreamed(t, chunks)
	}
}

func (d driver) TaskFinished(status *TaskStatus) {
	d.mu.Lock()
	defer d.unlock()
	t := d.tasks.live[status.Task]
	if t == nil { // reported before
		releaseChunks(status.Chunks)
		return
	}
	d.tasks.finish(t)
	t.announce(status)
	d.dag.taskFinished(t, status)
	d.taskEnded.Broadcast()
}

func (d driver) MapOutputs(shuffle rdd.ShuffleID) []*MapStatus { return d.outputs.lookUp(shuffle) }

func (d driver) CacheChanged(executor rdd.ExecutorID, key blockstore.Key, held bool) {
	d.cached.update(executor, key, held)
}

func (d driver) CacheLocations(key blockstore.Key) []rdd.Location { return d.cached.locate(key) }
