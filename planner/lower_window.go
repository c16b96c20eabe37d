package planner

import (
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/window"
	"github.com/volleysql/volley/sql/plan"
)

// ranksWanted returns how many of the first rows of each window partition are enough, if only those that pass cond are returned.
func ranksWanted(n *plan.Window, cond *expr.Expr) int64 {
	wanted := int64(exec.NoLimit)
	if !every(n.Calls, func(call expr.WindowCall) bool { return call.Func == expr.RowNumber || call.Func == expr.Rank }) {
		return wanted
	}
	for _, term := range cond.Terms(expr.And) {
		if column, interval, ok := term.AsInterval(); ok && position(n.Results, column.Column) >= 0 {
			wanted = min(wanted, max(interval.Hi, 1))
		}
	}
	return wanted
}

// lowerWindow may leave out all but the first wanted rows of each partition, and those that tie with them.
func (l *lowerer) lowerWindow(n *plan.Window, d demand, wanted int64) flow {
	keys := setOf(n.PartitionBy...)
	below := demand{cols: d.cols.union(keys).union(setOf(sortColumns(n.OrderBy)...)).union(reads(exprsOf(n)...)), groupBy: keys}
	below.filters, _ = partition(d.filters, func(filter keyFilter) bool { return keys.has(filter.column) })
	in := l.inWindowOrder(l.contenders(l.keep(l.lower(n.Input, below), below.cols), n.PartitionBy, n.OrderBy, wanted), n)
	sorted := in.sortedBy

	var args []*expr.Expr
	for _, e := range exprsOf(n) {
		if !slices.ContainsFunc(args, e.Equals) {
			args = append(args, e)
		}
	}
	in, argCols := l.withKeys(in, args)
	byPosition := binder(in.cols)
	calls := mapCalls(n.Calls, func(e *expr.Expr) *expr.Expr {
		return byPosition(argCols[slices.IndexFunc(args, e.Equals)].Ref())
	})
	for i, call := range n.Calls {
		if f := call.Aggregate.Func; f == expr.QuantileCont || f == expr.QuantileDisc {
			calls[i].Aggregate.More = call.Aggregate.More
		}
	}
	out := in
	out.cols, out.sortedBy, out.indeterminate = slices.Concat(in.cols, n.Results), sorted, true // ties may fall either way
	out.rdd = &exec.Window{Unary: exec.Over(in.rdd), Spec: window.Spec{
		Types: typesOf(in.cols), PartitionBy: positions(in.cols, n.PartitionBy), OrderBy: orderKeys(n.OrderBy, in.cols), Calls: calls,
	}}
	l.label(out.rdd, func() string { return "Window " + names(n.Results) })
	return out
}

// inWindowOrder brings each window partition into one task, and sorts it.
func (l *lowerer) inWindowOrder(in flow, n *plan.Window) flow {
	keys := append(mapSlice(n.PartitionBy, func(col expr.Column) plan.SortKey { return plan.SortKey{Column: col} }), n.OrderBy...)
	together := in.partitions() == 1 || len(in.together) > 0 && every(in.together, setOf(n.PartitionBy...).has)
	switch {
	case together && len(keys) <= len(in.sortedBy) && slices.Equal(keys, in.sortedBy[:len(keys)]):
		return in
	case len(keys) == 0 || len(n.PartitionBy) == 0 && inOrder(n.Input, keys):
		in = l.regroup(in, nil)
		in.sortedBy = keys
		return in
	case together:
	case len(n.PartitionBy) == 0:
		in = l.regroup(l.sort(l.partitionByRange(n.Input, in, keys), keys, exec.NoLimit), nil)
		in.sortedBy = keys
		return in
	default:
		s := l.scatter(in, n.PartitionBy)
		in = l.readByBucket(s, s.splits(l.partitionsInCache(s.rows, s.rows)))
	}
	out := l.sort(in, keys, exec.NoLimit)
	out.together, out.sortedBy = in.together, keys
	return out
}
