package sql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func (s *scope) expr(n ast.ExprNode) *expr.Expr {
	e := null
	if s.enter(s.at(n), 1) {
		e = s.exprByKind(n)
	}
	s.leave()
	return e
}

func (s *scope) exprs(nodes []ast.ExprNode) []*expr.Expr {
	bound := make([]*expr.Expr, len(nodes))
	for i, n := range nodes {
		bound[i] = s.expr(n)
	}
	return bound
}

// predicate binds n as a BOOLEAN.
func (s *scope) predicate(n ast.ExprNode) *expr.Expr { return s.condition(n, s.expr(n)) }

func (s *scope) exprByKind(n ast.ExprNode) *expr.Expr {
	switch n := n.(type) {
	case *ast.ColumnNameExpr:
		return s.column(n)
	case *syntax.Literal:
		return s.literal(n)
	case *syntax.Param:
		return s.params[n.Index]
	case *ast.ParenthesesExpr:
		return s.expr(n.Expr)
	case *ast.BinaryOperationExpr:
		return s.binary(n)
	case *ast.UnaryOperationExpr:
		return s.unary(n)
	case *ast.CaseExpr:
		return s.caseExpr(n)
	case *syntax.Cast:
		e, err := expr.NewCast(s.expr(n.Operand), n.To, n.Try)
		return s.built(n, e, err)
	case *ast.FuncCastExpr: // only BINARY x, since the other casts are lowered
		return s.cast(n, s.expr(n.Expr), vector.BinaryType)

	case *ast.FuncCallExpr:
		return s.function(n)
	case *ast.AggregateFuncExpr:
		return s.aggregateOf(n, nil)
	case *syntax.Filtered:
		if e := s.aggregateOf(n.Call, n.Cond); e != nil {
			return e
		}
		s.expr(n.Call) // an unknown function is the likelier mistake
		return s.fail(s.at(n), sqlerr.Syntax, "FILTER can follow only an aggregate")

	case *ast.BetweenExpr:
		return s.between(n)
	case *ast.PatternInExpr:
		return s.in(n)
	case *ast.PatternLikeOrIlikeExpr:
		return s.like(n)
	case *ast.IsNullExpr:
		return negatedIf(n.Not, expr.Predicate(expr.IsNull, s.expr(n.Expr)))
	case *ast.IsTruthExpr:
		truth := expr.Literal(vector.BoolType, vector.BoolValue(n.True != 0))
		return negatedIf(n.Not, s.compare(n, expr.Same, s.predicate(n.Expr), truth))
	case *syntax.DistinctFrom:
		return negatedIf(!n.Not, s.comparison(n, expr.Same, n.Left, n.Right))

	case *ast.SubqueryExpr:
		return s.scalarSubquery(n, 1)[0]
	case *ast.ExistsSubqueryExpr:
		return s.exists(n)
	case *ast.CompareSubqueryExpr:
		return s.anyRow(n, n.L, comparisons[n.Op], n.R, n.All)
	}
	return s.refuseExpr(n)
}

func (s *scope) refuseExpr(n ast.ExprNode) *expr.Expr {
	switch n.(type) {
	case *ast.RowExpr:
		return s.fail(s.at(n), sqlerr.OperandColumns, "a list in parentheses can only be compared with another")
	case *ast.PatternRegexpExpr:
		return s.refuse(s.at(n), "REGEXP")
	case *ast.DefaultExpr:
		return s.refuse(s.at(n), "DEFAULT in an expression")
	case *ast.MatchAgainst:
		return s.refuse(s.at(n), "MATCH ... AGAINST")
	}
	return s.refuse(s.at(n), "this kind of expression")
}

func (b *binder) literal(n *syntax.Literal) *expr.Expr {
	switch v := n.Value.(type) {
	case bool:
		return expr.Literal(vector.BoolType, vector.BoolValue(v))
	case int:
		return integer(int64(v))
	case int64:
		return integer(v)
	case uint64:
		return b.number(n, strconv.FormatUint(v, 10))
	case syntax.Decimal:
		return b.number(n, string(v))
	case float64:
		return expr.Literal(vector.DoubleType, vector.Value{Float: v})
	case string:
		return expr.Literal(vector.TextType, vector.Value{Text: v})
	case []byte:
		return expr.Literal(vector.BinaryType, vector.Value{Text: string(v)})
	}
	return null
}

