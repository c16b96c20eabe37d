package scheduler

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

func TestRowsStreamInPartitionOrder(t *testing.T) {
	bothWays(t, func(t *testing.T, local LocalConfig) {
		c := newCluster(t, clusterConfig{Config: Config{ResultBuffer: 5000}, LocalConfig: local, executors: 2, slots: 2})
		got, err := c.rows(rdd.NewUnion(count(7, 10_000), count(0, 0), count(2, 3)))
		must(t, err)
		if !slices.Equal(got, append(upTo(70_000), upTo(6)...)) {
			t.Error("the rows are out of order")
		}
	})
}

func TestCollectHoldsNoTaskBack(t *testing.T) {
	c := newCluster(t, clusterConfig{Config: Config{ResultBuffer: 1}, slots: 2})
	lastEnded := make(chan struct{})
	chunks, err := c.query().Collect(lineage("r", 9).with(func(task rdd.TaskContext, part int) ([]int64, error) {
		switch part {
		case 0:
			<-lastEnded
		case 8:
			task.Defer(func() { close(lastEnded) })
		}
		return []int64{int64(part)}, nil
	}), collect{})
	must(t, err)
	defer releaseChunks(chunks)
	equal(t, "chunks", len(chunks), 9)
	for part, chunk := range chunks {
		equal(t, "the partition", valuesOf(&chunk.Cols[0].Vector)[0], int64(part))
	}
}

func TestPanicFailsTheAttemptWithItsStack(t *testing.T) {
	c := newCluster(t, clusterConfig{})
	var attempts, cleanups atomic.Int32
	_, err := c.rows(lineage("r", 1).with(func(task rdd.TaskContext, _ int) ([]int64, error) {
		attempts.Add(1)
		task.Defer(func() { cleanups.Add(1) })
		task.Defer(func() { panic("and in a cleanup") })
		_, _ = vector.Make[int64](task.Arena(), 1000)
		panic("out of my depth")
	}))
	failure, ok := errors.AsType[*PanicError](err)
	if !ok || failure.Message != "out of my depth" || !strings.Contains(failure.Stack, "executor_test.go") {
		t.Fatalf("got %v", err)
	}
	equal(t, "attempts", attempts.Load(), maxTaskFailures)
	equal(t, "cleanups", cleanups.Load(), maxTaskFailures)
	c.expectNumbers(c.query(), count(2, 2), 4)
}

func TestStageThatCannotBeEncodedFailsOnlyItsJob(t *testing.T) {
	var attempts atomic.Int32
	c := newCluster(t, clusterConfig{LocalConfig: LocalConfig{Wire: true, OnTaskStart: func(*Task) error { attempts.Add(1); return nil }}})
	_, err := c.rows(lineage("r", 1))
	if !errors.Is(err, ErrEncoding) || !strings.Contains(err.Error(), "outline") {
		t.Errorf("got %v", err)
	}
	equal(t, "attempts", attempts.Load(), 1)
	c.expectNumbers(c.query(), count(2, 2), 4)
}

func TestWireGivesTasksACopyThatEndsAtItsShuffles(t *testing.T) {
	var decoded []rdd.RDD
	c := newCluster(t, clusterConfig{LocalConfig: LocalConfig{Wire: true, OnDecode: func(r rdd.RDD) error {
		if source, ok := r.(*numbers); ok {
			source.Each = 5
		}
		decoded = append(decoded, r)
		return nil
	}}})
	source := count(3, 0)
	c.expectNumbers(c.query(), reduce(hashShuffle(source), 2), 15)
	equal(t, "the original", source.Each, 0)
	equal(t, "decoded stages", len(decoded), 2)
	equal(t, "the decoded reducer's parent", decoded[1].(*shuffled).Shuffle.Parent, nil)
}

