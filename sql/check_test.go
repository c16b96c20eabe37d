package sql_test

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// checker holds a plan to the contract in package plan.
type checker struct {
	produced map[expr.ColumnID]bool
	err      error
}

func checkQuery(q *plan.Query) error {
	c := &checker{produced: map[expr.ColumnID]bool{}}
	c.node(q.Root, nil)
	c.require(len(q.Names) == len(q.Root.Columns()), "a name for each column")
	return c.err
}

func (c *checker) require(ok bool, format string, args ...any) {
	if !ok {
		c.err = cmp.Or(c.err, fmt.Errorf("the plan lacks "+format, args...))
	}
}

func (c *checker) produce(cols ...expr.Column) {
	for _, column := range cols {
		c.require(!c.produced[column.ID], "a single producer of %s", column.Name)
		c.produced[column.ID] = true
	}
}

func (c *checker) reads(e *expr.Expr, available ...[]expr.Column) {
	if e == nil {
		return
	}
	if e.Op == expr.ColumnRef {
		c.require(slices.ContainsFunc(slices.Concat(available...), func(column expr.Column) bool {
			return column.ID == e.Column && column.Type == e.Type
		}), "a source of %s", e)
	}
	for _, arg := range e.Args {
		c.reads(arg, available...)
	}
}

func (c *checker) condition(e *expr.Expr, available ...[]expr.Column) {
	c.require(e == nil || e.Type == vector.BoolType, "a BOOLEAN condition")
	c.reads(e, available...)
}

func (c *checker) node(n plan.Node, outer []expr.Column) []expr.Column {
	switch n := n.(type) {
	case *plan.Scan:
		c.produce(n.Cols...)
	case *plan.Values:
		c.produce(n.Cols...)
		for _, row := range n.Rows {
			c.require(slices.EqualFunc(row, n.Cols, hasType), "values of their columns' types")
			for _, e := range row {
				c.reads(e)
			}
		}
	case *plan.Filter:
		c.condition(n.Cond, c.node(n.Input, outer), outer)
	case *plan.Project:
		input := c.node(n.Input, outer)
		c.require(slices.EqualFunc(n.Exprs, n.Cols, hasType), "expressions of their columns' types")
		for i, e := range n.Exprs {
			if e.Op == expr.ColumnRef && e.Column == n.Cols[i].ID {
				c.reads(e, input)
			} else {
				c.reads(e, input, outer)
				c.produce(n.Cols[i])
			}
		}
	case *plan.Join:
		c.join(n, outer)
	case *plan.Aggregate:
		input := c.node(n.Input, outer)
		for _, key := range n.Keys {
			c.reads(key.Ref(), input)
		}
		for i, call := range n.Aggs {
			c.reads(call.Arg, input, outer)
			c.require(call.Type() == n.Results[i].Type, "a result of the type of %s", call)
		}
		c.produce(n.Results...)
	case *plan.Sort:
		input := c.node(n.Input, outer)
		for _, key := range n.Keys {
			c.reads(key.Column.Ref(), input)
		}
	case *plan.Limit:
		c.node(n.Input, outer)
	case *plan.Union:
		for _, input := range n.Inputs {
			sameType := func(x, y expr.Column) bool { return x.Type == y.Type }
			c.require(slices.EqualFunc(c.node(input, outer), n.Cols, sameType), "inputs of the union's types")
		}
		c.produce(n.Cols...)
	}
	seen := map[expr.ColumnID]bool{}
	for _, column := range n.Columns() {
		c.require(!seen[column.ID], "an ID of its own for %s", column.Name)
		seen[column.ID] = true
	}
	return n.Columns()
}

func (c *checker) join(n *plan.Join, outer []expr.Column) {
	left, seenByRight := c.node(n.Left, outer), outer
	if n.Kind != plan.Full {
		seenByRight = slices.Concat(outer, left)
	}
	right := c.node(n.Right, seenByRight)
	c.condition(n.Cond, left, right, outer)
	c.condition(n.Test, left, right, outer)
	if n.Kind == plan.Mark {
		c.produce(n.Mark)
	}
}

func hasType(e *expr.Expr, column expr.Column) bool { return e.Type == column.Type }
