package scheduler

import (
	"context"
	"fmt"
	"runtime"
	"testing"

	"github.com/volleysql/volley/rdd"
)

// BenchmarkEmptyTasks runs queries of one stage whose tasks compute nothing.
func BenchmarkEmptyTasks(b *testing.B) {
	const tasks = 10_000
	for _, executors := range []int{1, 3} {
		b.Run(fmt.Sprint("executors=", executors), func(b *testing.B) {
			c := newCluster(b, clusterConfig{executors: executors, slots: runtime.GOMAXPROCS(0)})
			b.ReportAllocs()
			for b.Loop() {
				_, err := runInSteps(c.NewQuery(context.Background()), count(tasks, 0))
				must(b, err)
			}
			b.ReportMetric(float64(b.N*tasks)/b.Elapsed().Seconds(), "tasks/s")
		})
	}
}

// BenchmarkDependentStages runs queries of ten stages, each a job of four empty tasks that reads the one before.
func BenchmarkDependentStages(b *testing.B) {
	const stages, tasks = 10, 4
	c := newCluster(b, clusterConfig{slots: runtime.GOMAXPROCS(0)})
	b.ReportAllocs()
	for b.Loop() {
		var last rdd.RDD = count(tasks, 0)
		shuffles := make([]*rdd.ShuffleDependency, stages-1)
		for i := range shuffles {
			shuffles[i] = hashShuffle(last)
			last = reduce(shuffles[i], tasks)
		}
		_, err := runInSteps(c.NewQuery(context.Background()), last, shuffles...)
		must(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*stages), "µs/stage")
}
