package window

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/vector"
)

// feeder passes frames to an aggregator, each as a group, and its results to a builder.
type feeder struct {
	*span
	groups  *group.Aggregator
	results *vector.Builder
	// values gathers the rows of columns, which the aggregate reads after the group.
	columns []int
	values  []*vector.Builder

	frames, rows []int64
	batch        vector.Batch
}

// eachFrameApart costs each frame's length, which is the only way for an aggregate that cannot merge.
func (s *span) eachFrameApart(results *vector.Builder, agg *expr.Aggregate, frames frames) (err error) {
	const enough = 16 * vector.BatchSize
	f := &feeder{span: s, results: results}
	afterKey := agg.MapExprs(func(e *expr.Expr) *expr.Expr { return e.MapColumns(f.gathered) })
	spec := group.Spec{Keys: []vector.Type{vector.BigIntType}, Aggs: []expr.Aggregate{afterKey}, Sorted: true}
	f.groups, err = group.NewAggregator(s.work, spec, s.pause)
	var fed int64 // rows since the last flush
	for i := 0; i < len(frames.starts) && err == nil; i++ {
		for row := frames.starts[i]; row < frames.ends[i] && err == nil; row++ {
			if f.frames, f.rows = append(f.frames, int64(i)), append(f.rows, row); len(f.rows) == vector.BatchSize {
				err = f.addBatch()
			}
		}
		if fed += frames.ends[i] - frames.starts[i]; err == nil && (fed > enough || i == len(frames.starts)-1) {
			fed, err = 0, f.flush()
		}
	}
	return err
}

func (f *feeder) gathered(ref *expr.Expr) *expr.Expr {
	at := slices.Index(f.columns, int(ref.Column))
	if at < 0 {
		at, f.columns, f.values = len(f.columns), append(f.columns, int(ref.Column)), append(f.values, f.builder(ref.Type))
	}
	return expr.Column{ID: expr.ColumnID(1 + at), Type: ref.Type}.Ref()
}

func (f *feeder) addBatch() error {
	if err := f.pause(); err != nil || len(f.rows) == 0 {
		return err
	}
	f.batch.Len, f.batch.Cols = len(f.rows), append(f.batch.Cols[:0], vector.OfUnboundedInts(f.frames))
	for i, values := range f.values {
		values.Reset()
		if err := f.pages.gather(values, f.columns[i], f.rows); err != nil {
			return err
		}
		f.batch.Cols = append(f.batch.Cols, values.Vector())
	}
	f.frames, f.rows = f.frames[:0], f.rows[:0]
	return f.groups.Add(&f.batch)
}

func (f *feeder) flush() error {
	err := f.addBatch()
	for start := 0; err == nil && start < f.groups.Len(); start += vector.BatchSize {
		var batch *vector.Batch
		if batch, err = f.groups.Result(start, min(start+vector.BatchSize, f.groups.Len())); err == nil {
			err = f.results.Append(&batch.Cols[1])
		}
	}
	f.groups.Reset()
	return err
}
