package scheduler

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// countedCache returns a cache of numbers, and the count of partitions that were computed for it.
func countedCache(parts, each int, parents ...any) (*rdd.Cache, *atomic.Int32) {
	computations := new(atomic.Int32)
	return rdd.NewCache(lineage("source", parts, parents...).with(func(_ rdd.TaskContext, part int) ([]int64, error) {
		computations.Add(1)
		return upTo(parts * each)[part*each:][:each], nil
	}), oneBigInt), computations
}

// view returns an RDD that reads r at the given places.
func view(r rdd.RDD, places string) rdd.RDD {
	return lineage("view", r.NumPartitions(), r).at(places).with(func(task rdd.TaskContext, part int) (values []int64, err error) {
		reader, err := rdd.Open(task, r, part)
		if err != nil {
			return nil, err
		}
		err = rdd.Drain(reader, func(batch *vector.Batch) error {
			values = append(values, valuesOf(&batch.Cols[0])...)
			return nil
		})
		return values, err
	})
}

func TestShufflesAndCachesLastUntilTheirLastHolderCloses(t *testing.T) {
	var maps atomic.Int32
	c := newCluster(t, clusterConfig{LocalConfig: LocalConfig{OnTaskStart: func(task *Task) error {
		if task.Stage.ShuffleMap != nil {
			maps.Add(1)
		}
		return nil
	}}})
	cache, computations := countedCache(2, 10)
	reducer, handle := reduce(hashShuffle(cache), 2), c.query()
	must(t, handle.Hold(reducer))
	for _, r := range []rdd.RDD{reducer, reducer, cache} {
		q := c.query()
		c.expectNumbers(q, r, 20)
		q.Close()
	}
	equal(t, "map tasks", maps.Load(), 2)
	equal(t, "computations", computations.Load(), 2)
	handle.Close()
	equal(t, "memory in use", c.used(), 0)
	c.expectNumbers(c.query(), reducer, 20)
	equal(t, "map tasks after the release", maps.Load(), 4)
}

func TestCachedPartitionIsReadLocallyThenRemotelyThenRecomputed(t *testing.T) {
	c := newCluster(t, clusterConfig{executors: 2})
	cache, computations := countedCache(1, 5000)
	q := c.query()
	for _, place := range []string{"e0@h0", "e0@h0", "e1@h1"} {
		c.expectNumbers(q, view(cache, place), 5000)
	}
	equal(t, "computations", computations.Load(), 1)
	equal(t, "hits", q.Metrics()[0].CacheHits, 1)
	c.RemoveExecutor("e0")
	c.expectNumbers(q, cache, 5000)
	equal(t, "computations after the loss", computations.Load(), 2)
}

func TestCachedPartitionCrossesTheWire(t *testing.T) {
	var away atomic.Bool
	c := newCluster(t, clusterConfig{executors: 2, LocalConfig: LocalConfig{Wire: true, OnTaskStart: func(task *Task) error {
		if away.Load() && task.Executor == "e0" {
			return errBroken
		}
		return nil
	}}})
	q, cache := c.query(), rdd.NewCache(count(1, 5000), oneBigInt)
	c.expectNumbers(q, cache, 5000)
	away.Store(true)
	c.expectNumbers(q, cache, 5000)
	metrics := q.Metrics()[0]
	equal(t, "hits and tasks elsewhere", [2]int{int(metrics.CacheHits), metrics.NonLocal}, [2]int{1, 1})
}

func TestTasksOfOneExecutorStoreAPartitionOnce(t *testing.T) {
	c := newCluster(t, clusterConfig{slots: 2})
	var both sync.WaitGroup
	both.Add(2)
	cache := rdd.NewCache(lineage("source", 1).with(func(rdd.TaskContext, int) ([]int64, error) {
		both.Done()
		both.Wait()
		return upTo(100), nil
	}), oneBigInt)
	_, err := rowsIn(c.query(), rdd.NewUnion(cache, cache))
	must(t, err)
	chunks, _ := c.all()[0].cache.Partition(partitionKey(cache.ID(), 0))
	defer releaseChunks(chunks)
	equal(t, "memory in use", c.used(), chunks[0].Bytes())
}

// cutShort fails after its parent's first batch.
type cutShort struct{ *numbers }

func (c *cutShort) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	input, err := c.numbers.Compute(task, part)
	batches := 0
	return readerFunc(func() (*vector.Batch, error) {
		if batches++; batches > 1 {
			return nil, sqlerr.New(sqlerr.BadFile, "cut short")
		}
		return input.Next()
	}), err
}

func TestFailedPartitionLeavesNoBlockAndNoLocation(t *testing.T) {
	c := newCluster(t, clusterConfig{})
	cache := rdd.NewCache(&cutShort{count(1, 5000)}, oneBigInt)
	must(t, c.query().Hold(cache))
	if _, err := c.rows(cache); !sqlerr.Has(err, sqlerr.BadFile) {
		t.Errorf("got %v", err)
	}
	equal(t, "memory in use", c.used(), 0)
	equal(t, "locations", len(c.cached.locate(partitionKey(cache.ID(), 0))), 0)
}

