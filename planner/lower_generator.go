package planner

import (
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// constantLength returns about how many values a series has, if that is the same for every row.
func constantLength(n *plan.Series) (float64, bool) {
	if !every(exprsOf(n), func(e *expr.Expr) bool { return e.Op == expr.Constant }) || asFloat(n.Step.Value) == 0 {
		return 0, false
	}
	return max((asFloat(n.Stop.Value)-asFloat(n.Start.Value))/asFloat(n.Step.Value)+1, 0), true
}

// lowerGenerator lowers a Series or an Unnest.
func (l *lowerer) lowerGenerator(n plan.Node, d demand) flow {
	input, args, cols := inputs(n)[0], exprsOf(n), n.Columns()
	below := demand{cols: d.cols.union(reads(args...)), ordered: d.ordered}
	below.filters, _ = partition(d.filters, func(filter keyFilter) bool { return outputs(input).has(filter.column) })
	in := l.lower(input, below)
	out := in
	out.cols, out.rows = slices.Concat(in.cols, cols[len(cols)-1:]), l.of(n).rows
	out.indeterminate = in.indeterminate || !every(args, func(e *expr.Expr) bool { return !e.Volatile() })
	series, ok := n.(*plan.Series)
	if !ok {
		out.rdd = &exec.Unnest{Unary: exec.Over(in.rdd), Args: bind(args, in.cols)}
		l.label(out.rdd, func() string { return "Unnest " + expr.List(args) })
		return out
	}
	operator := &exec.Series{Unary: exec.Over(in.rdd), Args: bind(args, in.cols)}
	if _, constant := constantLength(series); constant && hasOneRow(input) && len(in.cols) == 0 && in.partitions() == 1 {
		operator.Slices = l.partitionsFor(out.rows)
	}
	out.rdd = operator
	l.label(out.rdd, func() string { return "Series " + expr.List(args) })
	return out
}
