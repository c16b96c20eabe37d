package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func (b *binder) insert(n *ast.InsertStmt) Command {
	switch {
	case n.IsReplace:
		return b.refuseStatement()
	case n.IgnoreErr:
		b.refuse(b.word("IGNORE"), "INSERT IGNORE")
	case len(n.OnDuplicate) > 0:
		b.refuse(b.word("DUPLICATE"), "ON DUPLICATE KEY UPDATE")
	case len(n.PartitionNames) > 0:
		b.refuse(b.word("PARTITION"), "PARTITION")
	}
	name, table := b.target(n.Table)
	if b.err != nil {
		return nil
	}
	indexes := b.insertedColumns(name, table.Schema, n.Columns)
	given := make(vector.Schema, len(indexes))
	for i, index := range indexes {
		given[i] = table.Schema[index]
	}
	rows := b.insertedRows(n, given)
	if b.err != nil {
		return nil
	}

	values, names := make([]*expr.Expr, len(table.Schema)), make([]string, len(table.Schema))
	for i, field := range table.Schema {
		values[i], names[i] = expr.Literal(field.Type, vector.NullValue), field.Name
	}
	for i, c := range rows.node.Columns() {
		values[indexes[i]] = c.Ref()
	}
	return &Insert{Name: name, Table: table, Query: b.result(relation{b.project(rows.node, values, names), names})}
}

// target returns the table that a statement changes.
func (b *binder) target(n *ast.TableRefsClause) (string, *storage.Table) {
	name := b.tableName(n.TableRefs.Left.(*ast.TableSource).Source.(*ast.TableName))
	found, ok := b.catalog.Lookup(name)
	if !ok {
		b.unknownTable(name)
	} else if found.View != nil {
		b.fail(b.tablePlace(name), sqlerr.ReadOnly, "%q is a view, so it cannot be changed", name)
	}
	return name, found.Table
}

// insertedColumns returns where in schema each of columns is. An empty list stands for all.
func (b *binder) insertedColumns(table string, schema vector.Schema, columns []*ast.ColumnName) (indexes []int) {
	names := make([]string, len(schema))
	for i, field := range schema {
		if names[i] = field.Name; len(columns) == 0 {
			indexes = append(indexes, i)
		}
	}
	for _, column := range columns {
		name := column.Name.O
		switch i := indexOfName(names, name); {
		case i < 0 || column.Table.O != "" && !sameName(column.Table.O, table):
			b.fail(b.word(table, name), sqlerr.UnknownColumn, "%q has no column %q%s", table, name, spelling.Hint(name, names))
		case slices.Contains(indexes, i):
			b.fail(b.word(table, name, name), sqlerr.DuplicateColumn, "column %q is given twice", name)
		default:
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// insertedRows returns the statement's rows in the types of given.
func (b *binder) insertedRows(n *ast.InsertStmt, given vector.Schema) relation {
	if n.Select != nil {
		r, where := b.query(n.Select, environment{}), b.at(firstField(n.Select))
		if len(r.names) != len(given) {
			b.fail(where, sqlerr.ValueCount, "the query has %s, but needs %d", plural(len(r.names), "column"), len(given))
			return r
		}
		return b.convert(where, r, given.Types())
	}
	rows := make([]valuesRow, len(n.Lists))
	for i, list := range n.Lists {
		if rows[i] = b.valuesRow(defaultsAsNulls(list), len(given), environment{}); b.err != nil {
			return b.standIn()
		}
	}
	return b.values(rows, given)
}

// defaultsAsNulls gives DEFAULT the only default that a column can have.
func defaultsAsNulls(row []ast.ExprNode) []ast.ExprNode {
	row = slices.Clone(row)
	for i, n := range row {
		if keyword, ok := n.(*ast.DefaultExpr); ok && keyword.Name == nil {
			row[i] = &syntax.Literal{}
		}
	}
	return row
}
