package sql

import (
	"cmp"
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// changedRows binds the query that finds the rows of an UPDATE or a DELETE.
type changedRows struct {
	*scope
	tables *ast.Join
	node   plan.Node
	// table is the one that changes, and scan where it is read.
	table *storage.Table
	scan  *plan.Scan
}

func (b *binder) changedRows(with *ast.WithClause, tables *ast.TableRefsClause, ignore bool) *changedRows {
	if ignore {
		b.refuse(b.word("IGNORE"), "IGNORE in UPDATE or DELETE")
	}
	env := b.with(with, environment{})
	from := b.from(tables.TableRefs, env, nil)
	return &changedRows{scope: &scope{binder: b, environment: env, columns: from.columns}, tables: tables.TableRefs, node: from.node}
}

// pick makes the table that has a column the one that changes, and has its scan yield row IDs.
func (c *changedRows) pick(column visible) {
	name := findTable(c.tables, column.table)
	if name == nil || name.Schema.O == "" && c.ctes.find(name.Name.O) != nil {
		c.fail(c.word(column.table), sqlerr.ReadOnly, "only a stored table can be changed, and not a file, a subquery or a column that USING has merged")
		return
	}
	if c.target(c.tableName(name)); c.err != nil {
		return
	}
	if c.scan = findScan(c.node, column.column.ID); c.scan == nil {
		c.refuse(c.word("JOIN"), "changing a table through this join")
		return
	}
	c.table, c.scan.Table = c.scan.Table, c.scan.Table.Numbered()
	id := c.ids.New("row", c.scan.Table.Schema[len(c.table.Schema)].Type)
	c.scan.Cols, c.scan.Indexes = append(c.scan.Cols, id), append(c.scan.Indexes, len(c.table.Schema))
}

func findTable(n ast.ResultSetNode, alias string) *ast.TableName {
	switch n := n.(type) {
	case *ast.Join:
		return cmp.Or(findTable(n.Left, alias), findTable(n.Right, alias))
	case *ast.TableSource:
		if name, ok := n.Source.(*ast.TableName); ok && sameName(cmp.Or(n.AsName.O, name.Name.O), alias) {
			return name
		}
	}
	return nil
}

// findScan returns the scan that produces a column, if every node above it passes all its columns on.
func findScan(n plan.Node, id expr.ColumnID) *plan.Scan {
	switch n := n.(type) {
	case *plan.Scan:
		if setOf(n.Cols).has(id) {
			return n
		}
	case *plan.Filter:
		return findScan(n.Input, id)
	case *plan.Join:
		return cmp.Or(findScan(n.Left, id), findScan(n.Right, id))
	}
	return nil
}

func (c *changedRows) filter(where ast.ExprNode) {
	if where != nil {
		c.clause = inWhere
		cond := c.predicate(where)
		c.node = &plan.Filter{Input: c.takeSteps(c.node), Cond: cond}
	}
}

// rows returns the query for the ID of each row, and then values.
func (c *changedRows) rows(values []*expr.Expr, order *ast.OrderByClause, limit *ast.Limit) *plan.Query {
	terms := c.orderBy(order)
	if c.grouping.applies() {
		c.fail(c.word("ORDER"), sqlerr.MisplacedAgg, "this ORDER BY cannot hold an aggregate")
	}
	if limit == nil {
		terms = nil
	}
	for _, value := range slices.Insert(values, 0, c.scan.Cols[len(c.table.Schema)].Ref()) {
		c.outputs = append(c.outputs, output{value: value})
	}
	return c.result(c.finish(c.takeSteps(c.node), false, terms, limit))
}

func (b *binder) update(n *ast.UpdateStmt) Command {
	c := b.changedRows(n.With, n.TableRefs, n.IgnoreErr)
	var columns []int
	for _, assignment := range n.List {
		name := assignment.Column
		where := b.word("SET", name.Name.O)
		at := b.findColumn(where, c.columns, name.Table.O, name.Name.O)
		if at < 0 {
			b.fail(where, sqlerr.UnknownColumn, "unknown column %q", name.Name.O)
		} else if c.scan == nil {
			c.pick(c.columns[at])
		}
		if b.err != nil {
			return nil
		}
		column := slices.Index(c.scan.Cols, c.columns[at].column)
		if column < 0 {
			b.refuse(where, "changing two tables in one UPDATE")
			return nil
		} else if slices.Contains(columns, column) {
			b.fail(where, sqlerr.DuplicateColumn, "column %q is given twice", name.Name.O)
		}
		columns = append(columns, column)
	}
	c.filter(n.Where)
	c.clause = "SET"
	values := make([]*expr.Expr, len(columns))
	for i, column := range columns {
		values[i] = c.assigned(n.List[i].Expr, c.table, column)
	}
	if b.err != nil {
		return nil
	}
	source := c.takeSteps(c.node)
	c.node = source
	if filter, ok := source.(*plan.Filter); ok {
		source = filter.Input
	}
	return &Update{Table: c.table, Columns: columns, Joins: source != c.scan, Query: c.rows(values, n.Order, n.Limit)}
}

func (b *binder) delete(n *ast.DeleteStmt) Command {
	c := b.changedRows(n.With, n.TableRefs, n.IgnoreErr)
	at := 0
	if n.IsMultiTable && b.err == nil {
		name := n.Tables.Tables[0].Name.O
		if at = slices.IndexFunc(c.columns, func(column visible) bool { return column.matches(name) }); at < 0 {
			b.fail(b.word(name), sqlerr.UnknownTable, "%q is not among the tables that the statement reads; list it after FROM or USING too", name)
		} else if len(n.Tables.Tables) > 1 {
			b.refuse(b.word(","), "deleting from two tables in one DELETE")
		}
	}
	if b.err == nil {
		c.pick(c.columns[at])
	}
	if c.filter(n.Where); b.err != nil {
		return nil
	}
	if c.node == c.scan && n.Limit == nil {
		return &Delete{Table: c.table}
	}
	return &Delete{Table: c.table, Query: c.rows(nil, n.Order, n.Limit)}
}
