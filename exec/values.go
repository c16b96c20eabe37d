package exec

import (
	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Values is one partition of rows whose expressions read no column.
type Values struct {
	rdd.Base
	Types []vector.Type
	Len   int
	// Cells holds the rows one after another.
	Cells []*expr.Expr
}

// NumPartitions implements RDD.
func (*Values) NumPartitions() int { return 1 }

// Dependencies implements RDD.
func (*Values) Dependencies() []rdd.Dependency { return nil }

// Compute implements RDD.
func (v *Values) Compute(task rdd.TaskContext, _ int) (rdd.BatchReader, error) {
	batch, start := &vector.Batch{Cols: make([]vector.Vector, len(v.Types))}, 0
	return rdd.ReaderFunc(func() (_ *vector.Batch, err error) {
		if err := task.Yield(); err != nil || start == v.Len {
			return nil, err
		}
		batch.Len = min(v.Len-start, vector.BatchSize)
		values := make([]vector.Value, batch.Len)
		for column, t := range v.Types {
			for i := range values {
				if values[i], err = eval.Fold(v.Cells[(start+i)*len(v.Types)+column]); err != nil {
					return nil, err
				}
			}
			batch.Cols[column] = vector.FromValues(t, values)
		}
		start += batch.Len
		return batch, nil
	}), nil
}
