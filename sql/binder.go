package sql

import (
	"errors"
	"fmt"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// binder is the state of one Bind. It keeps the first mistake, and from then on
// its methods return harmless stand-ins, so that few callers need to check.
type binder struct {
	catalog  Catalog
	params   []*expr.Expr
	settings Settings
	ids      *plan.IDs
	err      error

	// tree is the statement, or else the last of views, whose text is being bound.
	tree  *syntax.Tree
	views []string

	depth, budget int
	// volatileCalls counts the calls so far of functions such as rand.
	volatileCalls int
}

// Whoever takes a plan walks it recursively, and a short text can stand for a
// huge plan, since views, CTEs and aliases are expanded at each use.
const (
	maxDepth = 2000
	// The budget is in expression nodes and columns, and grows with the text.
	baseBudget   = 1 << 20
	relationCost = 16
)

// null stands in for an expression that could not be bound.
var null = expr.Literal(vector.NullType, vector.NullValue)

// A place finds the token that an error points at. It is asked only when there is one.
type place func() syntax.Position

// at is the start of an expression or of a field in a select list.
func (b *binder) at(n ast.Node) place {
	return func() syntax.Position {
		switch n := n.(type) {
		case *ast.SelectField:
			return b.tree.FieldStart(n)
		case ast.ExprNode:
			return b.tree.Start(n)
		}
		return 0
	}
}

// word is the last of words, for what the parser keeps no position of.
func (b *binder) word(words ...string) place {
	return func() syntax.Position { return b.tree.Find(words...) }
}

func (b *binder) fail(where place, code sqlerr.Code, format string, args ...any) *expr.Expr {
	b.report(where, sqlerr.New(code, format, args...))
	return null
}

func (b *binder) refuse(where place, format string, args ...any) *expr.Expr {
	return b.fail(where, sqlerr.NotSupported, format+" is not supported", args...)
}

// report keeps err if it is the first, and places it if it is the user's.
func (b *binder) report(where place, err error) {
	if err == nil || b.err != nil {
		return
	}
	b.err = err
	if mistake, ok := errors.AsType[*sqlerr.Error](err); ok {
		b.err = b.tree.Place(mistake, where())
	}
}

// enter counts a level of nesting, which leave takes back. It reports whether binding goes on.
func (b *binder) enter(where place, cost int) bool {
	b.depth++
	b.checkDepth(where, 0)
	b.spend(where, cost)
	return b.err == nil
}

func (b *binder) leave() { b.depth-- }

func (b *binder) checkDepth(where place, more int) {
	if b.depth+more > maxDepth {
		b.fail(where, sqlerr.TooLong, "the statement nests or chains more than %d operations", maxDepth)
	}
}

func (b *binder) spend(where place, cost int) {
	if b.err == nil && b.settings.Interrupted != nil {
		b.err = b.settings.Interrupted()
	}
	if b.budget -= cost; b.budget < 0 {
		b.fail(where, sqlerr.TooLong, "the statement is too large once its views, CTEs and repeated expressions are written out")
	}
}

// again returns e for use in one more place, and pays for the copy.
func (b *binder) again(at ast.Node, e *expr.Expr) *expr.Expr {
	size := 0
	e.Any(func(*expr.Expr) bool { size++; return size > b.budget })
	if b.spend(b.at(at), size); b.err != nil {
		return null
	}
	return e
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
