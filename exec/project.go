package exec

import (
	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Project computes a column from each expression.
type Project struct {
	Unary
	Exprs []*expr.Expr
}

// Compute implements RDD.
func (p *Project) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	program, err := eval.Compile(task.Arena(), p.Exprs)
	if err != nil {
		return nil, err
	}
	input, err := rdd.Open(task, p.Input, part)
	return &projectReader{exprs: p.Exprs, program: program, input: input}, err
}

type projectReader struct {
	exprs   []*expr.Expr
	program *eval.Program
	input   rdd.BatchReader
}

func (r *projectReader) Next() (*vector.Batch, error) {
	batch, err := r.input.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	return r.program.Run(batch)
}

// narrow implements narrower.
func (r *projectReader) narrow(column int, interval *expr.Interval) {
	if e := r.exprs[column]; e.Op == expr.ColumnRef {
		narrow(r.input, int(e.Column), interval)
	}
}

// Filter keeps the rows for which every condition is true.
type Filter struct {
	Unary
	Conds []*expr.Expr
}

// Partitioner implements RDD.
func (f *Filter) Partitioner() *rdd.Partitioner { return f.Input.Partitioner() }

// Compute implements RDD.
func (f *Filter) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	filter, err := eval.CompileFilter(task.Arena(), f.Conds)
	if err != nil {
		return nil, err
	}
	input, err := rdd.Open(task, f.Input, part)
	return rdd.ReaderFunc(func() (*vector.Batch, error) {
		for {
			batch, err := input.Next()
			if batch == nil || err != nil {
				return nil, err
			}
			if batch, err = filter.Apply(batch); batch != nil || err != nil {
				return batch, err
			}
		}
	}), err
}
