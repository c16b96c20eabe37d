package scheduler

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

var (
	errBroken = errors.New("broken on purpose")
	oneBigInt = []vector.Type{vector.BigIntType}
)

func init() {
	gob.Register(&numbers{})
	gob.Register(&shuffled{})
	gob.Register(byHash{})
	gob.Register(collect{})
}

func must(t interface {
	Helper()
	Fatal(...any)
}, err error,
) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func chunkOf(budget *vector.Budget, values []int64) (*vector.Chunk, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, oneBigInt, vector.Transient)
	if err := builder.Append(&vector.Batch{Len: len(values), Cols: []vector.Vector{vector.OfUnboundedInts(values)}}); err != nil {
		return nil, err
	}
	return builder.Finish(nil)
}

func valuesOf(v *vector.Vector) []int64 {
	values := make([]int64, v.Len)
	v.CopyInts(values)
	return values
}

func readAll(result *Result) (values []int64, err error) {
	for {
		chunk, err := result.Next()
		if chunk == nil {
			return values, err
		}
		values = append(values, valuesOf(&chunk.Cols[0].Vector)...)
		chunk.Release()
	}
}

func upTo(n int) []int64 {
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(i)
	}
	return values
}

type readerFunc func() (*vector.Batch, error)

func (f readerFunc) Next() (*vector.Batch, error) { return f() }

func readerOf(task rdd.TaskContext, values []int64) rdd.BatchReader {
	return readerFunc(func() (*vector.Batch, error) {
		n := min(len(values), vector.BatchSize)
		if err := task.Yield(); err != nil || n == 0 {
			return nil, err
		}
		batch := &vector.Batch{Len: n, Cols: []vector.Vector{vector.OfUnboundedInts(values[:n])}}
		values = values[n:]
		return batch, nil
	})
}

// numbers counts from zero, Each to a partition.
type numbers struct {
	rdd.Base
	Parts, Each int
}

func count(parts, each int) *numbers { return &numbers{rdd.NewBase(), parts, each} }

func (n *numbers) NumPartitions() int           { return n.Parts }
func (*numbers) Dependencies() []rdd.Dependency { return nil }

func (n *numbers) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	values := upTo(n.Each)
	for i := range values {
		values[i] += int64(part * n.Each)
	}
	return readerOf(task, values), nil
}

// shuffled is the reduce side of a shuffle.
type shuffled struct {
	rdd.Base
	Shuffle *rdd.ShuffleDependency
	Splits  []rdd.Split
}

func reduce(shuffle *rdd.ShuffleDependency, parts int) *shuffled {
	return &shuffled{rdd.NewBase(), shuffle, rdd.Coalesce(shuffle, nil, parts)}
}

func (s *shuffled) NumPartitions() int { return len(s.Splits) }

func (s *shuffled) Dependencies() []rdd.Dependency {
	return []rdd.Dependency{rdd.ShuffleRead{Shuffle: s.Shuffle, Splits: s.Splits}}
}

func (s *shuffled) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	values, err := readSplit(task, s.Shuffle, s.Splits[part])
	return readerOf(task, values), err
}

func readSplit(task rdd.TaskContext, shuffle *rdd.ShuffleDependency, split rdd.Split) (values []int64, err error) {
	blocks, err := task.ReadShuffle(shuffle, split)
	for _, block := range blocks {
		for _, segment := range block.Segments {
			all := valuesOf(&segment.Chunk.Cols[0].Vector)
			values = append(values, all[segment.Offsets[split.FirstBucket]:segment.Offsets[split.EndBucket]]...)
		}
	}
	return values, err
}

// computed is an outline with a function for its rows. It cannot be encoded.
type computed struct {
	*outline
	compute func(task rdd.TaskContext, part int) ([]int64, error)
}

func (o *outline) with(compute func(task rdd.TaskContext, part int) ([]int64, error)) *computed {
	return &computed{o, compute}
}

func (c *computed) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	values, err := c.compute(task, part)
	return readerOf(task, values), err
}

const testBuckets = 8

// byHash writes a segment for each batch, and samples the first value of each.
type byHash struct{}

func hashShuffle(r rdd.RDD) *rdd.ShuffleDependency { return rdd.NewShuffle(r, byHash{}, testBuckets) }

func (byHash) Write(task rdd.TaskContext, input rdd.BatchReader) (*vector.Block, []uint64, error) {
	return writeBlock(task, input, func(batch *vector.Batch) []uint64 {
		hashes := make([]uint64, batch.Len)
		vector.Hash(hashes, &batch.Cols[0], task.Arena().Buffer())
		return hashes
	})
}

// roundRobin deals rows out from a bucket that changes with every call, so it is indeterminate.
type roundRobin struct{ start func() int }

