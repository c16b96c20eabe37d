package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// decorrelate rewrites a join whose right side reads its left as one that does
// not. Most subqueries only compare with the outer row, and those conditions
// can move up into the join. The rest are joined with their domain.
func (r *rewriter) decorrelate(n plan.Node) plan.Node {
	j, ok := n.(*plan.Join)
	if !ok {
		return n
	}
	outer := outputs(j.Left)
	if !outer.readUnder(j.Right) {
		return n
	}
	if j.Kind == plan.Inner {
		if generated, ok := generateForEach(j.Left, j.Right); ok {
			return filtered(generated, j.Cond.Terms(expr.And))
		}
	}
	changed := *j
	if limit, ok := j.Right.(*plan.Limit); ok && limit.Count != 0 && limit.Offset == 0 && onlyAsksIfAny(j) {
		changed.Right = limit.Input
	}
	if right, conds, ok := liftConditions(changed.Right, outer); ok {
		changed.Right, changed.Cond = right, both(condition(conds), j.Cond)
		return &changed
	}
	if j.Kind == plan.Inner || j.Kind == plan.Semi {
		if joined, ok := r.joinScalarAggregate(j.Left, changed.Right, outer); ok {
			return exactly(filtered(joined, j.Cond.Terms(expr.And)), j.Columns())
		}
	}
	return r.joinByDomain(&changed)
}

// generateForEach puts left in place of the one empty row that a series or an unnest, and whatever is computed from it, starts from.
func generateForEach(left, right plan.Node) (_ plan.Node, ok bool) {
	switch n := right.(type) {
	case *plan.Values:
		return left, len(n.Rows) == 1 && len(n.Cols) == 0
	case *plan.Filter:
		input, ok := generateForEach(left, n.Input)
		return &plan.Filter{Input: input, Cond: n.Cond}, ok
	case *plan.Project:
		input, ok := generateForEach(left, n.Input)
		return extend(input, left.Columns(), n.Cols, n.Exprs), ok
	case *plan.Series, *plan.Unnest:
		input, ok := generateForEach(left, inputs(n)[0])
		return generatorOver(input, n, func(e *expr.Expr) *expr.Expr { return e }), ok
	}
	return nil, false
}

// generatorOver returns a Series or an Unnest like n, on another input and with its expressions changed.
func generatorOver(input, n plan.Node, change func(*expr.Expr) *expr.Expr) plan.Node {
	if series, ok := n.(*plan.Series); ok {
		return &plan.Series{Input: input, Start: change(series.Start), Stop: change(series.Stop), Step: change(series.Step), Value: series.Value}
	}
	unnest, _ := n.(*plan.Unnest)
	return &plan.Unnest{Input: input, Args: mapSlice(unnest.Args, change), Element: unnest.Element}
}

func onlyAsksIfAny(j *plan.Join) bool {
	return (j.Kind == plan.Semi || j.Kind == plan.Anti || j.Kind == plan.Mark) && j.Cond == nil && j.Test == nil
}

// liftConditions returns n as a plan that reads nothing of outer, and the
// conditions to apply on top of it. The plan yields the columns that they read.
func liftConditions(n plan.Node, outer colSet) (_ plan.Node, conds []*expr.Expr, ok bool) {
	if !outer.readUnder(n) {
		return n, nil, true
	}
	switch n := n.(type) {
	case *plan.Sort:
		return liftConditions(n.Input, outer)
	case *plan.Filter:
		input, conds, ok := liftConditions(n.Input, outer)
		// What can reject a row's values must still come after the conditions that choose the rows.
		lifted, own := partition(n.Cond.Terms(expr.And), func(term *expr.Expr) bool { return outer.readBy(term) || term.Rejects() })
		return filtered(input, own), append(conds, lifted...), ok
	case *plan.Project:
		input, conds, ok := liftConditions(n.Input, outer)
		if !ok || slices.ContainsFunc(n.Exprs, outer.readBy) || slices.ContainsFunc(n.Exprs, (*expr.Expr).Rejects) {
			return nil, nil, false
		}
		return extend(input, missingFrom(n.Cols, reads(conds...).pick(input.Columns())), n.Cols, n.Exprs), conds, true
	case *plan.Aggregate:
		if len(n.Keys) > 0 {
			return liftThroughAggregate(n, outer)
		}
	case *plan.Join:
		return liftThroughJoin(n, outer)
	}
	return nil, nil, false
}

