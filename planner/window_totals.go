package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// joinWithTotals replaces a window whose every frame is a whole, large partition
// by a join with the totals. No row is then sorted, and no partition has to fit in memory.
func (r *rewriter) joinWithTotals(node plan.Node) plan.Node {
	const leastRowsEach = 16
	n, ok := node.(*plan.Window)
	if !ok || !every(n.Calls, func(call expr.WindowCall) bool { return isTotal(call, len(n.OrderBy) > 0) }) {
		return node
	}
	if rows := r.of(n.Input).rows; len(n.PartitionBy) > 0 && r.groups(n.PartitionBy, rows)*leastRowsEach > rows {
		return node
	}
	input, c := r.repeatedly(n.Input), newCloner(r.ids)
	var keys []expr.Column
	for _, key := range n.PartitionBy {
		keys = append(keys, missingFrom(keys, []expr.Column{key})...)
	}
	totals := &plan.Aggregate{Input: c.node(input), Keys: c.columns(keys), Results: n.Results}
	for _, call := range n.Calls {
		totals.Aggs = append(totals.Aggs, call.Aggregate.MapExprs(c.expr))
	}
	return &plan.Join{Kind: plan.Inner, Left: input, Right: totals, Cond: sameValues(keys, totals.Keys)}
}

func isTotal(call expr.WindowCall, ordered bool) bool {
	frame := call.Frame
	isWhole := func(bound expr.FrameBound, edge expr.BoundKind) bool {
		return bound.Kind == edge || bound.Kind == expr.CurrentRow && frame.Unit != expr.Rows && !ordered
	}
	return call.Func == expr.OverFrame && isWhole(frame.Start, expr.UnboundedPreceding) && isWhole(frame.End, expr.UnboundedFollowing) &&
		(!ordered || call.Aggregate.Func.Merges())
}

// repeatedly returns n in a form whose copies give the same rows.
func (r *rewriter) repeatedly(n plan.Node) plan.Node {
	if isRepeatableScan(n) || is[*plan.Replay](n) {
		return n
	}
	return r.once(n)
}

// isRepeatableScan reports whether n gives the same rows each time, for less than it costs to keep them.
func isRepeatableScan(n plan.Node) bool {
	return !anyNode(n, func(n plan.Node) bool {
		return !is[*plan.Scan](n) && !is[*plan.Filter](n) && !is[*plan.Project](n) || slices.ContainsFunc(exprsOf(n), isVolatile)
	})
}
