package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// groupLimit is a Limit for each value of Keys, taking rows in the given Order.
type groupLimit struct {
	plan.Limit
	Keys  []expr.Column
	Order []plan.SortKey
}

// replay yields columns of a plan that runs once, however many replays it has.
type replay struct {
	source *recording
	Cols   []expr.Column
	// Of gives the source's column for each of Cols.
	Of []expr.Column
}

type recording struct {
	root plan.Node
	cols []expr.Column
}

func (n *replay) Columns() []expr.Column { return n.Cols }

func inputs(n plan.Node) []plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		return []plan.Node{n.Input}
	case *plan.Project:
		return []plan.Node{n.Input}
	case *plan.Aggregate:
		return []plan.Node{n.Input}
	case *plan.Sort:
		return []plan.Node{n.Input}
	case *plan.Limit:
		return []plan.Node{n.Input}
	case *groupLimit:
		return []plan.Node{n.Input}
	case *plan.Join:
		return []plan.Node{n.Left, n.Right}
	case *plan.Union:
		return n.Inputs
	}
	return nil
}

// mapInputs returns a copy of n whose inputs are change's results, which may
// have other columns too, in any order.
func mapInputs(n plan.Node, change func(plan.Node) plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		return &plan.Filter{Input: change(n.Input), Cond: n.Cond}
	case *plan.Project:
		return &plan.Project{Input: change(n.Input), Cols: n.Cols, Exprs: n.Exprs}
	case *plan.Aggregate:
		return &plan.Aggregate{Input: change(n.Input), Keys: n.Keys, Aggs: n.Aggs, Results: n.Results}
	case *plan.Sort:
		return &plan.Sort{Input: change(n.Input), Keys: n.Keys}
	case *plan.Limit:
		return &plan.Limit{Input: change(n.Input), Count: n.Count, Offset: n.Offset}
	case *groupLimit:
		changed := *n
		changed.Input = change(n.Input)
		return &changed
	case *plan.Join:
		changed := *n
		changed.Left = change(n.Left)
		changed.Right = change(n.Right)
		return &changed
	case *plan.Union:
		return &plan.Union{Cols: n.Cols, Inputs: mapSlice(n.Inputs, func(input plan.Node) plan.Node {
			return exactly(change(input), input.Columns())
		})}
	}
	return n
}

// exprsOf lists the expressions of one node, some of which may be nil.
func exprsOf(n plan.Node) []*expr.Expr {
	switch n := n.(type) {
	case *plan.Values:
		return slices.Concat(n.Rows...)
	case *plan.Filter:
		return []*expr.Expr{n.Cond}
	case *plan.Project:
		return n.Exprs
	case *plan.Aggregate:
		return mapSlice(n.Aggs, func(agg expr.Aggregate) *expr.Expr { return agg.Arg })
	case *plan.Join:
		return []*expr.Expr{n.Cond, n.Test}
	}
	return nil
}

// anyNode reports whether match holds for n or for some node under it.
func anyNode(n plan.Node, match func(plan.Node) bool) bool {
	return match(n) || slices.ContainsFunc(inputs(n), func(input plan.Node) bool { return anyNode(input, match) })
}

// readUnder reports whether any expression in n's tree reads a column of the set.
func (s colSet) readUnder(n plan.Node) bool {
	return anyNode(n, func(n plan.Node) bool { return slices.ContainsFunc(exprsOf(n), s.readBy) })
}

// bottomUp applies a rule to every node, inputs first.
func bottomUp(n plan.Node, rule func(plan.Node) plan.Node) plan.Node {
	return rule(mapInputs(n, func(input plan.Node) plan.Node { return bottomUp(input, rule) }))
}

// exactly returns n with just these of its columns, in this order.
func exactly(n plan.Node, cols []expr.Column) plan.Node {
	if slices.EqualFunc(n.Columns(), cols, func(a, b expr.Column) bool { return a.ID == b.ID }) {
		return n
	}
	return &plan.Project{Input: n, Cols: cols, Exprs: refs(cols)}
}

// extend returns input with only the kept columns, and then some computed ones.
func extend(input plan.Node, kept, cols []expr.Column, exprs []*expr.Expr) *plan.Project {
	return &plan.Project{Input: input, Cols: slices.Concat(kept, cols), Exprs: append(refs(kept), exprs...)}
}

func filtered(n plan.Node, terms []*expr.Expr) plan.Node {
	if len(terms) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Cond: expr.AllOf(terms)}
}

// condition returns a join's Cond.
func condition(terms []*expr.Expr) *expr.Expr {
	if len(terms) == 0 {
		return nil
	}
	return expr.AllOf(terms)
}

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
	if union, ok := n.(*plan.Union); ok {
		return &plan.Union{Inputs: mapSlice(union.Inputs, c.node), Cols: c.columns(union.Cols)}
	}
	n = mapInputs(n, c.node)
	switch n := n.(type) {
	case *plan.Scan:
		return &plan.Scan{Table: n.Table, Cols: c.columns(n.Cols), Indexes: n.Indexes}
	case *plan.Values:
		return &plan.Values{Rows: mapSlice(n.Rows, c.exprs), Cols: c.columns(n.Cols)}
	case *replay:
		return &replay{source: n.source, Cols: c.columns(n.Cols), Of: n.Of}
	case *plan.Filter:
		n.Cond = c.expr(n.Cond)
	case *plan.Project:
		n.Exprs = c.exprs(n.Exprs)
		n.Cols = c.columns(n.Cols)
	case *plan.Aggregate:
		n.Keys, n.Aggs, n.Results = c.columns(n.Keys), mapArguments(n.Aggs, c.expr), c.columns(n.Results)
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

func mapArguments(aggs []expr.Aggregate, change func(*expr.Expr) *expr.Expr) []expr.Aggregate {
	return mapSlice(aggs, func(agg expr.Aggregate) expr.Aggregate {
		if agg.Arg != nil {
			agg.Arg = change(agg.Arg)
		}
		return agg
	})
}

func sortColumns(keys []plan.SortKey) []expr.Column {
	return mapSlice(keys, func(key plan.SortKey) expr.Column { return key.Column })
}
