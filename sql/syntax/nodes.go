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

// Call is a call with what only aggregates and window functions take.
type Call struct {
	ast.ExprNode
	Name string // in lower case
	Args []ast.ExprNode
	// Within is set when Order was written WITHIN GROUP.
	Distinct, IgnoreNulls, Within bool
	Order                         []*ast.ByItem
	Separator, Filter             ast.ExprNode
	Over                          *ast.WindowSpec
}

// Member is Operand.Name, where the parser cannot take that for a column.
type Member struct {
	ast.ExprNode
	Operand ast.ExprNode
	Name    string
}

// GroupingSets is a term of GROUP BY that stands for several sets of keys, or with no Terms, for the empty one.
type GroupingSets struct {
	ast.ExprNode
	Kind  SetsKind
	Terms []ast.ExprNode
}

// SetsKind says how terms make grouping sets.
type SetsKind uint8

// The kinds.
const (
	Listed SetsKind = iota
	Rollup
	Cube
)

// DistinctOn is the first field of a select list that was written DISTINCT ON (Keys).
type DistinctOn struct {
	ast.ExprNode
	Keys []ast.ExprNode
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

// File is a table given by paths. Those, and the values of options, are each a Literal of text or a Param.
type File struct {
	*ast.TableName
	// Reader is the name of the table function, if there is one.
	Reader  string
	Paths   []ast.ExprNode
	Options []Option
}

// Option is name = value. A list has several values, and a struct its names and values in turn.
type Option struct {
	Name   string
	At     Position
	Values []ast.ExprNode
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
func (n *Call) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *Member) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *GroupingSets) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Accept implements ast.Node.
func (n *DistinctOn) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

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
