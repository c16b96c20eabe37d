package scheduler

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// simulation is a backend whose executors finish each task at once, in the order of launch.
type simulation struct {
	driver   Driver
	launched chan *Task
}

func (s *simulation) Start(driver Driver)                        { s.driver = driver }
func (s *simulation) Launch(task *Task)                          { s.launched <- task }
func (*simulation) Signal(*Task, Signal)                         {}
func (*simulation) DropBlock(rdd.ExecutorID, blockstore.BlockID) {}
func (*simulation) DropShuffle(rdd.ShuffleID)                    {}
func (*simulation) DropCached([]blockstore.Key)                  {}
func (*simulation) DropStage(StageID)                            {}
func (*simulation) CachedBytes(rdd.ExecutorID) int64             { return 0 }
func (s *simulation) Stop()                                      { close(s.launched) }

// run has the first reducer of each executor ask for the map outputs, as a real one's tracker does.
func (s *simulation) run(shuffle rdd.ShuffleID, measured *MapStatus) {
	asked := map[rdd.ExecutorID]bool{}
	for task := range s.launched {
		status := &TaskStatus{Task: task.ID}
		if task.Stage.ShuffleMap != nil {
			outline := *measured.Outline
			outline.Peaks = append([]Peak(nil), outline.Peaks...)
			status.Output = &MapStatus{Executor: task.Executor, Bytes: measured.Bytes, Outline: &outline, Columns: make([]vector.Summary, 4)}
		} else if !asked[task.Executor] {
			asked[task.Executor] = len(s.driver.MapOutputs(shuffle)) > 0
		}
		s.driver.TaskFinished(status)
	}
}

// skewedOffsets has about 100 rows in each bucket, and a million in bucket 7.
func skewedOffsets(buckets int) []int64 {
	offsets, random := make([]int64, buckets+1), rand.New(rand.NewPCG(1, 2))
	for bucket := range buckets {
		if offsets[bucket+1] = offsets[bucket] + 50 + random.Int64N(100); bucket == 7 {
			offsets[bucket+1] = offsets[bucket] + 1e6
		}
	}
	return offsets
}

func TestAnOutlineKeepsTotalsAndHotBuckets(t *testing.T) {
	const buckets = 5000
	offsets := skewedOffsets(buckets)
	output := &MapStatus{Bytes: 8 * offsets[buckets], Outline: newOutline(offsets)}
	stats := mergeStatuses([]*MapStatus{output, {}, output}, buckets)
	var rows, bytes int64
	for bucket := range buckets {
		rows, bytes = rows+stats.Rows[bucket], bytes+stats.Bytes[bucket]
	}
	if rows != 2*offsets[buckets] || bytes != 8*rows || stats.Rows[7] < 2e6 || stats.Rows[8] > 300 {
		t.Errorf("%d rows of %d in %d bytes, beginning %v", rows, 2*offsets[buckets], bytes, stats.Rows[:9])
	}
}

// BenchmarkThousandExecutors runs a shuffle of 10,000 maps by 10,000 reducers on 1,000 simulated executors of four slots.
func BenchmarkThousandExecutors(b *testing.B) {
	const executors, slots, tasks = 1000, 4, 10_000
	measured := &MapStatus{Bytes: 16 << 20, Outline: newOutline(skewedOffsets(tasks))}
	for b.Loop() {
		backend := &simulation{launched: make(chan *Task, executors*slots)}
		s := New(Config{}, backend)
		for i := range executors {
			must(b, backend.driver.ExecutorAdded(ExecutorInfo{ID: rdd.ExecutorID(fmt.Sprint(i)), Host: fmt.Sprint("host", i), Slots: slots, Memory: 1 << 34}))
		}
		shuffle := hashShuffle(count(tasks, 0))
		shuffle.Buckets = tasks
		go backend.run(shuffle.ID, measured)
		_, err := runInSteps(s.NewQuery(context.Background()), reduce(shuffle, tasks), shuffle)
		must(b, err)
		s.Close()
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(b.N*2*tasks)/b.Elapsed().Seconds(), "tasks/s")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-system")
}
