package scheduler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// script is a backend that runs nothing: the test says how each task ends. Time is simulated.
type script struct {
	*testing.T
	*Scheduler
	driver  Driver
	budget  *vector.Budget
	queries []*Query

	mu       sync.Mutex
	running  []*Task
	launches map[string]int
	signals  map[TaskID][]Signal
	blocks   map[blockstore.BlockID]rdd.ExecutorID
}

const (
	localityWait = 10 * time.Millisecond
	timeSlice    = 5 * time.Millisecond
	resultBuffer = 1024
)

// scripted runs a test with executors given as "id@host*slots", and then checks that nothing is left.
func scripted(t *testing.T, executors string, test func(s *script)) {
	synctest.Test(t, func(t *testing.T) {
		s := &script{
			T: t, budget: vector.NewBudget(1 << 30),
			launches: map[string]int{}, signals: map[TaskID][]Signal{}, blocks: map[blockstore.BlockID]rdd.ExecutorID{},
		}
		s.Scheduler = New(Config{LocalityWait: localityWait, TimeSlice: timeSlice, ResultBuffer: resultBuffer}, s)
		for spec := range strings.FieldsSeq(executors) {
			s.add(spec)
		}
		defer s.shutDown()
		test(s)
	})
}

func (s *script) shutDown() {
	for _, q := range s.queries {
		go q.Close()
	}
	synctest.Wait()
	for _, task := range s.all() {
		if !s.got(task, Kill) {
			s.Errorf("%s outlived its query", label(task))
		}
		s.succeed(task)
	}
	synctest.Wait()
	checkIdle(s.T, s.Scheduler)
	if len(s.blocks) > 0 || s.budget.Used() > 0 {
		s.Errorf("%d blocks and %d bytes are left", len(s.blocks), s.budget.Used())
	}
	s.Close()
}

// checkIdle fails if the scheduler remembers anything of the queries that it ran.
func checkIdle(t testing.TB, s *Scheduler) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle()
	busy := 0
	for _, e := range s.tasks.executors {
		busy += e.Slots - e.free
	}
	for what, n := range map[string]int{
		"jobs": len(s.dag.jobs), "map stages": len(s.dag.mapStages), "started stages": len(s.dag.started),
		"caches": len(s.dag.cacheUsers), "shuffles": len(s.outputs.shuffles), "pools": len(s.tasks.pools),
		"tasks": len(s.tasks.live), "slots": busy, "requests to pause": s.tasks.pausing,
	} {
		if n != 0 {
			t.Errorf("%d %s are left", n, what)
		}
	}
	if s.tasks.timer != nil {
		t.Error("a timer is left")
	}
}

func (s *script) Start(driver Driver)            { s.driver = driver }
func (*script) DropStage(StageID)                {}
func (*script) CachedBytes(rdd.ExecutorID) int64 { return 0 }
func (*script) Stop()                            {}

func (s *script) Launch(task *Task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = append(s.running, task)
	s.launches[label(task)]++
}

func (s *script) Signal(task *Task, signal Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.signals[task.ID] = append(s.signals[task.ID], signal)
}

func (s *script) DropBlock(_ rdd.ExecutorID, block blockstore.BlockID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.blocks, block)
}

func (s *script) DropShuffle(shuffle rdd.ShuffleID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for block := range s.blocks {
		if block.Shuffle == int64(shuffle) {
			delete(s.blocks, block)
		}
	}
}

func (s *script) DropCached(keys []blockstore.Key) {
	for _, key := range keys {
		for _, holder := range s.driver.CacheLocations(key) {
			s.driver.CacheChanged(holder.Executor, key, false)
		}
	}
}

func (s *script) add(spec string) {
	var id, host string
	var slots int
	_, err := fmt.Sscan(strings.NewReplacer("@", " ", "*", " ").Replace(spec), &id, &host, &slots)
	must(s, err)
	must(s, s.driver.ExecutorAdded(ExecutorInfo{ID: rdd.ExecutorID(id), Host: host, Slots: slots}))
}

func (s *script) query() *Query { return s.queryIn(context.Background()) }

func (s *script) queryIn(ctx context.Context) *Query {
	s.queries = append(s.queries, s.NewQuery(ctx))
	return s.queries[len(s.queries)-1]
}

// run starts a result job in a query of its own.
func (s *script) run(r rdd.RDD) *Result { return s.runIn(s.query(), r) }

func (s *script) runIn(q *Query, r rdd.RDD) *Result {
	s.Helper()
	result, err := q.Run(r, nil)
	must(s, err)
	return result
}

func (s *script) all() []*Task {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.running)
}

func (s *script) got(task *Task, signal Signal) bool {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.signals[task.ID], signal)
}

// label names a task by its stage's last RDD and its partition.
func label(task *Task) string {
	r := task.Stage.RDD
	if cache, ok := r.(*rdd.Cache); ok {
		r = cache.Parent
	}
	return fmt.Sprint(r, task.Partition)
}

