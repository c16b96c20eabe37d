package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// expandGroupingSets rewrites grouping sets as the union of an aggregate for each.
func (r *rewriter) expandGroupingSets(node plan.Node) plan.Node {
	n, ok := node.(*plan.GroupingSets)
	if !ok {
		return node
	}
	input := r.repeatably(n.Input)
	union := &plan.Union{Cols: n.Columns()}
	for number, set := range n.Sets {
		c := newCloner(r.ids)
		grouped := &plan.Aggregate{Input: c.node(input), Aggs: mapArguments(n.Aggs, c.expr), Results: c.columns(n.Results)}
		keys := mapSlice(n.Keys, func(key expr.Column) *expr.Expr { return expr.Literal(key.Type, vector.NullValue) })
		for _, at := range set {
			key := c.column(n.Keys[at])
			grouped.Keys, keys[at] = append(grouped.Keys, missingFrom(grouped.Keys, []expr.Column{key})...), key.Ref()
		}
		exprs := slices.Concat(keys, []*expr.Expr{expr.Literal(vector.IntType, vector.IntValue(int64(number)))}, refs(grouped.Results))
		union.Inputs = append(union.Inputs, &plan.Project{Input: grouped, Cols: newCloner(r.ids).columns(union.Cols), Exprs: exprs})
	}
	return union
}
