package group

import (
	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// Spec describes a grouping of batches whose first columns are its keys.
type Spec struct {
	Keys []vector.Type
	Aggs []expr.Aggregate
	// Merge is set when each aggregate's argument is a partial result of it.
	Merge bool
	// Rows and Sorted are as for NewTable.
	Rows   int64
	Sorted bool
}

// Aggregator computes aggregates by group. Its results have the keys, then the aggregates.
type Aggregator struct {
	spec    Spec
	table   *Table // nil without keys
	groups  int
	columns []*aggregateColumn
	// The arguments that are computed with are flat. Others are read only in part.
	flat, lazy *eval.Program
	masks      [fewGroups]vector.Mask
	rows       placement
	out        vector.Batch
}

// fewGroups is the most for which a masked pass per group beats scattering the rows.
const fewGroups = 8

// placement says which group each row of a batch belongs to.
type placement struct {
	ids   []uint32
	fresh []uint32 // the first row of each new group, in the groups' order
	// masks has the rows of each group, if there are few groups.
	masks []vector.Bitmap
	// others has the current aggregate's expressions after the first.
	others []vector.Vector
}

// NewAggregator returns an aggregator with no groups. pause is called now and then in long work, and stops it by returning an error.
func NewAggregator(arena *vector.Arena, spec Spec, pause func() error) (_ *Aggregator, err error) {
	a := &Aggregator{spec: spec}
	if len(spec.Keys) > 0 {
		a.table = NewTable(arena, spec.Keys, spec.Rows, spec.Sorted)
	}
	var flat, lazy []*expr.Expr
	for _, agg := range spec.Aggs {
		column := newAggregateColumn(arena, agg, spec, pause)
		switch {
		case agg.Arg == nil:
		case agg.Func == expr.AnyValue || agg.Func == expr.Count && !spec.Merge:
			column.lazy, column.arg, lazy = true, len(lazy), append(lazy, agg.Arg)
		default:
			column.arg, flat = len(flat), append(flat, agg.Arg)
		}
		if column.firstOther = len(lazy); agg.Arg != nil {
			lazy = append(lazy, agg.Exprs()[1:]...)
		}
		column.endOther = len(lazy)
		a.columns = append(a.columns, column)
	}
	if a.flat, err = eval.CompileFlat(arena, flat); err != nil {
		return nil, err
	}
	a.lazy, err = eval.Compile(arena, lazy)
	return a, err
}

// Len returns the number of groups.
func (a *Aggregator) Len() int { return a.groups }

// Hashed reports whether keys are looked up by hash.
func (a *Aggregator) Hashed() bool { return a.table != nil && a.table.Hashed() }

// Reset forgets every group.
func (a *Aggregator) Reset() {
	a.groups = 0
	if a.table != nil {
		a.table.Reset()
	}
	for _, column := range a.columns {
		column.reset()
	}
}

// Add takes in the rows of a batch.
func (a *Aggregator) Add(batch *vector.Batch) error {
	if err := a.place(batch); err != nil {
		return err
	}
	return a.eachArgument(batch, func(column *aggregateColumn, arg *vector.Vector) error {
		return column.add(&a.rows, a.groups, arg)
	})
}

func (a *Aggregator) place(batch *vector.Batch) (err error) {
	rows := &a.rows
	rows.masks = rows.masks[:0]
	if a.table == nil {
		rows.ids, rows.fresh = vector.ZeroRows(batch.Len), vector.ZeroRows(1-a.groups)
		rows.masks, a.groups = append(rows.masks, a.masks[0].Full(batch.Len)), 1
		return nil
	}
	if rows.ids, rows.fresh, err = a.table.Assign(batch.Cols); err != nil {
		return err
	}
	a.groups = a.table.Len()
	if a.groups <= fewGroups && kernel.Vectorized() {
		for id := range int32(a.groups) {
			mask := a.masks[id].Full(batch.Len)
			kernel.RangeMask(mask, vector.Reinterpret[int32](rows.ids), id, id)
			rows.masks = append(rows.masks, mask)
		}
	}
	return nil
}

func (a *Aggregator) eachArgument(batch *vector.Batch, use func(*aggregateColumn, *vector.Vector) error) error {
	flat, err := a.flat.Run(batch)
	if err != nil {
		return err
	}
	lazy, err := a.lazy.Run(batch)
	for i := 0; i < len(a.columns) && err == nil; i++ {
		column := a.columns[i]
		switch a.rows.others = lazy.Cols[column.firstOther:column.endOther]; {
		case column.agg.Arg == nil:
			err = use(column, nil)
		case column.lazy:
			err = use(column, &lazy.Cols[column.arg])
		default:
			err = use(column, &flat.Cols[column.arg])
		}
	}
	return err
}

// Result returns groups start to end, at most a batch of them.
func (a *Aggregator) Result(start, end int) (*vector.Batch, error) {
	a.out.Len, a.out.Cols = end-start, a.out.Cols[:0]
	for i := range a.spec.Keys {
		a.out.Cols = append(a.out.Cols, a.table.Key(i, start, end))
	}
	for _, column := range a.columns {
		v, err := column.result(start, end)
		if err != nil {
			return nil, err
		}
		a.out.Cols = append(a.out.Cols, v)
	}
	return &a.out, nil
}

// OfNothing returns the one row that aggregates without keys give for no input.
func (a *Aggregator) OfNothing() *vector.Batch {
	a.out.Len, a.out.Cols = 1, a.out.Cols[:0]
	for _, column := range a.columns {
		a.out.Cols = append(a.out.Cols, *column.out.Repeat(column.agg.Type(), vector.Value{Null: !column.counts()}, 1))
	}
	return &a.out
}

// Ungrouped returns the result that each row of batch would give in a group of its own. First and Last take no notice of their Arg.
func (a *Aggregator) Ungrouped(batch *vector.Batch) (*vector.Batch, error) {
	a.out.Len, a.out.Cols = batch.Len, append(a.out.Cols[:0], batch.Cols[:len(a.spec.Keys)]...)
	return &a.out, a.eachArgument(batch, func(column *aggregateColumn, arg *vector.Vector) error {
		switch {
		case column.agg.Func.Picks():
			a.out.Cols = append(a.out.Cols, a.rows.others[0])
		case !column.counts():
			a.out.Cols = append(a.out.Cols, *arg)
		case arg == nil || arg.Valid == nil:
			a.out.Cols = append(a.out.Cols, *column.out.Repeat(vector.BigIntType, vector.IntValue(1), batch.Len))
		default:
			a.out.Cols = append(a.out.Cols, column.out.Booleans(column.out.Validity(arg), batch.Len))
		}
		return nil
	})
}
