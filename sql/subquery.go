package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// step adds columns to the rows that an expression is computed over. Where it
// goes in the plan is known only once the whole clause is bound.
type step struct {
	cols []expr.Column
	// subquery is joined as kind. If it is nil, the one column is value.
	subquery plan.Node
	kind     plan.JoinKind
	// value is otherwise the Test of a Mark join, or the Cond of a Single one, or nil.
	value *expr.Expr
	// At most one of these is set, in place of those.
	window                *windowStep
	generates, groupingOf []*expr.Expr
	// uses are the subquery's references to the scope.
	uses []use
	at   ast.Node
}

func (st step) followsHaving() bool { return st.window != nil || st.generates != nil }

// mapExprs replaces each of the step's expressions by change's result.
func (st *step) mapExprs(change func(*expr.Expr) *expr.Expr) {
	if st.value != nil {
		st.value = change(st.value)
	}
	if st.window != nil {
		st.window.mapExprs(change)
	}
	for i, arg := range st.generates {
		st.generates[i] = change(arg)
	}
}

func (s *scope) addStep(st step) {
	s.steps = append(s.steps, st)
	s.checkDepth(s.at(st.at), len(s.steps))
}

// takeSteps returns input with the columns of the steps so far.
func (s *scope) takeSteps(input plan.Node) plan.Node {
	input = applySteps(input, s.steps)
	s.steps = nil
	return input
}

func applySteps(input plan.Node, steps []step) plan.Node {
	for _, st := range steps {
		switch {
		case st.window != nil:
			input = st.window.apply(input, st.cols)
		case st.generates != nil:
			input = generated(input, st.generates, st.cols[0])
		case st.subquery == nil:
			input = extend(input, st.cols, []*expr.Expr{st.value})
		case st.kind == plan.Mark:
			input = &plan.Join{Kind: plan.Mark, Left: input, Right: st.subquery, Mark: st.cols[0], Test: st.value}
		default:
			input = &plan.Join{Kind: st.kind, Left: input, Right: st.subquery, Cond: st.value}
		}
	}
	return input
}

// splitSteps picks the steps that the needed columns depend on, and adds what they read to needed.
func splitSteps(steps []step, needed *columnSet) (picked, rest []step) {
	for _, st := range slices.Backward(steps) {
		if !needed.hasAny(st.cols) {
			rest = append(rest, st)
			continue
		}
		picked = append(picked, st)
		st.addReadsTo(needed)
	}
	slices.Reverse(picked)
	slices.Reverse(rest)
	return picked, rest
}

func (st *step) addReadsTo(set *columnSet) {
	st.mapExprs(func(e *expr.Expr) *expr.Expr {
		set.addReads(e)
		return e
	})
	for _, u := range st.uses {
		set.add(u.ref.Column)
	}
}

// once returns e in a form that has one value per row, however often it is used.
func (s *scope) once(e *expr.Expr) *expr.Expr {
	if s.volatileCalls == 0 || !e.Volatile() {
		return e
	}
	column := s.ids.New(label(e), e.Type)
	s.addStep(step{cols: []expr.Column{column}, value: e})
	return column.Ref()
}

// subquery binds n, which must have width columns unless that is 0, as a step of the given kind.
func (s *scope) subquery(at, n ast.ExprNode, kind plan.JoinKind, width int) step {
	first := len(s.uses)
	r := s.query(n, s.inside())
	if width > 0 && len(r.names) != width {
		s.fail(s.at(at), sqlerr.OperandColumns, "the subquery must return %s, not %d", plural(width, "column"), len(r.names))
	}
	uses := slices.DeleteFunc(slices.Clone(s.uses[first:]), func(u use) bool { return u.aggregated })
	return step{cols: r.node.Columns(), subquery: r.node, kind: kind, uses: uses, at: at}
}

// scalarSubquery returns the columns of a subquery's only row.
func (s *scope) scalarSubquery(n *ast.SubqueryExpr, width int) []*expr.Expr {
	st := s.subquery(n, n, plan.Single, width)
	// A second row is an error only where the value is wanted.
	if s.guard != nil && !atMostOneRow(st.subquery) {
		st.value = s.again(n, expr.AllOf(s.guard()))
	}
	s.addStep(st)
	return refs(st.cols)
}

func atMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return atMostOneRow(n.Input)
	case *plan.Filter:
		return atMostOneRow(n.Input)
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Limit:
		return n.Count == 0 || n.Count == 1
	}
	return false
}

// branch binds n, which is reached only where none of skipped is true, and taken, unless it is nil, is.
func (s *scope) branch(n ast.ExprNode, skipped []*expr.Expr, taken *expr.Expr) *expr.Expr {
	outside := s.guard
	defer func() { s.guard = outside }()
	s.guard = func() (terms []*expr.Expr) {
		if outside != nil {
			terms = outside()
		}
		for _, cond := range skipped {
			terms = append(terms, expr.Predicate(expr.Not, expr.Predicate(expr.Same, cond, expr.True)))
		}
		if taken != nil {
			terms = append(terms, taken)
		}
		// A random condition cannot be asked twice.
		return slices.DeleteFunc(terms, (*expr.Expr).Volatile)
	}
	return s.expr(n)
}

func (s *scope) exists(n *ast.ExistsSubqueryExpr) *expr.Expr {
	return negatedIf(n.Not, s.mark(s.subquery(n, n.Sel, plan.Mark, 0), "exists"))
}

// anyRow returns left op ANY (query), or with all, left op ALL (query).
func (s *scope) anyRow(at, left ast.ExprNode, op expr.Op, query ast.ExprNode, all bool) *expr.Expr {
	values := s.operands(left)
	for i, value := range values {
		values[i] = s.once(value)
	}
	st := s.subquery(at, query, plan.Mark, len(values))
	if all && op != expr.Same {
		st.value = s.compareRows(at, op.Negated(), values, refs(st.cols))
	} else {
		st.value = negatedIf(all, s.compareRows(at, op, values, refs(st.cols)))
	}
	return negatedIf(all, s.mark(st, "any"))
}

func (s *scope) mark(st step, name string) *expr.Expr {
	st.cols = []expr.Column{s.ids.New(name, vector.BoolType)}
	s.addStep(st)
	return st.cols[0].Ref()
}
