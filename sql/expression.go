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
		return s.inZone(s.params[n.Index])
	case *ast.ParenthesesExpr:
		return s.expr(n.Expr)
	case *ast.BinaryOperationExpr:
		return s.binary(n)
	case *ast.UnaryOperationExpr:
		return s.unary(n)
	case *ast.CaseExpr:
		return s.caseExpr(n)
	case *syntax.Cast:
		e, err := expr.NewCast(s.expr(n.Operand), n.To.InZone(s.settings.Zone), n.Try)
		return s.built(n, e, err)
	case *ast.FuncCastExpr: // only BINARY x, since the other casts are lowered
		return s.cast(n, s.expr(n.Expr), vector.BinaryType)

	case *ast.FuncCallExpr:
		return s.function(n)
	case *ast.AggregateFuncExpr, *syntax.Call:
		return s.modifiedCall(syntax.AsCall(n))
	case *syntax.Member:
		return s.member(n, s.expr(n.Operand), n.Name)
	case *ast.VariableExpr:
		return s.variable(n)

	case *ast.PatternRegexpExpr:
		return negatedIf(n.Not, s.call(n, "regexp_like", s.expr(n.Expr), s.expr(n.Pattern)))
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
	case *syntax.GroupingSets:
		return s.fail(s.at(n), sqlerr.Syntax, "ROLLUP, CUBE, GROUPING SETS and () belong in GROUP BY")
	case *ast.DefaultExpr:
		return s.refuse(s.at(n), "DEFAULT in an expression")
	case *ast.MatchAgainst:
		return s.refuse(s.at(n), "MATCH ... AGAINST")
	}
	return s.refuse(s.at(n), "this kind of expression")
}

// inZone gives a literal the connection's zone, if it is an instant.
func (b *binder) inZone(literal *expr.Expr) *expr.Expr {
	if t := literal.Type.InZone(b.settings.Zone); t != literal.Type {
		return expr.Literal(t, literal.Value)
	}
	return literal
}

func (b *binder) variable(n *ast.VariableExpr) *expr.Expr {
	if !n.IsSystem {
		return b.refuse(b.at(n), "a user's variable")
	}
	if value := b.ofConnection(strings.ToLower(n.Name)); value != nil {
		return value
	}
	return b.fail(b.at(n), sqlerr.UnknownVariable, "unknown variable @@%s", n.Name)
}

func (b *binder) ofConnection(name string) *expr.Expr {
	if b.settings.Variable != nil {
		if value, ok := b.settings.Variable(name); ok {
			return value
		}
	}
	return nil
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
	t = t.InZone(b.settings.Zone)
	value, err := function.ParseValue(text, t)
	return b.built(at, expr.Literal(t, value), err)
}

func isWhole(t vector.Type) bool { return t.IsInteger() || t.Kind == vector.Decimal && t.Scale == 0 }

var (
	arithmeticOps     = map[opcode.Op]expr.Op{opcode.Plus: expr.Add, opcode.Minus: expr.Subtract, opcode.Mul: expr.Multiply}
	operatorFunctions = map[opcode.Op]string{
		opcode.Div: "divide", opcode.IntDiv: "div", opcode.Mod: "mod", opcode.And: "bitwise_and", opcode.Or: "bitwise_or",
		opcode.LeftShift: "shift_left", opcode.RightShift: "shift_right",
	}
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
	if name, ok := operatorFunctions[n.Op]; ok {
		return s.call(n, name, s.expr(n.L), s.expr(n.R))
	}
	return s.refuse(s.at(n), "the operator %s", n.Op)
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
		return s.call(n, "bitwise_not", s.expr(n.V))
	}
}

func (s *scope) caseExpr(n *ast.CaseExpr) *expr.Expr {
	var subject *expr.Expr
	if n.Value != nil {
		subject = s.once(s.expr(n.Value))
	}
	args := make([]*expr.Expr, 0, 2*len(n.WhenClauses)+1)
	var skipped []*expr.Expr
	for _, when := range n.WhenClauses {
		cond := s.branch(when.Expr, skipped, nil)
		if subject == nil {
			cond = s.condition(when.Expr, cond)
		} else {
			cond = s.compare(when.Expr, expr.Equal, s.again(n, subject), cond)
		}
		args, skipped = append(args, cond, s.branch(when.Result, skipped, cond)), append(skipped, cond)
	}
	if n.ElseClause != nil {
		args = append(args, s.branch(n.ElseClause, skipped, nil))
	}
	return s.choose(n, args...)
}
