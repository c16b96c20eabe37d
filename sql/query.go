package sql

import (
	"math"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// query binds a SELECT, a VALUES, or a set operation.
func (b *binder) query(n ast.Node, env environment) relation {
	defer b.leave()
	if !b.enter(b.at(n), relationCost) {
		return b.standIn()
	}
	switch n := n.(type) {
	case *ast.SelectStmt:
		b.refuseClauses(n)
		env = b.with(n.With, env)
		if n.Kind == ast.SelectStmtKindValues {
			return b.ordered(b.valuesQuery(n.Lists, env), n.OrderBy, n.Limit, env)
		}
		return b.selectQuery(n, env)
	case *ast.SetOprStmt:
		env = b.with(n.With, env)
		return b.ordered(b.query(n.SelectList, env), n.OrderBy, n.Limit, env)
	case *ast.SetOprSelectList:
		// The parser copies the WITH of a SELECT in parentheses onto the list that wraps it.
		if first, ok := n.Selects[0].(*ast.SelectStmt); !ok || first.With != n.With {
			env = b.with(n.With, env)
		}
		return b.ordered(b.setOperations(n.Selects, env), n.OrderBy, n.Limit, env)
	case *ast.SubqueryExpr:
		return b.query(n.Query, env)
	}
	b.refuse(b.at(n), "this kind of query")
	return b.standIn()
}

// scalar binds an expression that stands alone as a query of one row.
func (b *binder) scalar(n ast.ExprNode) *plan.Query {
	s := &scope{binder: b, clause: inValues}
	value := s.expr(n)
	return b.result(relation{b.project(s.takeSteps(oneRow()), []*expr.Expr{value}, nil), []string{""}})
}

func (b *binder) refuseClauses(n *ast.SelectStmt) {
	switch {
	case n.SelectIntoOpt != nil:
		b.refuse(b.word("SELECT", "INTO"), "SELECT ... INTO")
	case n.LockInfo != nil && n.LockInfo.LockType != ast.SelectLockNone:
		b.refuse(b.word("FOR"), "locking rows")
	case n.SelectStmtOpts != nil && n.CalcFoundRows:
		b.refuse(b.word("SQL_CALC_FOUND_ROWS"), "SQL_CALC_FOUND_ROWS")
	}
}

// ordered applies the ORDER BY and LIMIT that follow a set operation or a VALUES.
func (b *binder) ordered(r relation, order *ast.OrderByClause, limit *ast.Limit, env environment) relation {
	if order == nil {
		return relation{b.limit(r.node, limit), r.names}
	}
	s := &scope{binder: b, environment: env, columns: r.visibleAs("")}
	for _, c := range s.columns {
		s.outputs = append(s.outputs, output{name: c.name, value: c.column.Ref()})
	}
	terms := s.orderBy(order)
	if len(s.grouping.calls) > 0 {
		s.fail(s.at(order.Items[0].Expr), sqlerr.MisplacedAgg, "this ORDER BY cannot hold an aggregate; order by a column's name or number")
	}
	return s.finish(s.takeSteps(r.node), false, terms, limit)
}

func (b *binder) limit(input plan.Node, n *ast.Limit) plan.Node {
	if n == nil {
		return input
	}
	limit := &plan.Limit{Input: input, Count: b.rowCount(n.Count)}
	if n.Offset != nil {
		limit.Offset = b.rowCount(n.Offset)
	}
	if limit.Count >= math.MaxInt64-limit.Offset {
		if limit.Count = plan.NoLimit; limit.Offset == 0 {
			return input
		}
	}
	return limit
}

// rowCount reads the literal or parameter in a LIMIT or an OFFSET.
func (b *binder) rowCount(n ast.ExprNode) int64 {
	var count *expr.Expr
	switch n := n.(type) {
	case *syntax.Param:
		count = b.params[n.Index]
		if count.Type == vector.TextType && !count.Value.Null { // as a shell or a text protocol gives it
			count = b.number(n, count.Value.Text)
		}
	case *syntax.Literal:
		count = b.literal(n)
	}
	if count == nil || !isWhole(count.Type) || count.Value.Null || count.Value.Int.Hi < 0 {
		b.fail(b.word("LIMIT"), sqlerr.WrongArguments, "LIMIT and OFFSET take a whole number that is not negative")
		return 0
	}
	return count.Value.Int.Clamp()
}
