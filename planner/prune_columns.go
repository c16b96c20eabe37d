package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// pruneColumns drops whatever is computed for no column in needed: expressions,
// aggregates, and joins that can neither add nor drop a row. A projection that
// is left with nothing to compute goes too, so that the joins round it can meet.
func pruneColumns(n plan.Node, needed colSet) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		return &plan.Scan{Table: n.Table, Cols: needed.pick(n.Cols), Indexes: alongside(needed, n.Cols, n.Indexes)}
	case *plan.Replay:
		return &plan.Replay{Source: n.Source, Cols: needed.pick(n.Cols), Of: alongside(needed, n.Cols, n.Of)}
	case *plan.Values:
		return &plan.Values{Cols: needed.pick(n.Cols), Rows: mapSlice(n.Rows, func(row []*expr.Expr) []*expr.Expr {
			return alongside(needed, n.Cols, row)
		})}
	case *plan.Project:
		cols, exprs := needed.pick(n.Cols), alongside(needed, n.Cols, n.Exprs)
		input := pruneColumns(n.Input, reads(exprs...))
		if slices.EqualFunc(cols, exprs, passesThrough) {
			return input
		}
		return &plan.Project{Input: input, Cols: cols, Exprs: exprs}
	case *plan.Aggregate:
		pruned := &plan.Aggregate{Keys: n.Keys, Aggs: alongside(needed, n.Results, n.Aggs), Results: needed.pick(n.Results)}
		if len(pruned.Keys)+len(pruned.Aggs) == 0 {
			return &plan.Values{Rows: [][]*expr.Expr{nil}}
		}
		pruned.Input = pruneColumns(n.Input, setOf(n.Keys...).union(reads(exprsOf(pruned)...)))
		return pruned
	case *plan.Union:
		return &plan.Union{Cols: needed.pick(n.Cols), Inputs: mapSlice(n.Inputs, func(input plan.Node) plan.Node {
			cols := alongside(needed, n.Cols, input.Columns())
			return exactly(pruneColumns(input, setOf(cols...)), cols)
		})}
	case *plan.Recursive:
		return mapInputs(n, func(input plan.Node) plan.Node { return pruneColumns(input, outputs(input)) })
	case *plan.Window:
		pruned := *n
		if pruned.Calls, pruned.Results = alongside(needed, n.Results, n.Calls), needed.pick(n.Results); len(pruned.Calls) == 0 {
			return pruneColumns(n.Input, needed)
		}
		keys := setOf(slices.Concat(n.PartitionBy, sortColumns(n.OrderBy))...)
		pruned.Input = pruneColumns(n.Input, needed.union(keys).union(reads(exprsOf(&pruned)...)))
		return &pruned
	case *plan.Join:
		if addsNothing(n, needed) {
			return pruneColumns(n.Left, needed)
		}
	case *plan.Sort:
		needed = needed.union(setOf(sortColumns(n.Keys)...))
	case *groupLimit:
		needed = needed.union(setOf(slices.Concat(n.Keys, sortColumns(n.Order))...))
	}
	needed = needed.union(reads(exprsOf(n)...))
	return mapInputs(n, func(input plan.Node) plan.Node { return pruneColumns(input, needed) })
}

func passesThrough(col expr.Column, e *expr.Expr) bool {
	return e.Op == expr.ColumnRef && e.Column == col.ID
}

// alongside returns the items that stand at the places of the needed columns.
func alongside[T any](needed colSet, cols []expr.Column, items []T) []T {
	kept := make([]T, 0, len(items))
	for i, col := range cols {
		if needed.has(col.ID) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func addsNothing(j *plan.Join, needed colSet) bool {
	switch j.Kind {
	case plan.Mark:
		return !needed.has(j.Mark.ID)
	case plan.Left, plan.Single:
		return !needed.intersects(outputs(j.Right)) && matchesOnce(j)
	default:
		return false
	}
}
