package sql_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// interpreter runs a plan a row at a time, just as package plan defines it, so
// that the binder is tested apart from the planner.
type interpreter struct {
	t  testing.TB
	db *database
}

// row holds its outer rows' columns too.
type row map[expr.ColumnID]vector.Value

func (r row) with(cols []expr.Column, values []vector.Value) row {
	wider := row{}
	maps.Copy(wider, r)
	for i, c := range cols {
		wider[c.ID] = values[i]
	}
	return wider
}

func (r row) values(cols []expr.Column) []vector.Value {
	return mapped(cols, func(c expr.Column) vector.Value { return r[c.ID] })
}

func mapped[From, To any](from []From, change func(From) To) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = change(x)
	}
	return to
}

func (in interpreter) value(e *expr.Expr, r row) vector.Value {
	value, err := eval.Fold(e.MapColumns(func(ref *expr.Expr) *expr.Expr { return expr.Literal(ref.Type, r[ref.Column]) }))
	if err != nil {
		in.t.Fatalf("%s: %v", e, err)
	}
	return value
}

func (in interpreter) values(exprs []*expr.Expr, r row) []vector.Value {
	return mapped(exprs, func(e *expr.Expr) vector.Value { return in.value(e, r) })
}

func (in interpreter) holds(cond *expr.Expr, r row) bool {
	return cond == nil || in.value(cond, r) == vector.BoolValue(true)
}

func (in interpreter) run(n plan.Node, outer row) (rows []row) {
	switch n := n.(type) {
	case *plan.Scan:
		return mapped(in.db.rows[n.Table], func(values []vector.Value) row { return outer.with(n.Cols, values) })
	case *plan.Values:
		return mapped(n.Rows, func(exprs []*expr.Expr) row { return outer.with(n.Cols, in.values(exprs, nil)) })
	case *plan.Filter:
		return slices.DeleteFunc(in.run(n.Input, outer), func(r row) bool { return !in.holds(n.Cond, r) })
	case *plan.Project:
		return mapped(in.run(n.Input, outer), func(r row) row { return outer.with(n.Cols, in.values(n.Exprs, r)) })
	case *plan.Join:
		return in.join(n, outer)
	case *plan.Aggregate:
		return in.aggregate(n, outer)
	case *plan.Sort:
		rows = in.run(n.Input, outer)
		slices.SortStableFunc(rows, func(a, b row) int { return compareRows(n.Keys, a, b) })
	case *plan.Limit:
		rows = in.run(n.Input, outer)
		if rows = rows[min(int(n.Offset), len(rows)):]; n.Count != plan.NoLimit {
			rows = rows[:min(int(n.Count), len(rows))]
		}
	case *plan.Union:
		for _, input := range n.Inputs {
			for _, r := range in.run(input, outer) {
				rows = append(rows, outer.with(n.Cols, r.values(input.Columns())))
			}
		}
	}
	return rows
}

func compareRows(keys []plan.SortKey, a, b row) int {
	for _, key := range keys {
		x, y := a[key.Column.ID], b[key.Column.ID]
		order, reversed := x.Compare(y), key.Descending
		if x.Null || y.Null {
			reversed = !key.NullsFirst
		}
		if reversed {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func withNulls(r row, cols []expr.Column) row {
	return r.with(cols, slices.Repeat([]vector.Value{vector.NullValue}, len(cols)))
}

func (in interpreter) join(n *plan.Join, outer row) (rows []row) {
	rightCols, matched := n.Right.Columns(), map[int]bool{}
	for _, left := range in.run(n.Left, outer) {
		var pairs []row
		for i, right := range in.run(n.Right, left) {
			if pair := left.with(rightCols, right.values(rightCols)); in.holds(n.Cond, pair) {
				pairs, matched[i] = append(pairs, pair), true
			}
		}
		switch {
		case n.Kind == plan.Mark:
			rows = append(rows, left.with([]expr.Column{n.Mark}, []vector.Value{in.mark(n.Test, pairs)}))
		case n.Kind == plan.Semi || n.Kind == plan.Anti:
			if (pairs != nil) == (n.Kind == plan.Semi) {
				rows = append(rows, left)
			}
		case n.Kind == plan.Single && len(pairs) > 1:
			in.t.Fatal("a scalar subquery gave several rows")
		case pairs == nil && n.Kind != plan.Inner:
			rows = append(rows, withNulls(left, rightCols))
		default:
			rows = append(rows, pairs...)
		}
	}
	if n.Kind == plan.Full {
		for i, right := range in.run(n.Right, outer) {
			if !matched[i] {
				rows = append(rows, withNulls(right, n.Left.Columns()))
			}
		}
	}
	return rows
}

func (in interpreter) mark(test *expr.Expr, pairs []row) vector.Value {
	mark := vector.BoolValue(false)
	for _, pair := range pairs {
		if in.holds(test, pair) {
			return vector.BoolValue(true)
		}
		if in.value(test, pair).Null {
			mark = vector.NullValue
		}
	}
	return mark
}

func (in interpreter) aggregate(n *plan.Aggregate, outer row) []row {
	var groups [][]row
	indexes := map[string]int{}
	if len(n.Keys) == 0 {
		groups, indexes["[]"] = [][]row{nil}, 0
	}
	for _, r := range in.run(n.Input, outer) {
		key := fmt.Sprint(r.values(n.Keys))
		if _, seen := indexes[key]; !seen {
			indexes[key], groups = len(groups), append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], r)
	}
	return mapped(groups, func(group []row) row {
		result := outer.with(n.Results, mapped(n.Aggs, func(call expr.Aggregate) vector.Value { return in.reduce(call, group) }))
		if group == nil {
			return result
		}
		return result.with(n.Keys, group[0].values(n.Keys))
	})
}

func (in interpreter) reduce(call expr.Aggregate, group []row) vector.Value {
	if call.Func == expr.CountRows {
		return vector.IntValue(int64(len(group)))
	}
	var values []vector.Value
	for _, r := range group {
		if v := in.value(call.Arg, r); !v.Null && (!call.Distinct || !slices.Contains(values, v)) {
			values = append(values, v)
		}
	}
	switch {
	case call.Func == expr.Count:
		return vector.IntValue(int64(len(values)))
	case values == nil:
		return vector.NullValue
	case call.Func == expr.Max:
		return slices.MaxFunc(values, vector.Value.Compare)
	case call.Func != expr.Sum:
		return slices.MinFunc(values, vector.Value.Compare)
	}
	var sum vector.Value
	for _, v := range values {
		sum.Int, sum.Float = sum.Int.Add(v.Int), sum.Float+v.Float
	}
	return sum
}
