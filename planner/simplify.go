package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
)

// simplify folds constants, and puts comparisons and connectives in the one
// form that the other rules look for. A constant that fails to fold is left to
// fail only if some row reaches it.
func simplify(e *expr.Expr) *expr.Expr {
	if e == nil || e.IsLeaf() {
		return e
	}
	e = e.MapArgs(simplify)
	if !slices.ContainsFunc(e.Args, isVariable) && !e.Volatile() {
		if value, err := eval.Fold(e); err == nil {
			return expr.Literal(e.Type, value)
		}
	}
	switch {
	case e.Op.IsComparison() && e.Args[0].Op == expr.Constant:
		return expr.Predicate(e.Op.Mirrored(), e.Args[1], e.Args[0])
	case e.Op == expr.Not && e.Args[0].Op == expr.Not:
		return e.Args[0].Args[0]
	case e.Op == expr.Not && e.Args[0].Op.IsComparison():
		return expr.Predicate(e.Args[0].Op.Negated(), e.Args[0].Args...)
	case e.Op == expr.And:
		return dropConstants(e, expr.True, expr.False, expr.AllOf)
	case e.Op == expr.Or:
		return factorOr(dropConstants(e, expr.False, expr.True, expr.AnyOf))
	}
	return e
}

func isVariable(e *expr.Expr) bool { return e.Op != expr.Constant }

func dropConstants(e, neutral, decisive *expr.Expr, connect func([]*expr.Expr) *expr.Expr) *expr.Expr {
	terms := e.Terms(e.Op)
	if slices.ContainsFunc(terms, decisive.Equals) {
		return decisive
	}
	return connect(slices.DeleteFunc(terms, neutral.Equals))
}

// factorOr turns (a AND b) OR (a AND c) into a AND (b OR c), which frees a to
// be a join key. A term that can fail stays behind the terms that guard it.
func factorOr(e *expr.Expr) *expr.Expr {
	if e.Op != expr.Or {
		return e
	}
	branches := mapSlice(e.Args, func(branch *expr.Expr) []*expr.Expr { return branch.Terms(expr.And) })
	common, _ := partition(branches[0], func(term *expr.Expr) bool {
		lacks := func(branch []*expr.Expr) bool { return !slices.ContainsFunc(branch, term.Equals) }
		return !slices.ContainsFunc(branches[1:], lacks) && !term.CanFail() && !term.Volatile()
	})
	if len(common) == 0 {
		return e
	}
	rests := mapSlice(branches, func(branch []*expr.Expr) *expr.Expr {
		return expr.AllOf(slices.DeleteFunc(branch, func(term *expr.Expr) bool { return slices.ContainsFunc(common, term.Equals) }))
	})
	if slices.ContainsFunc(rests, expr.True.Equals) {
		return expr.AllOf(common)
	}
	return expr.AllOf(append(common, expr.AnyOf(rests)))
}

// conjuncts returns the simplified terms of a condition, which may be nil.
func conjuncts(cond *expr.Expr) []*expr.Expr {
	return slices.DeleteFunc(simplify(cond).Terms(expr.And), expr.True.Equals)
}

// propagatesNull reports whether e is NULL whenever one of its arguments is.
func propagatesNull(e *expr.Expr) bool {
	return e.Op.IsComparison() || e.Op.IsArithmetic() || e.Op == expr.Not || e.Op == expr.Like ||
		e.Op == expr.Cast || e.Op == expr.TryCast || e.Op == expr.Call && e.Traits.Has(function.Strict)
}

// nullWith reports whether e is NULL whenever all of the set's columns are.
func (s colSet) nullWith(e *expr.Expr) bool {
	switch e.Op {
	case expr.ColumnRef:
		return s.has(e.Column)
	case expr.In:
		return s.nullWith(e.Args[0])
	case expr.And, expr.Or, expr.Coalesce:
		return every(e.Args, s.nullWith)
	}
	return propagatesNull(e) && slices.ContainsFunc(e.Args, s.nullWith)
}

// rejectedBy reports whether a condition drops every row in which all of the set's columns are NULL.
func (s colSet) rejectedBy(cond *expr.Expr) bool {
	switch {
	case cond.Op == expr.And:
		return slices.ContainsFunc(cond.Args, s.rejectedBy)
	case cond.Op == expr.Or:
		return every(cond.Args, s.rejectedBy)
	case cond.Op == expr.Not && cond.Args[0].Op == expr.IsNull:
		return s.nullWith(cond.Args[0].Args[0])
	}
	return s.nullWith(cond)
}

// sides reads a term as an equality, null-safe or not, between something of left and something of right.
func sides(term *expr.Expr, left, right colSet) (ofLeft, ofRight *expr.Expr, ok bool) {
	if term.Op != expr.Equal && term.Op != expr.Same || term.Volatile() {
		return nil, nil, false
	}
	a, b := term.Args[0], term.Args[1]
	if left.supplies(a) && right.supplies(b) {
		return a, b, true
	}
	return b, a, left.supplies(b) && right.supplies(a)
}

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
