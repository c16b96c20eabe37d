package planner

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/sql/plan"
)

// phase is the part of an aggregation that one operator does.
type phase string

const (
	whole   phase = "Aggregate"
	partial phase = "Partial aggregate"
	merge   phase = "Merge aggregate"
)

func (l *lowerer) lowerAggregate(n *plan.Aggregate, d demand) flow {
	const manyGroups = 4096
	keys, groups := setOf(n.Keys...), l.of(n).rows
	// string_agg and its kin take rows as they come, so the order of a subquery shows in them.
	below := demand{cols: keys.union(reads(exprsOf(n)...)), ordered: !every(n.Aggs, func(agg expr.Aggregate) bool { return agg.Func.Merges() })}
	below.filters, _ = partition(d.filters, func(filter keyFilter) bool { return keys.has(filter.column) })
	if groups > manyGroups || l.Tuning.Partitions > 0 {
		below.groupBy = keys
	}
	in := l.lower(n.Input, below)
	if !every(n.Aggs, merges) && !in.keepsTogether(n.Keys) {
		return l.aggregate(l.regroup(l.keep(in, below.cols), n.Keys), n, whole)
	}
	if in.keepsTogether(n.Keys) {
		return l.aggregate(in, n, whole)
	}
	merged := *n
	merged.Aggs = make([]expr.Aggregate, len(n.Aggs))
	for i, agg := range n.Aggs {
		merged.Aggs[i] = expr.Aggregate{Func: agg.Func, Arg: n.Results[i].Ref()}
	}
	return l.aggregate(l.regroup(l.aggregate(in, n, partial), n.Keys), &merged, merge)
}

func merges(agg expr.Aggregate) bool { return agg.Func.Merges() && !agg.Distinct }

func (l *lowerer) aggregate(in flow, n *plan.Aggregate, p phase) flow {
	keys, ascending := n.Keys, in.ascending && position(n.Keys, in.together[0]) >= 0
	if ascending {
		first := position(keys, in.together[0])
		keys = slices.Concat(keys[first:first+1], keys[:first], keys[first+1:])
	}
	cols := slices.Concat(keys, missingFrom(keys, reads(exprsOf(n)...).pick(in.cols)))
	rowsAtOnce := in.rows / float64(in.partitions())
	bucketed := in.rdd.Partitioner() != nil && len(keys) > 0 && every(in.together, setOf(keys...).has)
	if ascending || bucketed {
		rowsAtOnce = min(rowsAtOnce, exec.BucketRunRows)
	}
	operator := &exec.Aggregate{
		Unary: exec.Over(in.rdd), Columns: positions(in.cols, cols), Partial: p == partial, Ascending: ascending, Bucketed: bucketed,
		Spec: group.Spec{
			Keys: typesOf(keys), Aggs: mapArguments(n.Aggs, binder(cols)),
			Merge: p == merge, Rows: int64(min(rowsAtOnce, 1e15)), Sorted: ascending && len(keys) == 1,
		},
	}
	l.label(operator, func() string { return describeAggregate(n, p) })
	out := flow{rdd: operator, cols: slices.Concat(keys, n.Results), rows: l.groups(keys, in.rows), indeterminate: in.indeterminate}
	if p == partial {
		out.rows = min(out.rows*float64(in.partitions()), in.rows)
	} else if every(in.together, setOf(keys...).has) {
		out.together, out.ascending = in.together, ascending
	}
	out.indeterminate = out.indeterminate || slices.ContainsFunc(n.Aggs, dependsOnOrder) || slices.ContainsFunc(exprsOf(n), isVolatile)
	return out
}

func describeAggregate(n *plan.Aggregate, p phase) string {
	text := string(p)
	if p != merge && len(n.Aggs) > 0 {
		text += " " + strings.Join(mapSlice(n.Aggs, expr.Aggregate.String), ", ")
	}
	if len(n.Keys) > 0 {
		text += " by " + names(n.Keys)
	}
	return text
}
