package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

func joinsOnOr(n plan.Node) bool {
	j, ok := n.(*plan.Join)
	return ok && j.Kind == plan.Inner && slices.ContainsFunc(j.Cond.Terms(expr.And), func(term *expr.Expr) bool { return term.Op == expr.Or })
}

// joinEachBranch replaces an inner join on "a.x = b.x OR a.y = b.y", which would try every pair, by
// a join for each branch. A pair belongs to the first branch that it satisfies.
func (r *rewriter) joinEachBranch(node plan.Node) plan.Node {
	const mostBranches, pairsForEachRow = 4, 100
	j, _ := node.(*plan.Join)
	if !joinsOnOr(node) || j.Cond.CanFail() || j.Cond.Volatile() {
		return node
	}
	left, right, terms := outputs(j.Left), outputs(j.Right), j.Cond.Terms(expr.And)
	hasKey := func(cond *expr.Expr) bool {
		return slices.ContainsFunc(cond.Terms(expr.And), func(term *expr.Expr) bool {
			_, _, isKey := sides(term, left, right)
			return isKey
		})
	}
	at := slices.IndexFunc(terms, func(term *expr.Expr) bool {
		return term.Op == expr.Or && len(term.Args) <= mostBranches && every(term.Args, hasKey)
	})
	// Among three tables or more, another order of the joins may find keys for this one.
	if at < 0 || hasKey(j.Cond) || startsGraph(j.Left) || startsGraph(j.Right) {
		return node
	}
	if a, b := r.of(j.Left).rows, r.of(j.Right).rows; a*b < pairsForEachRow*(a+b) && !r.tuning.AlwaysSplit {
		return node
	}
	first, second := r.repeatedly(j.Left), r.repeatedly(j.Right)
	union, others := &plan.Union{Cols: j.Columns()}, slices.Delete(slices.Clone(terms), at, at+1)
	for _, branch := range terms[at].Args {
		own := &plan.Join{Kind: plan.Inner, Left: first, Right: second, Cond: expr.AllOf(slices.Concat(branch.Terms(expr.And), others))}
		union.Inputs = append(union.Inputs, r.pushAllFilters(newCloner(r.ids).node(exactly(own, union.Cols))))
		others = append(others, expr.Predicate(expr.Not, expr.Predicate(expr.Same, branch, expr.True)))
	}
	return union
}