// number reads digits as an exact value, or as a DOUBLE if no DECIMAL holds them.
func (b *binder) number(at ast.Node, digits string) *expr.Expr {
	t, _ := function.AsNumber(function.Arg{Type: vector.TextType, Constant: &vector.Value{Text: digits}})
	return b.parsed(at, digits, t)
}

func (b *binder) parsed(at ast.Node, text string, t vector.Type) *expr.Expr {
	value, err := function.ParseValue(text, t)
	return b.built(at, expr.Literal(t, value), err)
}

func isWhole(t vector.Type) bool { return t.IsInteger() || t.Kind == vector.Decimal && t.Scale == 0 }

var (
	arithmeticOps = map[opcode.Op]expr.Op{opcode.Plus: expr.Add, opcode.Minus: expr.Subtract, opcode.Mul: expr.Multiply}
	divisions     = map[opcode.Op]string{opcode.Div: "divide", opcode.IntDiv: "div", opcode.Mod: "mod"}
)

func (s *scope) binary(n *ast.BinaryOperationExpr) *expr.Expr {
	switch n.Op {
	case opcode.LogicAnd:
		return expr.AllOf(s.chain(n))
	case opcode.LogicOr:
		return expr.AnyOf(s.chain(n))
	case opcode.LogicXor:
		return s.compare(n, expr.NotEqual, s.predicate(n.L), s.predicate(n.R))
	}
	if op, ok := comparisons[n.Op]; ok {
		return s.comparison(n, op, n.L, n.R)
	}
	if op, ok := arithmeticOps[n.Op]; ok {
		return s.arithmetic(n, op, s.expr(n.L), s.expr(n.R))
	}
	if name, ok := divisions[n.Op]; ok {
		return s.call(n, name, s.expr(n.L), s.expr(n.R))
	}
	return s.refuseOperator(n, n.Op)
}

// chain binds the terms of a AND b AND c without recursing, since programs write thousands.
func (s *scope) chain(n *ast.BinaryOperationExpr) []*expr.Expr {
	nodes := append(make([]ast.ExprNode, 0, 16), n.R)
	for {
		left, ok := n.L.(*ast.BinaryOperationExpr)
		if !ok || left.Op != n.Op {
			break
		}
		n, nodes = left, append(nodes, left.R)
	}
	terms := append(make([]*expr.Expr, 0, len(nodes)+1), s.predicate(n.L))
	for _, node := range slices.Backward(nodes) {
		terms = append(terms, s.predicate(node))
	}
	return terms
}

func (s *scope) unary(n *ast.UnaryOperationExpr) *expr.Expr {
	switch n.Op {
	case opcode.Not, opcode.Not2:
		return expr.Predicate(expr.Not, s.predicate(n.V))
	case opcode.Plus:
		return s.expr(n.V)
	case opcode.Minus:
		return s.call(n, "negate", s.expr(n.V))
	default:
		return s.refuseOperator(n, n.Op)
	}
}

func (s *scope) refuseOperator(at ast.Node, op opcode.Op) *expr.Expr {
	var symbol strings.Builder
	op.Format(&symbol)
	return s.refuse(s.at(at), "the bit operator %s", symbol.String())
}

func (s *scope) caseExpr(n *ast.CaseExpr) *expr.Expr {
	var subject *expr.Expr
	if n.Value != nil {
		subject = s.once(s.expr(n.Value))
	}
	args := make([]*expr.Expr, 0, 2*len(n.WhenClauses)+1)
	for _, when := range n.WhenClauses {
		if subject == nil {
			args = append(args, s.predicate(when.Expr))
		} else {
			args = append(args, s.compare(when.Expr, expr.Equal, s.again(n, subject), s.expr(when.Expr)))
		}
		args = append(args, s.expr(when.Result))
	}
	if n.ElseClause != nil {
		args = append(args, s.expr(n.ElseClause))
	}
	return s.choose(n, args...)
}
