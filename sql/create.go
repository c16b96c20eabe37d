package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func (b *binder) createTable(n *ast.CreateTableStmt) Command {
	create := &CreateTable{Name: b.tableName(n.Table), IfNotExists: b.tree.IfNotExists, OrReplace: b.tree.OrReplace, Temporary: b.tree.Temporary()}
	d := b.define(&storage.Table{Name: n.Table.Name.O})
	switch {
	case n.Partition != nil || len(n.SplitIndex) > 0:
		b.refuse(b.word("PARTITION"), "partitioning a table")
	case n.OnDuplicate != ast.OnDuplicateKeyHandlingError:
		b.refuse(b.word(), "IGNORE or REPLACE in CREATE TABLE AS")
	case n.ReferTable != nil:
		d = b.define(b.target(b.tableName(n.ReferTable)))
	case n.Select != nil && len(n.Cols) > 0:
		b.fail(b.word("("), sqlerr.NotSupported, "a list of columns in CREATE TABLE AS is not supported; name and cast them in the query")
	case n.Select != nil:
		r := b.query(n.Select, environment{})
		types := r.schema().Types()
		for i, name := range r.names {
			if types[i] == vector.NullType {
				types[i] = vector.IntType
			}
			d.columns = append(d.columns, &definedColumn{Field: vector.Field{Name: name, Type: types[i].InZone(nil)}})
		}
		create.Query = b.result(b.convert(b.word(), r, types))
	case len(n.Cols) == 0:
		b.fail(b.word(n.Table.Name.O), sqlerr.Syntax, "a table needs a list of columns with their types, or AS and a query")
	}
	for _, column := range n.Cols {
		d.addColumn(column, nil)
	}
	for _, constraint := range n.Constraints {
		d.addConstraint(constraint)
	}
	d.applyOptions(n.Options)
	create.Schema, create.Rules = d.finish()
	create.LastID = d.lastID
	return create
}

func (b *binder) checkUnique(schema vector.Schema) {
	seen := make(map[string]bool, len(schema))
	for _, field := range schema {
		key := storage.Fold(field.Name)
		if seen[key] && b.err == nil {
			b.fail(b.word(field.Name, field.Name), sqlerr.DuplicateColumn, "two columns are named %q", field.Name)
		}
		seen[key] = true
	}
}

func (b *binder) createView(n *ast.CreateViewStmt) Command {
	name := b.tableName(n.ViewName)
	view := &View{Query: b.tree.ViewQuery, Columns: spellings(n.Cols)}
	if view.Query == "" {
		b.refuse(b.word(), "ALGORITHM, DEFINER or SQL SECURITY in CREATE VIEW")
	}
	if b.tree.Params > 0 {
		b.refuse(b.word("?"), "a parameter in a view")
	}
	if b.tree.OrReplace {
		b.views = append(b.views, name)
	}
	r := b.renamed(b.word(name), b.query(n.Select, environment{}), name, view.Columns)
	b.checkUnique(r.schema())
	return &CreateView{Name: name, View: view, IfNotExists: b.tree.IfNotExists, OrReplace: b.tree.OrReplace, Temporary: b.tree.Temporary()}
}
