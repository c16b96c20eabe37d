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
	if len(n.PartitionNames) > 0 {
		b.refuse(b.word("PARTITION"), "PARTITION")
	}
	table := b.target(b.tableName(n.Table.TableRefs.Left.(*ast.TableSource).Source.(*ast.TableName)))
	indexes := b.columnsOf(table, n.Columns)
	if b.err != nil {
		return nil
	}
	schema := slices.Clone(table.Schema)
	for i := range schema {
		if schema[i].Type = schema[i].Type.InZone(b.settings.Zone); len(n.Columns) == 0 {
			indexes = append(indexes, i)
		}
	}
	insert := &Insert{Table: table}
	if n.Select != nil {
		insert.Query = b.result(b.insertedQuery(n.Select, table, schema, indexes))
	} else {
		insert.Query = b.result(b.insertedValues(n, table, schema, indexes))
	}
	switch {
	case n.IgnoreErr && len(n.OnDuplicate) > 0:
		b.refuse(b.word("IGNORE"), "IGNORE together with ON DUPLICATE KEY UPDATE")
	case n.IsReplace:
		insert.OnDuplicate = ReplaceDuplicate
	case n.IgnoreErr:
		insert.OnDuplicate = IgnoreDuplicate
	case len(n.OnDuplicate) > 0:
		insert.OnDuplicate, insert.Updated = UpdateDuplicate, b.onDuplicate(n.OnDuplicate, table, schema)
	}
	return insert
}

// columnsOf returns where in a table each of columns is.
func (b *binder) columnsOf(table *storage.Table, columns []*ast.ColumnName) (indexes []int) {
	names := namesOf(table.Schema)
	for _, column := range columns {
		name := column.Name.O
		switch i := indexOfName(names, name); {
		case i < 0 || column.Table.O != "" && !sameName(column.Table.O, table.Name):
			b.fail(b.word(table.Name, name), sqlerr.UnknownColumn, "%q has no column %q%s", table.Name, name, spelling.Hint(name, names))
		case slices.Contains(indexes, i):
			b.fail(b.word(table.Name, name, name), sqlerr.DuplicateColumn, "column %q is given twice", name)
		default:
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func namesOf(schema vector.Schema) []string {
	names := make([]string, len(schema))
	for i, field := range schema {
		names[i] = field.Name
	}
	return names
}

func (b *binder) defaultOf(table *storage.Table, column int) *expr.Expr {
	return b.defaultValue(b.word(table.Name), table.Schema[column], table.Rules.Column(column).Default)
}

func isDefault(n ast.ExprNode) bool {
	keyword, ok := n.(*ast.DefaultExpr)
	return ok && keyword.Name == nil
}

func (b *binder) insertedQuery(n ast.ResultSetNode, table *storage.Table, schema vector.Schema, indexes []int) relation {
	r, where := b.query(n, environment{}), b.at(firstField(n))
	if len(r.names) != len(indexes) {
		b.fail(where, sqlerr.ValueCount, "the query has %s, but needs %d", plural(len(r.names), "column"), len(indexes))
		return r
	}
	types := make([]vector.Type, len(indexes))
	for i, index := range indexes {
		types[i] = schema[index].Type
	}
	if r = b.convert(where, r, types); b.err != nil {
		return r
	}
	values := make([]*expr.Expr, len(schema))
	for i := range values {
		if given := slices.Index(indexes, i); given >= 0 {
			values[i] = r.node.Columns()[given].Ref()
		} else {
			values[i] = b.defaultOf(table, i)
		}
	}
	names := namesOf(schema)
	return relation{b.project(r.node, values, names), names}
}

func (b *binder) insertedValues(n *ast.InsertStmt, table *storage.Table, schema vector.Schema, indexes []int) relation {
	rows, defaults := make([]valuesRow, len(n.Lists)), make([]*expr.Expr, len(schema))
	omitted := &syntax.Literal{}
	for r, list := range n.Lists {
		nodes := slices.Repeat([]ast.ExprNode{omitted}, len(schema))
		if len(list) != len(indexes) && (len(list) > 0 || len(n.Columns) > 0) {
			b.valuesRow(list, len(indexes), environment{}) // which says so
			return b.standIn()
		}
		for i, node := range list {
			if !isDefault(node) {
				nodes[indexes[i]] = node
			}
		}
		if rows[r] = b.valuesRow(nodes, len(nodes), environment{}); b.err != nil {
			return b.standIn()
		}
		for i, node := range nodes {
			if node == omitted {
				if defaults[i] == nil {
					defaults[i] = b.defaultOf(table, i)
				}
				rows[r].values[i] = defaults[i]
			}
		}
	}
	return b.values(rows, schema)
}

func (b *binder) onDuplicate(assignments []*ast.Assignment, table *storage.Table, schema vector.Schema) []*expr.Expr {
	s, width := &scope{binder: b, clause: "ON DUPLICATE KEY UPDATE"}, len(schema)
	s.columns = make([]visible, 2*width)
	values := make([]*expr.Expr, width)
	for i, field := range schema {
		old := expr.Column{ID: expr.ColumnID(i), Type: field.Type, Name: field.Name}
		s.columns[i], values[i] = visible{table: table.Name, name: field.Name, column: old}, old.Ref()
		old.ID += expr.ColumnID(width)
		s.columns[width+i] = visible{table: syntax.NewRow, name: field.Name, column: old, merged: true}
	}
	names := make([]*ast.ColumnName, len(assignments))
	for i, assignment := range assignments {
		names[i] = assignment.Column
	}
	for i, column := range b.columnsOf(table, names) {
		values[column] = s.assigned(assignments[i].Expr, table, column)
	}
	if len(s.steps) > 0 {
		b.refuse(b.at(s.steps[0].at), "in ON DUPLICATE KEY UPDATE, a subquery or a random value that is used twice")
	}
	return values
}

// assigned binds the value in column = value.
func (s *scope) assigned(n ast.ExprNode, table *storage.Table, column int) *expr.Expr {
	if isDefault(n) {
		return s.defaultOf(table, column)
	}
	return s.assignable(n, s.expr(n), table.Schema[column].Type.InZone(s.settings.Zone))
}
