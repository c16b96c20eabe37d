package exec

import (
	"github.com/volleysql/volley/exec/window"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Window adds a column for each call. Its input is in the order of PartitionBy and then OrderBy.
type Window struct {
	Unary
	window.Spec
}

// Compute implements RDD.
func (w *Window) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	input, err := rdd.Open(task, w.Input, part)
	if err != nil {
		return nil, err
	}
	arena := vector.NewArena(task.Arena().Budget())
	task.Defer(arena.Close)
	rows, err := window.NewReader(arena, &w.Spec, input, task.Yield)
	return rdd.ReaderFunc(func() (batch *vector.Batch, err error) {
		if rows != nil {
			if batch, err = rows.Next(); batch == nil {
				rows = nil
				arena.Close() // further windows of the task may need the memory
			}
		}
		return batch, err
	}), err
}