func TestFetchFailureSurvivesOperators(t *testing.T) {
	for name, mangle := range map[string]func(error) error{
		"swallowed": func(error) error { return nil },
		"flattened": func(err error) error { return sqlerr.New(sqlerr.Other, "%v", err) },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, clusterConfig{Config: Config{ResultBuffer: 1}, executors: 2})
			q, shuffle := c.query(), hashShuffle(count(2, 100))
			c.materialize(q, shuffle)
			var seen []error
			c.expectNumbers(q, lineage("r", 1, shuffle).at("e0@h0").with(func(task rdd.TaskContext, _ int) ([]int64, error) {
				c.RemoveExecutor("e1")
				values, err := readSplit(task, shuffle, shuffle.All())
				if err != nil {
					seen = append(seen, err)
					return []int64{-1}, mangle(err)
				}
				return values, nil
			}), 200)
			if len(seen) != 1 || !strings.Contains(seen[0].Error(), "is on no executor") {
				t.Errorf("the task met %v", seen)
			}
		})
	}
}

// faultyTransport puts a function in the place of fetches.
type faultyTransport struct {
	Transport
	fetch func(ctx context.Context) error
}

func (f faultyTransport) FetchBlocks(ctx context.Context, budget *vector.Budget, outputs []*MapStatus, split rdd.Split, blocks []*vector.Block) (int, error) {
	if err := f.fetch(ctx); err != nil {
		return 0, err
	}
	return f.Transport.FetchBlocks(ctx, budget, outputs, split, blocks)
}

func (c *cluster) onFetch(fetch func(ctx context.Context) error) {
	for _, e := range c.all() {
		e.transport = faultyTransport{e.transport, fetch}
	}
}

func TestDamagedBlockIsRecomputed(t *testing.T) {
	var launches, fetches atomic.Int32
	c := newCluster(t, clusterConfig{LocalConfig: LocalConfig{OnTaskStart: func(*Task) error { launches.Add(1); return nil }}})
	c.onFetch(func(context.Context) (err error) {
		if fetches.Add(1) == 1 {
			_, err = blockstore.DecodeBlock(c.budgets[0], []byte("cut short"))
		}
		return err
	})
	c.expectNumbers(c.query(), reduce(hashShuffle(count(1, 100)), 1), 100)
	equal(t, "launches of the map and the reducer", launches.Load(), 4)
}

func TestUndeclaredShuffleIsRefused(t *testing.T) {
	c := newCluster(t, clusterConfig{})
	q, shuffle := c.query(), hashShuffle(count(1, 1))
	c.materialize(q, shuffle)
	_, err := rowsIn(q, lineage("r", 1).with(func(task rdd.TaskContext, _ int) ([]int64, error) {
		return readSplit(task, shuffle, shuffle.All())
	}))
	if err == nil || !strings.Contains(err.Error(), "not among") {
		t.Errorf("got %v", err)
	}
}

// spin yields until the task is killed.
func spin(started chan<- struct{}) *computed {
	return lineage("spin", 1).with(func(task rdd.TaskContext, _ int) ([]int64, error) {
		close(started)
		for {
			if err := task.Yield(); err != nil {
				return nil, err
			}
		}
	})
}

func TestCancellationStopsTasksWhereverTheyAre(t *testing.T) {
	for name, lineage := range map[string]func(c *cluster, started chan struct{}) rdd.RDD{
		"computing": func(_ *cluster, started chan struct{}) rdd.RDD { return spin(started) },
		"fetching": func(c *cluster, started chan struct{}) rdd.RDD {
			c.onFetch(func(ctx context.Context) error {
				close(started)
				<-ctx.Done()
				return ctx.Err()
			})
			return reduce(hashShuffle(count(1, 10)), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, started := newCluster(t, clusterConfig{}), make(chan struct{})
			ctx, cancel := context.WithCancel(context.Background())
			q := c.NewQuery(ctx)
			defer q.Close()
			result, err := q.Run(lineage(c, started), collect{})
			must(t, err)
			<-started
			cancel()
			c.expectNumbers(c.query(), count(1, 3), 3) // on the one slot
			_, err = result.Next()
			equal(t, "the error", err, context.Canceled)
		})
	}
}

