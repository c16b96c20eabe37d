package scheduler

import (
	"context"
	"fmt"
	"slices"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// A query measures a shuffle, and then picks its reducers. The RDDs, the writer
// and the action here are the tests' own.
func Example() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	backend := NewLocalBackend(LocalConfig{})
	s := New(Config{}, backend)
	defer s.Close()
	check(backend.AddExecutor(ExecutorConfig{ID: "0", Host: "localhost", Slots: 2, Budget: vector.NewBudget(1 << 20)}))

	query := s.NewQuery(context.Background())
	defer query.Close()
	check(query.Submit(rdd.NewShuffle(count(3, 2), byHash{}, testBuckets)))
	shuffle, stats, err := query.Wait()
	check(err)
	fmt.Println(stats.Columns[0].Rows, "rows from", query.Metrics()[shuffle.ID].Tasks, "tasks")

	reducer := &shuffled{Base: rdd.NewBase(), Shuffle: shuffle, Splits: rdd.Coalesce(shuffle, stats.Bytes, s.Slots())}
	result, err := query.Run(reducer, collect{})
	check(err)
	rows, err := readAll(result)
	check(err)
	slices.Sort(rows)
	fmt.Println(rows)
	// Output:
	// 6 rows from 3 tasks
	// [0 1 2 3 4 5]
}