func TestPartitionTooLargeToCacheStillStreams(t *testing.T) {
	c := newCluster(t, clusterConfig{memory: 256 << 10})
	cache, computations := countedCache(1, 100_000)
	q := c.query()
	c.expectNumbers(q, cache, 100_000)
	c.expectNumbers(q, cache, 100_000)
	equal(t, "computations", computations.Load(), 2)
}

func TestWhatMayBeRolledBackIsNotCached(t *testing.T) {
	c, random := newCluster(t, clusterConfig{}), hashShuffle(count(1, 1))
	random.Indeterminate = true
	cache, computations := countedCache(1, 10, random)
	q := c.query()
	c.expectNumbers(q, cache, 10)
	c.expectNumbers(q, cache, 10)
	equal(t, "computations", computations.Load(), 2)
}

func chunkID(part int) vector.ChunkID { return vector.ChunkID{1, uint64(part)} }

// readColumn takes a column of a thousand numbers through the cache.
func readColumn(task rdd.TaskContext, part int) (*vector.Column, error) {
	return task.CachedColumn(vector.ColumnKey{Chunk: chunkID(part), Name: "n"}, func() (*vector.Column, error) {
		chunk, err := chunkOf(task.Arena().Budget(), upTo(1000))
		if err != nil {
			return nil, err
		}
		return chunk.Cols[0], nil
	})
}

// scan reads a chunk in each partition, where it was cached when the scan was planned.
func (c *cluster) scan(parts int) rdd.RDD {
	c.cachesColumns = true
	locations := make([][]rdd.Location, parts)
	for part := range locations {
		locations[part] = c.Locate(chunkID(part))
	}
	scan := lineage("scan", parts)
	scan.locate = func(part int) []rdd.Location { return locations[part] }
	return scan.with(func(task rdd.TaskContext, part int) ([]int64, error) {
		column, err := readColumn(task, part)
		if err == nil {
			column.Release()
		}
		return []int64{int64(part)}, err
	})
}

func TestRepeatedScanRunsWhereItsChunksAreCached(t *testing.T) {
	c := newCluster(t, clusterConfig{Config: Config{LocalityWait: time.Hour}, executors: 3})
	first, second := c.query(), c.query()
	c.expectNumbers(first, c.scan(12), 12)
	equal(t, "misses at first", first.Metrics()[0].CacheMisses, 12)
	c.expectNumbers(second, c.scan(12), 12)
	equal(t, "hits", second.Metrics()[0].CacheHits, 12)
	equal(t, "executor-local tasks", second.Metrics()[0].ExecutorLocal, 12)

	equal(t, "the place of the second chunk", fmt.Sprint(c.Locate(chunkID(1))), "[{h1 e1}]")
	c.RemoveExecutor("e1")
	equal(t, "its places after the loss", len(c.Locate(chunkID(1))), 0)
	for part := range 12 {
		c.DropChunks(chunkID(part))
	}
	equal(t, "places of a dropped chunk", len(c.Locate(chunkID(0))), 0)
	equal(t, "memory in use", c.used(), 0)
}

func TestCacheGivesWayExceptWhatIsBeingRead(t *testing.T) {
	c := newCluster(t, clusterConfig{memory: 1 << 20})
	c.expectNumbers(c.query(), c.scan(4), 4)
	_, err := c.rows(lineage("greedy", 1).with(func(task rdd.TaskContext, _ int) ([]int64, error) {
		column, err := readColumn(task, 2)
		if err != nil {
			return nil, err
		}
		defer column.Release()
		_, err = vector.Make[byte](task.Arena(), int(c.memory-column.Bytes()))
		if err == nil {
			_, err = vector.Make[byte](task.Arena(), 1)
		} else {
			t.Errorf("the cache did not give way: %v", err)
		}
		return nil, err
	}))
	if !sqlerr.Has(err, sqlerr.OutOfMemory) {
		t.Errorf("got %v", err)
	}
	for part, want := range []int{0, 0, 1, 0} {
		equal(t, fmt.Sprint("places of chunk ", part), len(c.Locate(chunkID(part))), want)
	}
}

func TestExecutorsThatShareABudgetAllGiveWay(t *testing.T) {
	c := newCluster(t, clusterConfig{memory: 1 << 20})
	must(t, c.AddExecutor(ExecutorConfig{ID: "twin", Slots: 1, Budget: c.budgets[0]}))
	c.expectNumbers(c.query(), c.scan(4), 4)
	everything, err := c.budgets[0].Alloc(1 << 20)
	must(t, err)
	c.budgets[0].Free(everything)
}
