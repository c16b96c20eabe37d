package exec

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// NoLimit is the End of a Limit, or the Limit of a Sort, that keeps every row.
const NoLimit = order.NoLimit

// Sort orders each partition, and keeps its first Limit rows.
type Sort struct {
	Unary
	order.Spec
}

// narrower is a reader that can leave out the rows whose key in a column, as
// [vector.Buffer.ReadKeys] gives it, is outside an interval. The interval may shrink between batches.
type narrower interface {
	narrow(column int, interval *expr.Interval)
}

func narrow(reader rdd.BatchReader, column int, interval *expr.Interval) {
	if n, ok := rdd.Unwrap(reader).(narrower); ok {
		n.narrow(column, interval)
	}
}

// Compute implements RDD.
func (s *Sort) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	input, err := rdd.Open(task, s.Input, part)
	if err != nil {
		return nil, err
	}
	sorter := order.NewSorter(task.Arena(), s.Spec, task.Arena().Budget().TaskShare(), task.Yield)
	if first := s.Keys[0].Column; s.Limit != NoLimit && (join.Narrow(s.Types[first]) || s.Types[first].Lane() == vector.FloatLane) {
		narrow(input, first, &sorter.Threshold.Interval)
	}
	if err := rdd.Drain(input, sorter.Add); err != nil {
		return nil, err
	}
	return sorter, sorter.Finish()
}
