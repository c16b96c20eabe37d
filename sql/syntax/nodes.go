package syntax

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/vector"
)

// Each node here embeds the node that carried it through the parser, which gives its position.

// Cast is a cast in any spelling.
type Cast struct {
	ast.ExprNode
	Operand ast.ExprNode
	To      vector.Type
	Try     bool
}

// Filtered is Call FILTER (WHERE Cond).
type Filtered struct {
	ast.ExprNode
	Call, Cond ast.ExprNode
}

// DistinctFrom is Left IS [NOT] DISTINCT FROM Right.
type DistinctFrom struct {
	ast.ExprNode
	Left, Right ast.ExprNode
	Not         bool
}

// NullsOrder is a term of ORDER BY that says NULLS FIRST or NULLS LAST.
type NullsOrder struct {
	ast.ExprNode
	First bool
}

// All is the term of GROUP BY ALL or ORDER BY ALL.
type All struct{ ast.ExprNode }

// Exclude is the field after a star that was written * EXCLUDE (Columns).
type Exclude struct {
	ast.ExprNode
	Columns []ast.ExprNode
}

// File is a table given by a path, which is a Literal or a Param.
type File struct {
	*ast.TableName
	Path ast.ExprNode
}

// The joins that TiDB lacks.
const (
	FullJoin ast.JoinType = ast.RightJoin + 1 + iota
	SemiJoin
	AntiJoin
)

// TiDB shares some subtrees between parents, so the decoder may meet its own
// nodes. They are finished, and let no visitor in.

// Accept implements ast.Node.
func (n *Cast) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *Filtered) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *DistinctFrom) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *NullsOrder) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *All) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *Exclude) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *File) Accept(ast.Visitor) (ast.Node, bool) { return n, true }
