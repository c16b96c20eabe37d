// Package scheduler runs RDD lineage as stages and tasks on executors. It knows no SQL.
//
// A [Scheduler] is given a [SchedulerBackend], such as the in-process [LocalBackend]:
//
//	backend := scheduler.NewLocalBackend(scheduler.LocalConfig{})
//	s := scheduler.New(scheduler.Config{}, backend)
//	defer s.Close()
//	err := backend.AddExecutor(scheduler.ExecutorConfig{ID: "0", Host: "localhost", Slots: 4, Budget: budget})
//
// Jobs belong to a [Query], which is a loop of them:
//
//	query := s.NewQuery(ctx)
//	defer query.Close()                // stops its tasks and frees its shuffles
//	err := query.Submit(shuffle)       // any number at a time
//	shuffle, stats, err := query.Wait() // whichever finishes next
//	result, err := query.Run(last, action)
//	chunk, err := result.Next()        // in partition order, and nil at the end
//
// # Inside
//
// The parts have Spark's names. The DAG scheduler cuts lineage into shuffle map
// stages and a result stage, and turns each stage that a job needs, once its
// parents are complete, into a task set. The task scheduler gives each free slot
// to the query with the fewest running tasks, and places a task on the executor
// that caches its partition, then on a host that has its data, then anywhere. An
// [Executor] runs a [ShuffleMapTask] or a [ResultTask] and finds its input through
// the map output tracker.
//
// One lock guards the driver's state. Whoever brings an event handles it, and
// launches what it makes possible, so the worker that reports one task leaves
// with the next. Timers run only while a task waits for a better place, or a
// query for its turn.
//
// # Failures
//
// A sqlerr.Error fails its query at once. Any other error, or a panic, is
// retried on another executor. Lost map outputs are recomputed from lineage when
// something needs them. If they are indeterminate, the whole shuffle and all
// that was derived from it are computed again. A job that fails ends its query.
//
// # Memory
//
// A task's arena, pins and shared state are released however it ends. Shuffles
// and cached partitions last until every query that used them is closed. Cached
// columns last until memory is short or they are dropped.
package scheduler
