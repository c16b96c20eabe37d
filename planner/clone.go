package planner

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// cloner copies plans, giving each column that they produce a new ID.
type cloner struct {
	ids     *plan.IDs
	renamed map[expr.ColumnID]expr.Column
}

func newCloner(ids *plan.IDs) *cloner {
	return &cloner{ids: ids, renamed: map[expr.ColumnID]expr.Column{}}
}

// column returns the copy of a column that the plan produces.
func (c *cloner) column(col expr.Column) expr.Column {
	renamed, ok := c.renamed[col.ID]
	if !ok {
		renamed = c.ids.New(col.Name, col.Type)
		c.renamed[col.ID] = renamed
	}
	return renamed
}

func (c *cloner) columns(cols []expr.Column) []expr.Column { return mapSlice(cols, c.column) }

func (c *cloner) expr(e *expr.Expr) *expr.Expr {
	if e == nil {
		return nil
	}
	return e.MapColumns(func(ref *expr.Expr) *expr.Expr {
		if renamed, ok := c.renamed[ref.Column]; ok {
			return renamed.Ref()
		}
		return ref
	})
}

func (c *cloner) exprs(exprs []*expr.Expr) []*expr.Expr { return mapSlice(exprs, c.expr) }

func (c *cloner) order(keys []plan.SortKey) []plan.SortKey {
	return mapSlice(keys, func(key plan.SortKey) plan.SortKey {
		key.Column = c.column(key.Column)
		return key
	})
}

func (c *cloner) node(n plan.Node) plan.Node {
	n, slots := copyNode(n)
	for _, slot := range slots {
		*slot = c.node(*slot)
	}
	switch n := n.(type) {
	case *plan.Scan:
		return &plan.Scan{Table: n.Table, Cols: c.columns(n.Cols), Indexes: n.Indexes}
	case *plan.Values:
		return &plan.Values{Rows: mapSlice(n.Rows, c.exprs), Cols: c.columns(n.Cols)}
	case *plan.Replay:
		return &plan.Replay{Source: n.Source, Cols: c.columns(n.Cols), Of: n.Of}
	case *plan.Filter:
		n.Cond = c.expr(n.Cond)
	case *plan.Project:
		n.Exprs = c.exprs(n.Exprs)
		n.Cols = c.columns(n.Cols)
	case *plan.Aggregate:
		n.Keys, n.Aggs, n.Results = c.columns(n.Keys), mapArguments(n.Aggs, c.expr), c.columns(n.Results)
	case *plan.GroupingSets:
		n.Keys, n.SetNumber = c.columns(n.Keys), c.column(n.SetNumber)
		n.Aggs, n.Results = mapArguments(n.Aggs, c.expr), c.columns(n.Results)
	case *plan.Window:
		n.PartitionBy, n.OrderBy = c.columns(n.PartitionBy), c.order(n.OrderBy)
		n.Calls, n.Results = mapCalls(n.Calls, c.expr), c.columns(n.Results)
	case *plan.Series:
		n.Start, n.Stop, n.Step, n.Value = c.expr(n.Start), c.expr(n.Stop), c.expr(n.Step), c.column(n.Value)
	case *plan.Unnest:
		n.Args, n.Element = mapSlice(n.Args, c.expr), c.column(n.Element)
	case *plan.Union:
		n.Cols = c.columns(n.Cols)
	case *plan.Recursive:
		n.Cols = c.columns(n.Cols)
	case *plan.Sort:
		n.Keys = c.order(n.Keys)
	case *groupLimit:
		n.Keys, n.Order = c.columns(n.Keys), c.order(n.Order)
	case *plan.Join:
		if n.Cond, n.Test = c.expr(n.Cond), c.expr(n.Test); n.Kind == plan.Mark {
			n.Mark = c.column(n.Mark)
		}
	}
	return n
}
