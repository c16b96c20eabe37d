package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// groupLimit is a Limit for each value of Keys, taking rows in the given Order.
type groupLimit struct {
	plan.Limit
	Keys  []expr.Column
	Order []plan.SortKey
}

func inputs(n plan.Node) []plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		return []plan.Node{n.Input}
	case *plan.Project:
		return []plan.Node{n.Input}
	case *plan.Aggregate:
		return []plan.Node{n.Input}
	case *plan.Sort:
		return []plan.Node{n.Input}
	case *plan.Limit:
		return []plan.Node{n.Input}
	case *groupLimit:
		return []plan.Node{n.Input}
	case *plan.Window:
		return []plan.Node{n.Input}
	case *plan.GroupingSets:
		return []plan.Node{n.Input}
	case *plan.Series:
		return []plan.Node{n.Input}
	case *plan.Unnest:
		return []plan.Node{n.Input}
	case *plan.Join:
		return []plan.Node{n.Left, n.Right}
	case *plan.Recursive:
		return []plan.Node{n.Anchor, n.Step}
	case *plan.Union:
		return n.Inputs
	}
	return nil
}

// mapInputs returns a copy of n whose inputs are change's results, which may
// have other columns too, in any order.
func mapInputs(n plan.Node, change func(plan.Node) plan.Node) plan.Node {
	n, slots := copyNode(n)
	for _, slot := range slots {
		switch input := *slot; n.(type) {
		case *plan.Union, *plan.Recursive: // these read their inputs by position
			*slot = exactly(change(input), input.Columns())
		default:
			*slot = change(input)
		}
	}
	return n
}

// copyNode returns a shallow copy of n, unless it is a leaf, and where that keeps its inputs.
func copyNode(n plan.Node) (_ plan.Node, slots []*plan.Node) {
	switch n := n.(type) {
	case *plan.Filter:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Project:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Aggregate:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Sort:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Limit:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *groupLimit:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Window:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.GroupingSets:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Series:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Unnest:
		n = new(*n)
		return n, []*plan.Node{&n.Input}
	case *plan.Join:
		n = new(*n)
		return n, []*plan.Node{&n.Left, &n.Right}
	case *plan.Recursive:
		n = new(*n)
		return n, []*plan.Node{&n.Anchor, &n.Step}
	case *plan.Union:
		n = &plan.Union{Inputs: slices.Clone(n.Inputs), Cols: n.Cols}
		for i := range n.Inputs {
			slots = append(slots, &n.Inputs[i])
		}
		return n, slots
	}
	return n, nil
}

// exprsOf lists the expressions of one node, some of which may be nil.
func exprsOf(n plan.Node) []*expr.Expr {
	switch n := n.(type) {
	case *plan.Values:
		return slices.Concat(n.Rows...)
	case *plan.Filter:
		return []*expr.Expr{n.Cond}
	case *plan.Project:
		return n.Exprs
	case *plan.Aggregate:
		return slices.Concat(mapSlice(n.Aggs, expr.Aggregate.Exprs)...)
	case *plan.GroupingSets:
		return slices.Concat(mapSlice(n.Aggs, expr.Aggregate.Exprs)...)
	case *plan.Window:
		return slices.Concat(mapSlice(n.Calls, expr.WindowCall.Exprs)...)
	case *plan.Series:
		return []*expr.Expr{n.Start, n.Stop, n.Step}
	case *plan.Unnest:
		return n.Args
	case *plan.Join:
		return []*expr.Expr{n.Cond, n.Test}
	}
	return nil
}

// anyNode reports whether match holds for n or for some node under it.
func anyNode(n plan.Node, match func(plan.Node) bool) bool {
	return match(n) || slices.ContainsFunc(inputs(n), func(input plan.Node) bool { return anyNode(input, match) })
}

// readUnder reports whether any expression in n's tree reads a column of the set.
func (s colSet) readUnder(n plan.Node) bool {
	return anyNode(n, func(n plan.Node) bool { return slices.ContainsFunc(exprsOf(n), s.readBy) })
}

// bottomUp applies a rule to every node, inputs first.
func bottomUp(n plan.Node, rule func(plan.Node) plan.Node) plan.Node {
	return rule(mapInputs(n, func(input plan.Node) plan.Node { return bottomUp(input, rule) }))
}

// exactly returns n with just these of its columns, in this order.
func exactly(n plan.Node, cols []expr.Column) plan.Node {
	if slices.EqualFunc(n.Columns(), cols, func(a, b expr.Column) bool { return a.ID == b.ID }) {
		return n
	}
	return &plan.Project{Input: n, Cols: cols, Exprs: refs(cols)}
}

// extend returns input with only the kept columns, and then some computed ones.
func extend(input plan.Node, kept, cols []expr.Column, exprs []*expr.Expr) *plan.Project {
	return &plan.Project{Input: input, Cols: slices.Concat(kept, cols), Exprs: append(refs(kept), exprs...)}
}

func filtered(n plan.Node, terms []*expr.Expr) plan.Node {
	if len(terms) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Cond: expr.AllOf(terms)}
}

// condition returns a join's Cond.
func condition(terms []*expr.Expr) *expr.Expr {
	if len(terms) == 0 {
		return nil
	}
	return expr.AllOf(terms)
}

func mapArguments(aggs []expr.Aggregate, change func(*expr.Expr) *expr.Expr) []expr.Aggregate {
	return mapSlice(aggs, func(agg expr.Aggregate) expr.Aggregate { return agg.MapExprs(change) })
}

func mapCalls(calls []expr.WindowCall, change func(*expr.Expr) *expr.Expr) []expr.WindowCall {
	return mapSlice(calls, func(call expr.WindowCall) expr.WindowCall { return call.MapExprs(change) })
}

func sortColumns(keys []plan.SortKey) []expr.Column {
	return mapSlice(keys, func(key plan.SortKey) expr.Column { return key.Column })
}
