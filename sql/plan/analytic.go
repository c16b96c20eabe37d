package plan

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
)

// Window adds a column for each of some calls that share a PARTITION BY and an ORDER BY.
type Window struct {
	Input       Node
	PartitionBy []expr.Column
	OrderBy     []SortKey
	Calls       []expr.WindowCall
	Results     []expr.Column
}

// GroupingSets is the UNION ALL of an Aggregate for each of Sets.
type GroupingSets struct {
	Input Node
	// Keys are columns of the input. They keep their IDs, though they are NULL in the rows of a set that lacks them.
	Keys []expr.Column
	// Sets list positions in Keys. SetNumber is an INT: the position in Sets of a row's set.
	Sets      [][]int
	SetNumber expr.Column
	Aggs      []expr.Aggregate
	Results   []expr.Column
}

// Series repeats each input row once for each BIGINT from Start to Stop, both
// included, going by Step. A NULL among them gives no rows, and a zero Step is an error.
type Series struct {
	Input             Node
	Start, Stop, Step *expr.Expr
	Value             expr.Column
}

// Unnest repeats each input row once for each element of a JSON array. Any other value gives no rows.
type Unnest struct {
	Input Node
	// Args is the array, or else text and a separator, whose parts are then the elements.
	Args []*expr.Expr
	// Element is text for a part. Otherwise it is JSON, and NULL for a JSON null.
	Element expr.Column
}

// Recording is a plan that runs once, however often it is replayed. It reads no outer column.
type Recording struct {
	// Root is nil in the Previous of a Recursive.
	Root Node
	Cols []expr.Column
}

// Replay yields the rows of a recording.
type Replay struct {
	Source *Recording
	Cols   []expr.Column
	// Of gives the source's column for each of Cols.
	Of []expr.Column
}

// Recursive yields the rows of Anchor, and then of Step, again and again, until it yields none.
// Both produce, by position, exactly the types of Cols, under IDs of their own.
type Recursive struct {
	Anchor, Step Node
	// Previous is the last round's rows, which Step replays.
	Previous *Recording
	// Distinct drops every row that has come before.
	Distinct bool
	Cols     []expr.Column
}

// Columns implements Node.
func (n *Window) Columns() []expr.Column { return slices.Concat(n.Input.Columns(), n.Results) }

// Columns implements Node.
func (n *GroupingSets) Columns() []expr.Column {
	return slices.Concat(n.Keys, []expr.Column{n.SetNumber}, n.Results)
}

// Columns implements Node.
func (n *Series) Columns() []expr.Column { return append(slices.Clip(n.Input.Columns()), n.Value) }

// Columns implements Node.
func (n *Unnest) Columns() []expr.Column { return append(slices.Clip(n.Input.Columns()), n.Element) }

// Columns implements Node.
func (n *Replay) Columns() []expr.Column { return n.Cols }

// Columns implements Node.
func (n *Recursive) Columns() []expr.Column { return n.Cols }
