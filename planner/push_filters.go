package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// pushFilters returns n filtered by terms, with every condition as far down as
// it can go, and every expression simplified.
//
// A volatile term stays where it was written. One that raises errors on bad
// input stays above any join that drops rows: in
// "a JOIN b USING (k) WHERE CAST(a.s AS INT) > 0", a row of a that has no match
// must raise nothing.
func (w watch) pushFilters(n plan.Node, terms []*expr.Expr) plan.Node {
	w.check()
	if slices.ContainsFunc(terms, func(term *expr.Expr) bool { return term.Op == expr.Constant }) {
		return &plan.Values{Cols: n.Columns()} // TRUE is never a term
	}
	switch n := n.(type) {
	case *plan.Filter:
		all := append(conjuncts(n.Cond), terms...)
		first := slices.IndexFunc(all, (*expr.Expr).Volatile)
		if first < 0 {
			return w.pushFilters(n.Input, all)
		}
		stay, safe := partition(all[first:], func(term *expr.Expr) bool { return term.Volatile() || term.CanFail() })
		return filtered(w.pushFilters(n.Input, append(all[:first], safe...)), stay)
	case *plan.Project:
		return w.pushThroughProject(n, terms)
	case *plan.Join:
		return w.pushThroughJoin(n, terms)
	case *plan.Aggregate:
		// Without keys there is a row even when no input passes.
		results := setOf(n.Results...)
		stay, down := partition(terms, func(term *expr.Expr) bool { return len(n.Keys) == 0 || results.readBy(term) || term.Rejects() })
		return filtered(&plan.Aggregate{
			Input: w.pushFilters(n.Input, down), Keys: n.Keys, Aggs: mapArguments(n.Aggs, simplify), Results: n.Results,
		}, stay)
	case *plan.Sort:
		return &plan.Sort{Input: w.pushFilters(n.Input, terms), Keys: n.Keys}
	case *plan.Window:
		// Dropping whole partitions changes nothing for the others.
		keys := setOf(n.PartitionBy...)
		down, stay := partition(terms, func(term *expr.Expr) bool { return keys.covers(term) && !term.Rejects() })
		pushed := *n
		pushed.Input, pushed.Calls = w.pushFilters(n.Input, down), mapCalls(n.Calls, simplify)
		return filtered(&pushed, stay)
	case *plan.Series, *plan.Unnest:
		cols := outputs(inputs(n)[0])
		down, stay := partition(terms, func(term *expr.Expr) bool { return cols.covers(term) && !term.Rejects() })
		return filtered(generatorOver(w.pushFilters(inputs(n)[0], down), n, simplify), stay)
	case *plan.Union:
		return mapInputs(n, func(input plan.Node) plan.Node {
			return w.pushFilters(input, conjuncts(substitute(condition(terms), n.Cols, refs(input.Columns()))))
		})
	case *plan.Limit:
		return filtered(pushLimitIntoProject(n, w.pushFilters(n.Input, nil)), terms)
	}
	return filtered(mapInputs(n, func(input plan.Node) plan.Node { return w.pushFilters(input, nil) }), terms)
}

// pushLimitIntoProject avoids computing rows that LIMIT discards, and brings it down to its Sort.
func pushLimitIntoProject(limit *plan.Limit, input plan.Node) plan.Node {
	if project, ok := input.(*plan.Project); ok {
		return &plan.Project{Input: pushLimitIntoProject(limit, project.Input), Cols: project.Cols, Exprs: project.Exprs}
	}
	return &plan.Limit{Input: input, Count: limit.Count, Offset: limit.Offset}
}

func (w watch) pushThroughProject(n *plan.Project, terms []*expr.Expr) plan.Node {
	const mostNodes = 200 // nested projections could otherwise double a term at each level
	exprs := mapSlice(n.Exprs, simplify)
	inline := replacer(n.Cols, exprs)
	var stay, down []*expr.Expr
	for _, term := range terms {
		inlined := inline(term)
		// A term that can fail may not overtake one that was meant to guard it.
		if size(inlined) > size(term)+mostNodes || inlined.Volatile() || len(stay) > 0 && inlined.CanFail() {
			stay = append(stay, term)
		} else {
			down = append(down, conjuncts(inlined)...)
		}
	}
	return filtered(&plan.Project{Input: w.pushFilters(n.Input, down), Cols: n.Cols, Exprs: exprs}, stay)
}

