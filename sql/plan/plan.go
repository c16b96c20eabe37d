// Package plan is the typed logical plan: what the binder makes of a query, and
// what the planner rewrites. Nodes never change once built.
//
// Each column is produced by one node and keeps its ID all the way up. So a
// view or CTE that is used twice is bound twice, with fresh IDs.
package plan

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Query is a bound query.
type Query struct {
	// Root yields the result's columns, in order and each with its own ID. A Sort
	// under nothing but Projects, Filters and Limits orders the result.
	Root Node
	// Names are the result's headings.
	Names []string
	// IDs issued every column of Root's tree.
	IDs *IDs
}

// IDs issues the columns of one query.
type IDs struct {
	last expr.ColumnID
}

// New returns a column with an unused ID.
func (ids *IDs) New(name string, t vector.Type) expr.Column {
	ids.last++
	return expr.Column{ID: ids.last, Type: t, Name: name}
}

// Node is one relational operator.
type Node interface {
	// Columns returns what the node produces. The result must not be changed.
	Columns() []expr.Column
}

// Scan reads a table.
type Scan struct {
	Table *storage.Table
	Cols  []expr.Column
	// Indexes gives each column's position in the table's schema.
	Indexes []int
}

// Values is a list of rows. Its expressions read no column, and have their column's type.
type Values struct {
	Cols []expr.Column
	Rows [][]*expr.Expr
}

// Filter keeps the rows for which a BOOLEAN is true.
type Filter struct {
	Input Node
	Cond  *expr.Expr
}

// Project computes Cols[i] as Exprs[i], and produces nothing else. A column
// passes through by appearing with a reference to itself.
type Project struct {
	Input Node
	Cols  []expr.Column
	Exprs []*expr.Expr
}

// JoinKind says which rows a join returns.
type JoinKind uint8

// The kinds of join. A RIGHT JOIN is a Left with its sides swapped.
const (
	Inner JoinKind = iota
	Left
	Full
	Semi // the left rows that have a match
	Anti // the left rows that have none
	// Mark returns each left row once, with a BOOLEAN column: EXISTS, or with Test, IN and ANY.
	Mark
	// Single is a Left in which a second match is an error: a scalar subquery.
	Single
)

var joinKindNames = [...]string{"inner", "left", "full", "semi", "anti", "mark", "single"}

func (k JoinKind) String() string { return joinKindNames[k] }

// Join pairs the rows of two inputs. Unless it is Full, any expression in
// Right's tree may read the columns of Left, and of the left side of any join
// further out: that is how subqueries and LATERAL are bound.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	// Cond says which pairs match. Nil matches all.
	Cond *expr.Expr
	// Mark is the column that a Mark join adds.
	Mark expr.Column
	// Test, in a Mark join, makes the mark the OR of Test over all matching
	// pairs, under SQL's three-valued logic. ALL is NOT ANY of the negated test.
	Test *expr.Expr
}

// Aggregate groups rows by Keys, columns of the input that keep their IDs. With
// no keys it returns exactly one row; with no aggregates it is DISTINCT.
type Aggregate struct {
	Input Node
	Keys  []expr.Column
	Aggs  []expr.Aggregate
	// Results has the column for each of Aggs.
	Results []expr.Column
}

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Column     expr.Column
	Descending bool
	NullsFirst bool
}

// Sort orders rows by columns of its input.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// NoLimit is the Count of a Limit that only skips rows.
const NoLimit = -1

// Limit skips Offset rows, and returns the next Count.
type Limit struct {
	Input         Node
	Count, Offset int64
}

// Union is UNION ALL. Each input produces, by position, exactly the types of Cols, under IDs of its own.
type Union struct {
	Inputs []Node
	Cols   []expr.Column
}

// Columns implements Node.
func (n *Scan) Columns() []expr.Column { return n.Cols }

// Columns implements Node.
func (n *Values) Columns() []expr.Column { return n.Cols }

// Columns implements Node.
func (n *Filter) Columns() []expr.Column { return n.Input.Columns() }

// Columns implements Node.
func (n *Project) Columns() []expr.Column { return n.Cols }

// Columns implements Node.
func (n *Join) Columns() []expr.Column { return slices.Clip(appendColumns(nil, n)) }

// appendColumns copies each column once, however many joins lie above it.
func appendColumns(cols []expr.Column, n Node) []expr.Column {
	join, ok := n.(*Join)
	if !ok {
		return append(cols, n.Columns()...)
	}
	switch cols = appendColumns(cols, join.Left); join.Kind {
	case Semi, Anti:
		return cols
	case Mark:
		return append(cols, join.Mark)
	default:
		return appendColumns(cols, join.Right)
	}
}

// Columns implements Node.
func (n *Aggregate) Columns() []expr.Column { return slices.Concat(n.Keys, n.Results) }

// Columns implements Node.
func (n *Sort) Columns() []expr.Column { return n.Input.Columns() }

// Columns implements Node.
func (n *Limit) Columns() []expr.Column { return n.Input.Columns() }

// Columns implements Node.
func (n *Union) Columns() []expr.Column { return n.Cols }