// missingFrom returns those of wanted that are not in cols.
func missingFrom(cols, wanted []expr.Column) []expr.Column {
	find := finder(cols)
	_, missing := partition(wanted, func(col expr.Column) bool { return find(col.ID) >= 0 })
	return missing
}

// liftThroughAggregate groups also by the columns that the conditions equate
// with the outer row. Any other comparison would mix groups, so it stops this.
func liftThroughAggregate(n *plan.Aggregate, outer colSet) (_ plan.Node, conds []*expr.Expr, ok bool) {
	input, conds, ok := liftConditions(n.Input, outer)
	if !ok || slices.ContainsFunc(exprsOf(n), func(arg *expr.Expr) bool { return outer.readBy(arg) || arg != nil && arg.Rejects() }) {
		return nil, nil, false
	}
	inner, keys := outputs(input), n.Keys
	for _, cond := range conds {
		if _, key, ok := sides(cond, outer, inner); ok && key.Op == expr.ColumnRef {
			keys = slices.Concat(keys, missingFrom(keys, []expr.Column{columnOf(key)}))
		} else if inner.readBy(cond) {
			return nil, nil, false
		}
	}
	return &plan.Aggregate{Input: input, Keys: keys, Aggs: n.Aggs, Results: n.Results}, conds, true
}

func liftThroughJoin(n *plan.Join, outer colSet) (_ plan.Node, conds []*expr.Expr, ok bool) {
	j := *n
	if j.Left, conds, ok = liftConditions(n.Left, outer); !ok {
		return nil, nil, false
	}
	if j.Kind != plan.Inner {
		onlyLeft := !outer.readUnder(n.Right) && !slices.ContainsFunc(exprsOf(n), outer.readBy)
		return &j, conds, onlyLeft && j.Kind != plan.Full && j.Kind != plan.Single
	}
	right, more, ok := liftConditions(n.Right, outer)
	lifted, own := partition(n.Cond.Terms(expr.And), func(term *expr.Expr) bool { return outer.readBy(term) || term.Rejects() })
	j.Right, j.Cond = right, condition(own)
	return &j, slices.Concat(conds, more, lifted), ok
}

// joinScalarAggregate returns the inner join of left with a right side that is
// filters and projections over an aggregate without keys. That aggregate has a
// row for every left row, so it becomes a left join, with the rest on top.
func (r *rewriter) joinScalarAggregate(left, right plan.Node, outer colSet) (_ plan.Node, ok bool) {
	switch n := right.(type) {
	case *plan.Filter:
		input, ok := r.joinScalarAggregate(left, n.Input, outer)
		return &plan.Filter{Input: input, Cond: n.Cond}, ok
	case *plan.Project:
		input, ok := r.joinScalarAggregate(left, n.Input, outer)
		return extend(input, left.Columns(), n.Cols, n.Exprs), ok
	case *plan.Aggregate:
		if len(n.Keys) > 0 {
			return nil, false
		}
		lifted, conds, ok := liftThroughAggregate(n, outer)
		if grouped, _ := lifted.(*plan.Aggregate); ok {
			return r.leftJoinAggregate(left, grouped, condition(conds)), true
		}
	}
	return nil, false
}

// leftJoinAggregate gives a left row without a group what the aggregates give for no rows: a count is 0.
func (r *rewriter) leftJoinAggregate(left plan.Node, n *plan.Aggregate, cond *expr.Expr) plan.Node {
	grouped := *n
	grouped.Results = slices.Clone(n.Results)
	exprs := refs(n.Results)
	for i, agg := range n.Aggs {
		if counts(agg) {
			grouped.Results[i] = r.ids.New(n.Results[i].Name, vector.BigIntType)
			exprs[i] = orElse(grouped.Results[i].Ref(), 0)
		}
	}
	return extend(&plan.Join{Kind: plan.Left, Left: left, Right: &grouped, Cond: cond}, left.Columns(), n.Results, exprs)
}

func counts(agg expr.Aggregate) bool { return agg.Func == expr.Count || agg.Func == expr.CountRows }

// orElse replaces a NULL integer.
func orElse(e *expr.Expr, value int64) *expr.Expr {
	return &expr.Expr{Op: expr.Coalesce, Type: e.Type, Args: []*expr.Expr{e, expr.Literal(e.Type, vector.IntValue(value))}}
}
