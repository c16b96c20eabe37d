package scheduler

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// table is shared state that holds a whole shuffle, in memory whose loss would be noticed.
type table struct {
	*vector.Arena
	values []int64
}

// tables counts the tables that it makes.
type tables struct {
	shuffle *rdd.ShuffleDependency
	made    atomic.Int32
	// before, if set, is called with the number of each table before it is made.
	before func(n int32) error
}

func (m *tables) get(task rdd.TaskContext) ([]int64, error) {
	state, err := task.Shared(m.shuffle, "table", func() (rdd.SharedState, error) {
		if n := m.made.Add(1); m.before != nil {
			if err := m.before(n); err != nil {
				return nil, err
			}
		}
		values, err := readSplit(task, m.shuffle, m.shuffle.All())
		if err != nil {
			return nil, err
		}
		state := &table{vector.NewArena(task.Arena().Budget()), values}
		_, err = vector.Make[int64](state.Arena, 100)
		return state, err
	})
	if err != nil {
		return nil, err
	}
	return state.(*table).values, nil
}

// probe returns an RDD whose partition i has the table's row i.
func (m *tables) probe(parts int) *computed {
	return lineage("probe", parts, m.shuffle).with(func(task rdd.TaskContext, part int) ([]int64, error) {
		values, err := m.get(task)
		if err != nil {
			return nil, err
		}
		return values[part : part+1], nil
	})
}

func TestEachExecutorCreatesSharedStateOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, proceed := newCluster(t, clusterConfig{executors: 2, slots: 3}), make(chan struct{})
		m := &tables{shuffle: hashShuffle(count(2, 10)), before: func(int32) error { <-proceed; return nil }}
		go func() {
			synctest.Wait()
			close(proceed)
		}()
		q := c.query()
		c.expectNumbers(q, m.probe(20), 20)
		c.expectNumbers(q, m.probe(20), 20)
		equal(t, "tables", m.made.Load(), 2)
	})
}

func TestFailureToCreateSharedStateIsNotRemembered(t *testing.T) {
	c := newCluster(t, clusterConfig{slots: 3})
	m := &tables{shuffle: hashShuffle(count(2, 10)), before: func(n int32) error {
		if n == 1 {
			panic("the first time")
		}
		if n == 2 {
			return errBroken
		}
		return nil
	}}
	c.expectNumbers(c.query(), m.probe(20), 20)
	equal(t, "tables", m.made.Load(), 3)
}

func TestRetryDoesNotInheritAFailedTasksState(t *testing.T) {
	c, m := newCluster(t, clusterConfig{}), &tables{shuffle: hashShuffle(count(1, 5))}
	c.expectNumbers(c.query(), lineage("r", 1, m.shuffle).with(func(task rdd.TaskContext, _ int) ([]int64, error) {
		values, err := m.get(task)
		if m.made.Load() == 1 {
			return nil, errors.Join(err, errBroken)
		}
		return values, err
	}), 5)
}

func TestRollbackReplacesSharedState(t *testing.T) {
	c := newCluster(t, clusterConfig{executors: 2})
	var runs atomic.Int64
	random := hashShuffle(lineage("random", 1).at("e1@h1").with(func(rdd.TaskContext, int) ([]int64, error) {
		return []int64{10 - runs.Add(1), 0, 10}, nil
	}))
	random.Indeterminate = true
	m, q := &tables{shuffle: random}, c.query()
	copied := hashShuffle(lineage("copy", 1, random).at("e0@h0").with(func(task rdd.TaskContext, _ int) ([]int64, error) { return m.get(task) }))
	c.materialize(q, copied)
	c.RemoveExecutor("e1")
	got, err := rowsIn(q, rdd.NewUnion(reduce(copied, 1), reduce(random, 1)))
	must(t, err)
	var sum int64
	for _, value := range got {
		sum += value
	}
	equal(t, "the sum of the second run and its copy", sum, 2*(8+0+10))
}
