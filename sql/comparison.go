package sql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
)

var comparisons = map[opcode.Op]expr.Op{
	opcode.EQ: expr.Equal, opcode.NE: expr.NotEqual, opcode.NullEQ: expr.Same,
	opcode.LT: expr.Less, opcode.LE: expr.LessEqual, opcode.GT: expr.Greater, opcode.GE: expr.GreaterEqual,
}

func isRow(n ast.ExprNode) bool {
	_, ok := withoutParentheses(n).(*ast.RowExpr)
	return ok
}

// operands binds a row such as (a, b), or one value.
func (s *scope) operands(n ast.ExprNode) []*expr.Expr {
	if row, ok := withoutParentheses(n).(*ast.RowExpr); ok {
		return s.exprs(row.Values)
	}
	return []*expr.Expr{s.expr(n)}
}

func (s *scope) comparison(at ast.Node, op expr.Op, left, right ast.ExprNode) *expr.Expr {
	if !isRow(left) && !isRow(right) {
		return s.compare(at, op, s.expr(left), s.expr(right))
	}
	row := func(n ast.ExprNode) []*expr.Expr {
		if query, ok := n.(*ast.SubqueryExpr); ok {
			return s.scalarSubquery(query, 0)
		}
		return s.operands(n)
	}
	return s.compareRows(at, op, row(left), row(right))
}

// compareRows compares two rows as a dictionary orders words.
func (s *scope) compareRows(at ast.Node, op expr.Op, left, right []*expr.Expr) *expr.Expr {
	if len(left) != len(right) {
		return s.fail(s.at(at), sqlerr.OperandColumns, "cannot compare %s with %d", plural(len(left), "value"), len(right))
	}
	if op == expr.Equal || op == expr.Same || op == expr.NotEqual {
		terms := make([]*expr.Expr, len(left))
		for i := range terms {
			terms[i] = s.compare(at, op, left[i], right[i])
		}
		if op == expr.NotEqual {
			return expr.AnyOf(terms)
		}
		return expr.AllOf(terms)
	}
	strict, last := expr.Less, len(left)-1
	if op == expr.Greater || op == expr.GreaterEqual {
		strict = expr.Greater
	}
	s.checkDepth(s.at(at), 2*last)
	result := s.compare(at, op, left[last], right[last])
	for i := last - 1; i >= 0; i-- {
		x, y := s.once(left[i]), s.once(right[i])
		tie := s.compare(at, expr.Equal, s.again(at, x), s.again(at, y))
		result = expr.Predicate(expr.Or, s.compare(at, strict, x, y), expr.Predicate(expr.And, tie, result))
	}
	return result
}

func (s *scope) between(n *ast.BetweenExpr) *expr.Expr {
	x := s.once(s.expr(n.Expr))
	low := s.compare(n, expr.GreaterEqual, x, s.expr(n.Left))
	high := s.compare(n, expr.LessEqual, s.again(n, x), s.expr(n.Right))
	return negatedIf(n.Not, expr.Predicate(expr.And, low, high))
}

func (s *scope) in(n *ast.PatternInExpr) *expr.Expr {
	if n.Sel != nil {
		return negatedIf(n.Not, s.anyRow(n, n.Expr, expr.Equal, n.Sel, false))
	}
	left := s.operands(n.Expr)
	for i, value := range left {
		left[i] = s.once(value)
	}
	if len(left) == 1 {
		e, err := expr.NewIn(left[0], s.exprs(n.List))
		if e = s.built(n, e, err); e.Op == expr.Or {
			e = s.again(n, e) // each term repeats the left side
		}
		return negatedIf(n.Not, e)
	}
	terms := make([]*expr.Expr, len(n.List))
	for i, item := range n.List {
		terms[i] = s.again(item, s.compareRows(item, expr.Equal, left, s.operands(item)))
	}
	return negatedIf(n.Not, expr.AnyOf(terms))
}

// like has no escape character unless one is given, since a backslash is an ordinary character.
func (s *scope) like(n *ast.PatternLikeOrIlikeExpr) *expr.Expr {
	x, pattern, escape := s.expr(n.Expr), s.expr(n.Pattern), ""
	if n.EscapeExplicit && n.Escape != 0 {
		escape = string(rune(n.Escape))
	}
	if !n.IsLike {
		if strings.ToLower(escape) != strings.ToUpper(escape) {
			return s.refuse(s.at(n), "a letter as the ESCAPE of ILIKE")
		}
		x, pattern = s.call(n, "lower", x), s.call(n, "lower", pattern)
	}
	e, err := expr.NewLike(x, pattern, escape)
	return negatedIf(n.Not, s.built(n, e, err))
}
