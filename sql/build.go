package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// These wrap the constructors of package expr, and place their errors at a node.

func (b *binder) built(at ast.Node, e *expr.Expr, err error) *expr.Expr {
	if err != nil {
		b.report(b.at(at), err)
		return null
	}
	return e
}

func (b *binder) cast(at ast.Node, e *expr.Expr, t vector.Type) *expr.Expr {
	e, err := expr.NewCast(e, t, false)
	return b.built(at, e, err)
}

func (b *binder) condition(at ast.Node, e *expr.Expr) *expr.Expr {
	e, err := expr.Condition(e)
	return b.built(at, e, err)
}

func (b *binder) compare(at ast.Node, op expr.Op, x, y *expr.Expr) *expr.Expr {
	e, err := expr.Compare(op, x, y)
	return b.built(at, e, err)
}

func (b *binder) arithmetic(at ast.Node, op expr.Op, x, y *expr.Expr) *expr.Expr {
	e, err := expr.Arithmetic(op, x, y)
	return b.built(at, e, err)
}

func (b *binder) call(at ast.Node, name string, args ...*expr.Expr) *expr.Expr {
	e, err := expr.NewCall(name, args...)
	return b.built(at, e, err)
}

// choose returns a CASE from when, then, ..., and an optional else.
func (b *binder) choose(at ast.Node, args ...*expr.Expr) *expr.Expr {
	e, err := expr.NewCase(args)
	return b.built(at, e, err)
}

func (b *binder) coalesce(at ast.Node, args ...*expr.Expr) *expr.Expr {
	e, err := expr.NewCoalesce(args)
	return b.built(at, e, err)
}

// negatedIf returns the BOOLEAN e, or its opposite.
func negatedIf(not bool, e *expr.Expr) *expr.Expr {
	if not {
		return expr.Predicate(expr.Not, e)
	}
	return e
}

func integer(n int64) *expr.Expr {
	if int64(int32(n)) == n {
		return expr.Literal(vector.IntType, vector.IntValue(n))
	}
	return expr.Literal(vector.BigIntType, vector.IntValue(n))
}
