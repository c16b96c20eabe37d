package sql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// command binds the statement. Its result means nothing once there is an error.
func (b *binder) command() Command {
	switch n := b.tree.Root.(type) {
	case *ast.SelectStmt, *ast.SetOprStmt:
		r := b.query(n, environment{})
		if b.tree.Summarize {
			r = b.summarize(n, r)
		}
		if b.tree.Describe {
			return describe(r)
		}
		return &Select{Query: b.result(r)}
	case *ast.ExplainStmt:
		return b.explain(n)
	case *ast.ShowStmt:
		return b.show(n)
	case *ast.CreateTableStmt:
		return b.createTable(n)
	case *ast.CreateViewStmt:
		return b.createView(n)
	case *ast.InsertStmt:
		return b.insert(n)
	case *ast.DropTableStmt:
		return b.drop(n)
	case *ast.AlterTableStmt:
		if verb := b.tree.Word(0); verb != "ALTER" {
			return b.cache(n, verb == "UNCACHE")
		}
		return b.alter(n)
	case *ast.CreateIndexStmt:
		return b.createIndex(n)
	case *ast.DropIndexStmt:
		return b.dropIndex(n)
	case *ast.RenameTableStmt:
		return b.rename(n)
	case *ast.UpdateStmt:
		return b.update(n)
	case *ast.DeleteStmt:
		return b.delete(n)
	case *ast.TruncateTableStmt:
		return &Delete{Table: b.target(b.tableName(n.Table)), Truncate: true}
	}
	return b.sessionCommand()
}

func (b *binder) refuseStatement() Command {
	name := b.tree.Word(0)
	switch name {
	case "CREATE", "DROP", "ALTER", "SHOW", "START", "LOAD":
		if name += " " + b.tree.Word(1); name == "SHOW TABLE" || name == "SHOW CREATE" || name == "SHOW FULL" {
			name += " " + b.tree.Word(2)
		}
	case "DESCRIBE", "DESC", "WITH", "":
		name = "this kind of statement"
	}
	b.refuse(b.word(), "%s", name)
	return nil
}

func (b *binder) result(r relation) *plan.Query {
	return &plan.Query{Root: r.node, Names: r.names, IDs: b.ids}
}

func (r relation) schema() vector.Schema {
	schema := make(vector.Schema, len(r.names))
	for i, c := range r.node.Columns() {
		schema[i] = vector.Field{Name: r.names[i], Type: c.Type}
	}
	return schema
}

func describe(r relation) *Describe {
	schema := r.schema()
	if scan, ok := r.node.(*plan.Scan); ok {
		for i, field := range scan.Table.Schema {
			schema[i].NotNull = field.NotNull
		}
	}
	return &Describe{Schema: schema}
}

func (b *binder) explain(n *ast.ExplainStmt) Command {
	if n.Format != "" && !strings.EqualFold(n.Format, "row") {
		b.refuse(b.word("FORMAT"), "EXPLAIN FORMAT")
	}
	switch inner := n.Stmt.(type) {
	case *ast.SelectStmt, *ast.SetOprStmt:
		if !n.Explore {
			return &Explain{Query: b.result(b.query(inner, environment{})), Analyze: n.Analyze}
		}
	case *ast.ShowStmt:
		return b.show(inner)
	}
	b.refuse(b.word(), "EXPLAIN of anything but a query")
	return nil
}

func (b *binder) drop(n *ast.DropTableStmt) Command {
	drop := &Drop{View: n.IsView, IfExists: n.IfExists, Temporary: b.tree.Temporary()}
	for _, table := range n.Tables {
		name := b.tableName(table)
		if !n.IfExists {
			b.checkExists(name)
		}
		if indexOfName(drop.Names, name) >= 0 {
			b.fail(b.word(name, name), sqlerr.DuplicateAlias, "%q is named twice", name)
		}
		drop.Names = append(drop.Names, name)
	}
	return drop
}

func (b *binder) cache(n *ast.AlterTableStmt, uncache bool) Command {
	name := b.tableName(n.Table)
	if len(n.Specs) != 1 {
		b.fail(b.word(name), sqlerr.Syntax, "%s TABLE takes only a name", b.tree.Word(0))
	}
	b.checkExists(name)
	return &Cache{Name: name, Uncache: uncache}
}

// checkExists opens no files, so a table whose files are gone can still be dropped.
func (b *binder) checkExists(name string) {
	if _, ok := b.definitionOf(name); !ok {
		b.unknownTable(name)
	}
}

func (b *binder) definitionOf(name string) (Relation, bool) {
	if session, ok := b.catalog.(Session); ok {
		return session.Target(name)
	}
	return b.catalog.Lookup(name)
}

// target returns the table that a statement changes.
func (b *binder) target(name string) *storage.Table {
	_, bare := SplitName(name)
	switch found, ok := b.definitionOf(name); {
	case !ok:
		b.unknownTable(name)
	case found.View != nil:
		b.fail(b.tablePlace(name), sqlerr.ReadOnly, "%q is a view, so it cannot be changed", bare)
	case found.Table == nil:
		b.fail(b.tablePlace(name), sqlerr.ReadOnly, "%q is no stored table, so it cannot be changed: copy it with CREATE TABLE ... AS", bare)
	default:
		return found.Table
	}
	return &storage.Table{}
}