func (r roundRobin) Write(task rdd.TaskContext, input rdd.BatchReader) (*vector.Block, []uint64, error) {
	return writeBlock(task, input, func(batch *vector.Batch) []uint64 {
		routes, start := make([]uint64, batch.Len), r.start()
		for i := range routes {
			routes[i] = uint64(start + i)
		}
		return routes
	})
}

func writeBlock(task rdd.TaskContext, input rdd.BatchReader, route func(*vector.Batch) []uint64) (*vector.Block, []uint64, error) {
	block := new(vector.Block)
	var sample []uint64
	err := rdd.Drain(input, func(batch *vector.Batch) error {
		values, routes := valuesOf(&batch.Cols[0]), route(batch)
		ordered, offsets := []int64{}, []int32{0}
		for bucket := range uint64(testBuckets) {
			for i, value := range values {
				if routes[i]%testBuckets == bucket {
					ordered = append(ordered, value)
				}
			}
			offsets = append(offsets, int32(len(ordered)))
		}
		chunk, err := chunkOf(task.Arena().Budget(), ordered)
		if err == nil {
			block.Segments = append(block.Segments, vector.Segment{Chunk: chunk, Offsets: offsets})
			sample = append(sample, uint64(values[0]))
		}
		return err
	})
	if err != nil {
		block.Release()
		return nil, nil, err
	}
	return block, sample, nil
}

// collect emits a chunk for each batch.
type collect struct{}

func (collect) Run(task rdd.TaskContext, input rdd.BatchReader, emit func(*vector.Chunk) error) error {
	return rdd.Drain(input, func(batch *vector.Batch) error {
		chunk, err := chunkOf(task.Arena().Budget(), valuesOf(&batch.Cols[0]))
		if err != nil {
			return err
		}
		return emit(chunk)
	})
}

// cluster is a scheduler with real executors, e0 on h0 and so on. When the test
// ends it checks that no query left anything behind.
type cluster struct {
	testing.TB
	*Scheduler
	*LocalBackend
	memory  int64
	budgets []*vector.Budget
	// cachesColumns is set by tests that leave columns in the cache.
	cachesColumns bool
}

type clusterConfig struct {
	Config
	LocalConfig
	executors, slots int
	memory           int64
}

func newCluster(t testing.TB, config clusterConfig) *cluster {
	c := &cluster{TB: t, LocalBackend: NewLocalBackend(config.LocalConfig), memory: config.memory}
	if c.memory == 0 {
		c.memory = 1 << 30
	}
	c.Scheduler = New(config.Config, c.LocalBackend)
	for range max(config.executors, 1) {
		c.grow(max(config.slots, 1))
	}
	t.Cleanup(func() {
		checkIdle(t, c.Scheduler)
		if !c.cachesColumns {
			equal(t, "memory in use after the last query", c.used(), 0)
		}
		c.Close()
		equal(t, "memory in use after closing", c.used(), 0)
	})
	return c
}

func (c *cluster) grow(slots int) {
	n, budget := len(c.budgets), vector.NewBudget(c.memory)
	c.budgets = append(c.budgets, budget)
	err := c.AddExecutor(ExecutorConfig{ID: rdd.ExecutorID(fmt.Sprint("e", n)), Host: fmt.Sprint("h", n), Slots: slots, Budget: budget})
	if err != nil {
		c.Error(err)
	}
}

func (c *cluster) used() (bytes int64) {
	for _, budget := range c.budgets {
		bytes += budget.Used()
	}
	return bytes
}

func (c *cluster) query() *Query {
	q := c.NewQuery(context.Background())
	c.Cleanup(q.Close)
	return q
}

func rowsIn(q *Query, r rdd.RDD) ([]int64, error) {
	result, err := q.Run(r, collect{})
	if err != nil {
		return nil, err
	}
	return readAll(result)
}

// rows runs r as a query of its own.
func (c *cluster) rows(r rdd.RDD) ([]int64, error) {
	q := c.query()
	defer q.Close()
	return rowsIn(q, r)
}

// expectNumbers checks that r has the numbers below n, once each.
func (c *cluster) expectNumbers(q *Query, r rdd.RDD, n int) {
	c.Helper()
	got, err := rowsIn(q, r)
	must(c, err)
	if slices.Sort(got); !slices.Equal(got, upTo(n)) {
		c.Fatalf("got %d rows that are not the numbers below %d", len(got), n)
	}
}

func (c *cluster) materialize(q *Query, shuffle *rdd.ShuffleDependency) *rdd.ShuffleStats {
	c.Helper()
	must(c, q.Submit(shuffle))
	finished, stats, err := q.Wait()
	must(c, err)
	equal(c, "the finished shuffle", finished, shuffle)
	return stats
}

// bothWays runs a test by pointer and through the encoding.
func bothWays(t *testing.T, test func(t *testing.T, local LocalConfig)) {
	t.Run("direct", func(t *testing.T) { test(t, LocalConfig{}) })
	t.Run("wire", func(t *testing.T) { test(t, LocalConfig{Wire: true}) })
}