// expect checks the tasks that have neither ended nor been killed, in any order.
// Each is written "name0", or "name0@executor" where the place matters.
func (s *script) expect(want string) {
	s.Helper()
	var got []string
	for _, task := range s.all() {
		if !s.got(task, Kill) {
			name := strings.ReplaceAll(label(task), " ", "")
			if strings.Contains(want, "@") {
				name += "@" + string(task.Executor)
			}
			got = append(got, name)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
		s.Fatalf("running %v, want [%s]", got, want)
	}
}

// task returns the last launched of the running tasks with a name such as "name0".
func (s *script) task(name string) *Task {
	s.Helper()
	for _, task := range slices.Backward(s.all()) {
		if strings.ReplaceAll(label(task), " ", "") == name {
			return task
		}
	}
	s.Fatalf("%s is not running", name)
	return nil
}

func (s *script) report(task *Task, status *TaskStatus) {
	s.mu.Lock()
	s.running = without(s.running, task)
	if status.Output != nil {
		s.blocks[status.Output.Block] = task.Executor
	}
	s.mu.Unlock()
	status.Task = task.ID
	s.driver.TaskFinished(status)
}

// succeed ends a task. A map task has written one row to each bucket, and a result task yields its partition's number.
func (s *script) succeed(task *Task) {
	if shuffle := task.Stage.ShuffleMap; shuffle != nil {
		s.write(task, slices.Repeat([]int64{1}, shuffle.Buckets)...)
		return
	}
	s.report(task, &TaskStatus{
		Chunks: []*vector.Chunk{s.chunk(int64(task.Partition))}, Rows: []*RowCount{{task.Stage.RDD.ID(), 1}},
	})
}

// write ends a map task with the given rows, of ten bytes, in each bucket.
func (s *script) write(task *Task, rows ...int64) {
	s.report(task, &TaskStatus{Output: mapOutput(task, rows...), Rows: []*RowCount{{task.Stage.RDD.ID(), 1}}})
}

func mapOutput(task *Task, rows ...int64) *MapStatus {
	output := &MapStatus{
		Executor: task.Executor, Offsets: []int64{0},
		Block: blockstore.BlockID{Shuffle: int64(task.Stage.ShuffleMap.Shuffle), Attempt: int64(task.ID)},
	}
	for i, n := range rows {
		output.Offsets = append(output.Offsets, output.Offsets[i]+n)
		output.Bytes += 10 * n
	}
	return output
}

// finish has the named tasks succeed, one after another.
func (s *script) finish(names string) {
	s.Helper()
	for name := range strings.FieldsSeq(names) {
		s.succeed(s.task(name))
	}
}

// finishAll has tasks succeed until there are none.
func (s *script) finishAll() {
	for tasks := s.all(); len(tasks) > 0; tasks = s.all() {
		s.succeed(tasks[0])
	}
}

func (s *script) fail(task *Task, err error) { s.report(task, &TaskStatus{Err: err}) }

func (s *script) failFetch(task *Task, shuffle *rdd.ShuffleDependency, from rdd.ExecutorID) {
	s.fail(task, &FetchError{Shuffle: shuffle.ID, Executor: from, Cause: errBroken})
}

// stream has a result task hand over more than its buffer: copies of one value.
func (s *script) stream(task *Task, value int64) {
	s.driver.TaskPaused(task.ID, []*vector.Chunk{s.chunk(slices.Repeat([]int64{value}, resultBuffer)...)})
}

func (s *script) chunk(values ...int64) *vector.Chunk {
	chunk, err := chunkOf(s.budget, values)
	must(s, err)
	return chunk
}

func (s *script) cache(executor rdd.ExecutorID, r rdd.RDD, parts ...int) {
	for _, part := range parts {
		s.driver.CacheChanged(executor, partitionKey(r.ID(), part), true)
	}
}

func (s *script) expectRows(result *Result, want ...int64) {
	s.Helper()
	got, err := readAll(result)
	if err != nil || !slices.Equal(got, want) {
		s.Fatalf("got rows %v and error %v, want %v", got, err, want)
	}
}

func (s *script) expectError(result *Result, want error) error {
	s.Helper()
	_, err := readAll(result)
	if !errors.Is(err, want) {
		s.Fatalf("got error %v, want %v", err, want)
	}
	return err
}

// outline is an RDD that is never computed.
type outline struct {
	rdd.Base
	name         string
	parts        int
	dependencies []rdd.Dependency
	locate       func(part int) []rdd.Location
	listings     int
}

// lineage returns an outline whose parents are RDDs, shuffles and dependencies.
func lineage(name string, parts int, parents ...any) *outline {
	o := &outline{Base: rdd.NewBase(), name: name, parts: parts}
	for _, parent := range parents {
		switch parent := parent.(type) {
		case rdd.RDD:
			o.dependencies = append(o.dependencies, rdd.Narrow{Parent: parent})
		case *rdd.ShuffleDependency:
			o.dependencies = append(o.dependencies, rdd.ShuffleRead{Shuffle: parent})
		case rdd.Dependency:
			o.dependencies = append(o.dependencies, parent)
		}
	}
	return o
}

func shuffleOf(r rdd.RDD) *rdd.ShuffleDependency { return rdd.NewShuffle(r, nil, 2) }

func indeterminate(r rdd.RDD) *rdd.ShuffleDependency {
	shuffle := shuffleOf(r)
	shuffle.Indeterminate = true
	return shuffle
}

// at gives the partitions in turn the preferences written as "executor@host" or "@host".
func (o *outline) at(places string) *outline {
	fields := strings.Fields(places)
	o.locate = func(part int) []rdd.Location {
		executor, host, _ := strings.Cut(fields[part%len(fields)], "@")
		return []rdd.Location{{Host: host, Executor: rdd.ExecutorID(executor)}}
	}
	return o
}

func (o *outline) String() string     { return o.name }
func (o *outline) NumPartitions() int { return o.parts }

func (o *outline) Dependencies() []rdd.Dependency {
	o.listings++
	return o.dependencies
}

func (o *outline) PreferredLocations(part int) []rdd.Location {
	if o.locate == nil {
		return nil
	}
	return o.locate(part)
}

func (*outline) Compute(rdd.TaskContext, int) (rdd.BatchReader, error) { return nil, errBroken }