func TestAbandonedStreamIsBoundedAndFreed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t, clusterConfig{Config: Config{ResultBuffer: 10_000}, slots: 2})
		q := c.query()
		_, err := q.Run(count(1000, 50_000), collect{})
		must(t, err)
		synctest.Wait()
		if used := c.used(); used == 0 || used > 200_000 {
			t.Errorf("an unread result takes %d bytes", used)
		}
		c.expectNumbers(c.query(), count(2, 2), 4)
		q.Close()
		equal(t, "memory in use", c.used(), 0)
	})
}

func TestShortQueryPassesAnEndlessOne(t *testing.T) {
	c, started := newCluster(t, clusterConfig{Config: Config{TimeSlice: 1000}}), make(chan struct{})
	_, err := c.query().Run(spin(started), collect{})
	must(t, err)
	<-started
	c.expectNumbers(c.query(), reduce(hashShuffle(count(2, 10)), 2), 20)
}

func TestEqualKeysReachTheSameReducerFromAnyExecutor(t *testing.T) {
	bothWays(t, func(t *testing.T, local LocalConfig) {
		c := newCluster(t, clusterConfig{LocalConfig: local, executors: 3})
		// The three are stored in different widths.
		q, reducer := c.query(), reduce(hashShuffle(rdd.NewUnion(count(1, 100), count(1, 1000), count(1, 40_000))), 4)
		reached := map[int64]int{}
		for part := range reducer.Splits {
			result, err := q.RunPartitions(reducer, collect{}, []int{part})
			must(t, err)
			keys, err := readAll(result)
			must(t, err)
			for _, key := range keys {
				if other, seen := reached[key]; seen && other != part {
					t.Fatalf("key %d reached reducers %d and %d", key, other, part)
				}
				reached[key] = part
			}
		}
		equal(t, "keys", len(reached), 40_000)
	})
}

// TestAnswersSurviveChaos has tasks fail and executors come and go under several queries at once.
func TestAnswersSurviveChaos(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var mu sync.Mutex
			var c *cluster
			random, losses := rand.New(rand.NewPCG(seed, 0)), 0
			failed := map[[2]int]bool{}
			disturb := func(task *Task) error {
				mu.Lock()
				defer mu.Unlock()
				key := [2]int{int(task.Stage.ID), task.Partition}
				switch dice := random.IntN(20); {
				case dice == 0 && losses < 8:
					losses++
					executors := c.Executors()
					c.RemoveExecutor(executors[random.IntN(len(executors))].ID)
					c.grow(2)
				case dice == 1 && !failed[key]:
					failed[key] = true
					return errBroken
				}
				return nil
			}
			wire := seed%3 == 0
			c = newCluster(t, clusterConfig{
				Config: Config{TimeSlice: 50_000, LocalityWait: 50_000}, LocalConfig: LocalConfig{Wire: wire, OnTaskStart: disturb},
				executors: 3, slots: 2,
			})
			var turn atomic.Int64
			var queries sync.WaitGroup
			for range 3 {
				q := c.query()
				queries.Go(func() {
					first := hashShuffle(rdd.NewCache(count(6, 300), oneBigInt))
					second := hashShuffle(reduce(first, 5))
					if !wire {
						second.Writer, second.Indeterminate = roundRobin{func() int { return int(turn.Add(1)) }}, true
					}
					third := hashShuffle(reduce(second, 4))
					got, err := runInSteps(q, reduce(third, 3), first, second, third)
					// Rows that were read cannot be rolled back.
					if len(got) > 0 && second.Indeterminate && errors.Is(err, ErrUnrepeatable) {
						return
					}
					if slices.Sort(got); err != nil || !slices.Equal(got, upTo(1800)) {
						t.Errorf("got %d rows and error %v", len(got), err)
					}
				})
			}
			queries.Wait()
		})
	}
}

func runInSteps(q *Query, last rdd.RDD, shuffles ...*rdd.ShuffleDependency) ([]int64, error) {
	defer q.Close()
	for _, shuffle := range shuffles {
		if err := q.Submit(shuffle); err != nil {
			return nil, err
		}
		if _, _, err := q.Wait(); err != nil {
			return nil, err
		}
	}
	return rowsIn(q, last)
}
