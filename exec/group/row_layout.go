package group

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// rowLayout lays out the rows that an aggregate keeps: the group, and then each of its expressions that no other repeats.
type rowLayout struct {
	types []vector.Type
	// columns has the column of each expression, and sources the expression of each column after the first.
	columns, sources []int
	// keys order the rows by group, and then as the aggregate asks.
	keys  []order.Key
	batch vector.Batch
}

// newRowLayout has columns only for the expressions that needs asks for, by their place in agg.Exprs.
func newRowLayout(agg expr.Aggregate, needs func(at int) bool) *rowLayout {
	l := &rowLayout{types: []vector.Type{vector.BigIntType}, keys: []order.Key{{}}}
	exprs := agg.Exprs()
	for at, e := range exprs {
		same := slices.IndexFunc(l.sources, func(other int) bool { return e.Equals(exprs[other]) && !e.Volatile() })
		if same < 0 && needs(at) {
			same, l.sources, l.types = len(l.sources), append(l.sources, at), append(l.types, e.Type)
		}
		l.columns = append(l.columns, same+1)
	}
	for i, term := range agg.OrderBy {
		l.keys = append(l.keys, order.Key{Column: l.columns[1+len(agg.More)+i], Descending: term.Descending, NullsFirst: term.NullsFirst})
	}
	return l
}

func (l *rowLayout) rowsOf(rows *placement, values *vector.Vector, groups int) *vector.Batch {
	l.batch.Len, l.batch.Cols = values.Len, append(l.batch.Cols[:0], vector.OfInts(vector.Reinterpret[int32](rows.ids), 0, int64(groups-1)))
	for _, at := range l.sources {
		if at == 0 {
			l.batch.Cols = append(l.batch.Cols, *values)
		} else {
			l.batch.Cols = append(l.batch.Cols, rows.others[at-1])
		}
	}
	return &l.batch
}
