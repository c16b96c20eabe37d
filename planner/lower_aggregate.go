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
	bundles := distinctBundles(n)
	switch {
	case in.keepsTogether(n.Keys) && (bundles == nil || !l.Cautious):
		return l.aggregate(in, n, whole)
	case every(n.Aggs, func(agg expr.Aggregate) bool {
		return merges(agg) || agg.Func.Picks() && !slices.ContainsFunc(agg.Exprs(), isVolatile)
	}):
		first, second := l.inTwoPhases(n)
		return l.aggregate(l.regroup(l.aggregate(in, first, partial), n.Keys), second, merge)
	}
	s := l.scatter(l.keep(in, below.cols), n.Keys)
	if bundles == nil || !l.hasHugeBucket(s.stage) {
		return l.aggregate(l.readByBucket(s, s.splits(l.partitionsFor(s.rows))), n, whole)
	}
	// One group's distinct values may not fit in a task.
	recording, again := &plan.Recording{Root: n.Input, Cols: s.cols}, *n
	l.record(recording, s)
	again.Input = &plan.Replay{Source: recording, Cols: s.cols, Of: s.cols}
	return l.lower((&rewriter{estimator: l.estimator, ids: l.ids}).joinBundles(&again, bundles), d)
}

func (l *lowerer) hasHugeBucket(s *stage) bool {
	const bytesPerEntry = 64
	return s.stats != nil && l.partitionsToFit(float64(2*slices.Max(s.stats.Bytes)+bytesPerEntry*slices.Max(s.stats.Rows))) > 1
}

// inTwoPhases returns the aggregates that each task computes, and those that merge their results.
// Of First and Last, a task gives each expression in the row that it picks.
func (l *lowerer) inTwoPhases(n *plan.Aggregate) (first, second *plan.Aggregate) {
	first, second = &plan.Aggregate{Keys: n.Keys}, &plan.Aggregate{Keys: n.Keys, Results: n.Results}
	for i, agg := range n.Aggs {
		if !agg.Func.Picks() {
			first.Aggs, first.Results = append(first.Aggs, agg), append(first.Results, n.Results[i])
			second.Aggs = append(second.Aggs, expr.Aggregate{Func: agg.Func, Arg: n.Results[i].Ref()})
			continue
		}
		second.Aggs = append(second.Aggs, agg.MapExprs(func(e *expr.Expr) *expr.Expr {
			pick, result := agg, l.ids.New(e.String(), e.Type)
			pick.More = []*expr.Expr{e}
			first.Aggs, first.Results = append(first.Aggs, pick), append(first.Results, result)
			return result.Ref()
		}))
	}
	return first, second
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
