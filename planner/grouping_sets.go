package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// expandGroupingSets rewrites grouping sets as the union of an aggregate for
// each. The input runs once. If the aggregates merge, it is first grouped by all
// the keys, and a set that is part of the one before, as in ROLLUP, starts from that.
func (r *rewriter) expandGroupingSets(node plan.Node) plan.Node {
	n, ok := node.(*plan.GroupingSets)
	if !ok {
		return node
	}
	original := newCloner(r.ids)
	each := &plan.Aggregate{
		Input: original.node(n.Input), Keys: original.columns(n.Keys), Aggs: mapArguments(n.Aggs, original.expr), Results: original.columns(n.Results),
	}
	var finish *plan.Project
	merging := len(n.Keys) > 0 && every(n.Aggs, merges)
	if merging {
		finest := &plan.Aggregate{Input: each.Input, Keys: each.Keys}
		finish = r.mergeAbove(each, finest, finest, nil)
		each, _ = finish.Input.(*plan.Aggregate)
	} else {
		finish = extend(each, each.Keys, each.Results, refs(each.Results))
	}
	each.Input = r.once(exactly(each.Input, setOf(each.Keys...).union(reads(exprsOf(each)...)).pick(each.Input.Columns())))

	union, from := &plan.Union{Cols: n.Columns()}, each
	for number, set := range n.Sets {
		c := newCloner(r.ids)
		grouped := &plan.Aggregate{Input: c.node(from.Input), Aggs: mapArguments(from.Aggs, c.expr), Results: c.columns(from.Results)}
		keys := mapSlice(n.Keys, func(key expr.Column) *expr.Expr { return expr.Literal(key.Type, vector.NullValue) })
		for _, at := range set {
			key := c.column(from.Keys[at])
			grouped.Keys, keys[at] = append(grouped.Keys, missingFrom(grouped.Keys, []expr.Column{key})...), key.Ref()
		}
		var rows plan.Node = grouped
		inSet := func(at int) bool { return slices.Contains(set, at) }
		if merging && len(grouped.Keys) < len(n.Keys) && number+1 < len(n.Sets) && every(n.Sets[number+1], inSet) {
			rows = r.once(grouped)
			from = r.regrouping(rows, c.columns(from.Keys), grouped)
		} else {
			from = each
		}
		exprs := slices.Concat(keys, []*expr.Expr{expr.Literal(vector.IntType, vector.IntValue(int64(number)))})
		for _, e := range finish.Exprs[len(n.Keys):] {
			exprs = append(exprs, substitute(e, each.Results, refs(grouped.Results)))
		}
		union.Inputs = append(union.Inputs, &plan.Project{Input: rows, Cols: newCloner(r.ids).columns(union.Cols), Exprs: exprs})
	}
	return union
}

// regrouping returns the aggregate that merges the rows of grouped again. Only those of keys that it has may be used.
func (r *rewriter) regrouping(rows plan.Node, keys []expr.Column, grouped *plan.Aggregate) *plan.Aggregate {
	again := &plan.Aggregate{Input: rows, Keys: keys, Results: newCloner(r.ids).columns(grouped.Results)}
	for i, agg := range grouped.Aggs {
		again.Aggs = append(again.Aggs, expr.Aggregate{Func: agg.Func, Arg: grouped.Results[i].Ref()})
	}
	return again
}