func size(e *expr.Expr) int {
	n := 1
	for _, arg := range e.Args {
		n += size(arg)
	}
	return n
}

func (w watch) pushThroughJoin(n *plan.Join, terms []*expr.Expr) plan.Node {
	if n.Kind == plan.Mark {
		if semi, rest, ok := markToSemi(n, terms); ok {
			return w.pushFilters(semi, rest)
		}
	}
	j := strengthenJoin(*n, terms)
	if anti, ok := leftToAnti(&j, terms); ok {
		return w.pushFilters(anti, terms)
	}
	left, right, cond := outputs(j.Left), outputs(j.Right), conjuncts(j.Cond)
	if j.Kind == plan.Mark {
		right.add(j.Mark.ID)
	}
	// takeFor removes from some terms those that can move away from the other side.
	takeFor := func(terms *[]*expr.Expr, other colSet, dropsRows bool) (taken []*expr.Expr) {
		guarded := false
		taken, *terms = partition(*terms, func(term *expr.Expr) bool {
			moves := !other.readBy(term) && !term.Volatile() && (!term.Rejects() || !dropsRows && !guarded)
			guarded = guarded || !moves
			return moves
		})
		return taken
	}
	var toLeft, toRight []*expr.Expr
	switch j.Kind {
	case plan.Inner:
		cond, terms = append(cond, terms...), nil
		toLeft, toRight = takeFor(&cond, right, true), takeFor(&cond, left, true)
	case plan.Semi:
		toLeft, toRight = append(takeFor(&cond, right, true), takeFor(&terms, right, true)...), takeFor(&cond, left, true)
	case plan.Full:
	default:
		toLeft, toRight = takeFor(&terms, right, j.Kind == plan.Anti), takeFor(&cond, left, true)
		// The other joins get as much from key filters, which leave their estimates right.
		implied, _ := partition(boundsAcross(toLeft, cond), right.covers)
		toRight = append(implied, toRight...)
	}
	if j.Kind == plan.Inner || j.Kind == plan.Semi {
		j.Left = strengthenJoins(j.Left, cond)
	}
	if j.Kind != plan.Full {
		j.Left, j.Right = strengthenJoins(j.Left, terms), strengthenJoins(j.Right, cond)
	}
	j.Left, j.Right, j.Cond, j.Test = w.pushFilters(j.Left, toLeft), w.pushFilters(j.Right, toRight), condition(cond), simplify(j.Test)
	return filtered(&j, terms)
}

// markToSemi turns WHERE [NOT] EXISTS and WHERE IN into a semi or anti join.
// NOT IN is left alone, since one NULL in the subquery makes it drop every row.
func markToSemi(j *plan.Join, terms []*expr.Expr) (_ plan.Node, rest []*expr.Expr, ok bool) {
	mark := j.Mark.Ref()
	kind, value, at := plan.Semi, expr.True, slices.IndexFunc(terms, mark.Equals)
	if at < 0 && j.Test == nil {
		kind, value, at = plan.Anti, expr.False, slices.IndexFunc(terms, expr.Predicate(expr.Not, mark).Equals)
	}
	if at < 0 {
		return nil, nil, false
	}
	semi := &plan.Join{Kind: kind, Left: j.Left, Right: j.Right, Cond: both(j.Cond, j.Test)}
	return extend(semi, j.Left.Columns(), []expr.Column{j.Mark}, []*expr.Expr{value}), slices.Delete(slices.Clone(terms), at, at+1), true
}

// both joins conditions, any of which may be nil.
func both(conds ...*expr.Expr) *expr.Expr {
	return condition(slices.DeleteFunc(conds, func(cond *expr.Expr) bool { return cond == nil }))
}
