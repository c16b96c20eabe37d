package sql

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// source is a FROM clause, or a part of one.
type source struct {
	node    plan.Node
	columns []visible
	// tables are the names that no other table in the clause may have.
	tables []string
}

// from binds a table or a join. lateral is the scope that a LATERAL subquery in it sees.
func (b *binder) from(n ast.ResultSetNode, env environment, lateral *scope) source {
	defer b.leave()
	if b.enter(b.word("FROM"), relationCost) {
		switch n := n.(type) {
		case *ast.Join:
			if n.Right == nil {
				return b.from(n.Left, env, lateral)
			}
			return b.join(n, env, lateral)
		case *ast.TableSource:
			if n.Lateral {
				env.outer = lateral
			}
			return b.tableSource(n, env)
		}
		b.refuse(b.word("FROM"), "this kind of table")
	}
	return source{node: b.standIn().node}
}

func (b *binder) tableSource(n *ast.TableSource, env environment) source {
	var r relation
	// A file goes by its base name, unless that is taken.
	name, fileName := n.AsName.O, ""
	switch table := n.Source.(type) {
	case *syntax.File:
		b.refuseTableOptions(table.TableName)
		request := b.fileRequest(table)
		r = b.file(b.at(table.Paths[0]), request)
		fileName, _, _ = strings.Cut(filepath.Base(request.Paths[0]), ".")
	case *ast.TableName:
		if r = b.table(table, env); name == "" {
			name = table.Name.O
		}
	default:
		r = b.query(table, env)
	}
	r = b.renamed(b.word(name), r, name, spellings(n.ColumnNames))
	if name == "" {
		return source{node: r.node, columns: r.visibleAs(fileName)}
	}
	return source{r.node, r.visibleAs(name), []string{name}}
}

func (r relation) visibleAs(table string) []visible {
	columns := make([]visible, len(r.names))
	for i, column := range r.node.Columns() {
		columns[i] = visible{table: table, name: r.names[i], column: column}
	}
	return columns
}

// renamed applies a list of column names, as in t (a, b). It may leave out the last columns.
func (b *binder) renamed(where place, r relation, table string, names []string) relation {
	switch {
	case len(names) > len(r.names):
		b.fail(where, sqlerr.ValueCount, "%q has %s, but %d names are given", table, plural(len(r.names), "column"), len(names))
	case len(names) > 0:
		r.names = slices.Concat(names, r.names[len(names):])
	}
	return r
}

func spellings(names []ast.CIStr) (typed []string) {
	for _, name := range names {
		typed = append(typed, name.O)
	}
	return typed
}

// table binds the name of a CTE, a table, a view or, in double quotes, a file.
func (b *binder) table(n *ast.TableName, env environment) relation {
	name := b.tableName(n)
	where := b.tablePlace(name)
	if b.err != nil {
		return b.standIn()
	}
	if c := env.ctes.find(name); c != nil {
		return b.expandCTE(where, c)
	}
	found, ok := b.catalog.Lookup(name)
	switch {
	case ok && found.View != nil:
		return b.expandView(where, name, found.View)
	case ok:
		return b.scan(where, found.Table)
	case strings.ContainsAny(name, `./\`) && n.Schema.O == "":
		return b.file(where, Files{Paths: []string{name}})
	}
	b.unknownTable(name, env.ctes.names()...)
	return b.standIn()
}

func (b *binder) tablePlace(name string) place {
	schema, name := SplitName(name)
	return func() syntax.Position { return b.tree.FindTable(cmp.Or(schema, name)) }
}

func (b *binder) unknownTable(name string, ctes ...string) {
	if schema, table := SplitName(name); schema != "" {
		b.fail(b.tablePlace(name), sqlerr.UnknownTable, "unknown table %q in %q; a file goes in single quotes, as in '%[2]s.%[1]s'", table, schema)
	}
	b.fail(b.tablePlace(name), sqlerr.UnknownTable, "unknown table %q%s", name, spelling.Hint(name, append(ctes, b.catalog.Names()...)))
}

// tableName returns a table's name as the catalog knows it.
func (b *binder) tableName(n *ast.TableName) string {
	b.refuseTableOptions(n)
	return Qualify(n.Schema.O, n.Name.O)
}

func (b *binder) refuseTableOptions(n *ast.TableName) {
	switch {
	case len(n.PartitionNames) > 0:
		b.refuse(b.word("PARTITION"), "PARTITION")
	case n.AsOf != nil:
		b.refuse(b.word("AS", "OF"), "AS OF")
	}
}

func (b *binder) scan(where place, table *storage.Table) relation {
	width := len(table.Schema)
	b.spend(where, width)
	scan := &plan.Scan{Table: table, Cols: make([]expr.Column, width), Indexes: make([]int, width)}
	names := make([]string, width)
	for i, field := range table.Schema {
		scan.Cols[i], scan.Indexes[i], names[i] = b.ids.New(field.Name, field.Type.InZone(b.settings.Zone)), i, field.Name
	}
	return relation{scan, names}
}

// expandView binds a view's text. A mistake in it is shown where the view is used.
func (b *binder) expandView(where place, name string, view *View) relation {
	if indexOfName(b.views, name) >= 0 {
		b.fail(where, sqlerr.Other, "view %q cannot read itself", name)
		return b.standIn()
	}
	r := b.standIn()
	tree, err := syntax.Parse(view.Query, 0, len(view.Query))
	if err == nil {
		user, catalog := b.tree, b.catalog
		b.tree, b.views, b.catalog = tree, append(b.views, name), cmp.Or(view.Catalog, catalog)
		if b.spend(b.word(), tree.Size()); tree.Params > 0 {
			b.refuse(b.word("?"), "a parameter in a view")
		}
		r = b.renamed(b.word(), b.query(tree.Root, environment{}), name, view.Columns)
		b.tree, b.views, b.catalog = user, b.views[:len(b.views)-1], catalog
		err, b.err = b.err, nil
	}
	if mistake, ok := errors.AsType[*sqlerr.Error](err); ok && mistake.Code != sqlerr.TooLong {
		err = sqlerr.New(mistake.Code, "in view %q: %s", name, mistake.Message)
	}
	b.report(where, err)
	return r
}
