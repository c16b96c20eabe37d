package eval

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// Step is one condition of a filter. It clears the bits of mask for the rows of batch that fail.
type Step func(batch *vector.Batch, mask vector.Bitmap) error

// CompileSteps returns a step for each term of a conjunction, in order, except
// that all the bounds on one column make one step.
func CompileSteps(arena *vector.Arena, terms []*expr.Expr) ([]Step, error) {
	var steps []Step
	var bounded []expr.ColumnID
	for i, term := range terms {
		column, interval, ok := term.AsInterval()
		switch {
		case !ok:
			p, err := CompilePredicate(arena, term)
			if err != nil {
				return nil, err
			}
			steps = append(steps, p.Keep)
		case !slices.Contains(bounded, column.Column):
			bounded = append(bounded, column.Column)
			for _, later := range terms[i+1:] {
				if other, more, ok := later.AsInterval(); ok && other.Column == column.Column {
					interval = interval.Intersect(more)
				}
			}
			steps = append(steps, IntervalStep(arena, int(column.Column), &interval))
		}
	}
	return steps, nil
}

// IntervalStep keeps the rows in which a column that is never wide lies in an
// interval. The caller may change the interval between batches.
func IntervalStep(arena *vector.Arena, column int, interval *expr.Interval) Step {
	buf := arena.Buffer()
	return func(batch *vector.Batch, mask vector.Bitmap) error {
		v := gather(buf, &batch.Cols[column])
		mask.And(v.Valid)
		KeepInterval(mask, v, *interval)
		return nil
	}
}

// Filter drops the rows that fail any of some steps.
type Filter struct {
	steps  []Step
	stages []filterStage
}

type filterStage struct {
	selector *vector.Selector
	buf      *vector.Buffer
}

// NewFilter returns a filter that runs steps in order.
func NewFilter(arena *vector.Arena, steps []Step) *Filter {
	// A stage's result borrows from every stage before it, so none is reused.
	f := &Filter{steps: steps, stages: make([]filterStage, len(steps))}
	for i := range f.stages {
		f.stages[i] = filterStage{selector: vector.NewSelector(arena), buf: arena.Buffer()}
	}
	return f
}

// CompileFilter returns a filter for the terms of a conjunction.
func CompileFilter(arena *vector.Arena, terms []*expr.Expr) (*Filter, error) {
	steps, err := CompileSteps(arena, terms)
	return NewFilter(arena, steps), err
}

// Apply returns the rows of batch that pass, or nil if none does.
func (f *Filter) Apply(batch *vector.Batch) (*vector.Batch, error) {
	var mask vector.Bitmap
	for i, step := range f.steps {
		stage := f.stages[i]
		if mask == nil {
			mask = stage.buf.Mask.Full(batch.Len)
		}
		if err := step(batch, mask); err != nil {
			return nil, err
		}
		// Narrowing costs about as much as gathering a column, so it waits for a step that drops a good share.
		switch kept := mask.Count(); {
		case kept == 0:
			return nil, nil
		case kept < batch.Len && (kept < batch.Len/2 || i == len(f.steps)-1):
			batch, mask = stage.selector.Select(batch, mask.Rows(stage.buf.Rows(vector.BatchSize))), nil
		}
	}
	return batch, nil
}
