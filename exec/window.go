package exec

import (
	"github.com/volleysql/volley/exec/window"
	"github.com/volleysql/volley/rdd"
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
	return window.NewReader(task.Arena(), &w.Spec, input, task.Yield)
}
