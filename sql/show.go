package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// Listing is what a SHOW statement lists.
type Listing uint8

// The listings.
const (
	ShowTables Listing = iota + 1
	ShowColumns
	ShowCreate
	ShowIndex
	ShowDatabases
	ShowVariables
	ShowWarnings
	ShowProcesses
	ShowExecutors
	ShowCollations
	ShowCharsets
)

// Show is a SHOW statement, without its LIKE or WHERE.
type Show struct {
	What Listing
	// Name is the table of ShowColumns, ShowCreate and ShowIndex, or the database, if any, of ShowTables.
	Name string
	Full bool
	// Schema has the columns of Name in ShowColumns.
	Schema vector.Schema
}

var listings = map[ast.ShowStmtType]Listing{
	ast.ShowTables: ShowTables, ast.ShowColumns: ShowColumns, ast.ShowCreateTable: ShowCreate, ast.ShowCreateView: ShowCreate,
	ast.ShowIndex: ShowIndex, ast.ShowDatabases: ShowDatabases, ast.ShowVariables: ShowVariables, ast.ShowWarnings: ShowWarnings,
	ast.ShowProcessList: ShowProcesses, ast.ShowCollation: ShowCollations, ast.ShowCharset: ShowCharsets,
}

// show binds a SHOW as a query of the table that the session makes for it.
func (b *binder) show(n *ast.ShowStmt) Command {
	show := Show{What: listings[n.Tp], Name: n.DBName, Full: n.Full}
	if b.tree.Word(1) == "EXECUTORS" {
		show.What = ShowExecutors
	}
	session, ok := b.catalog.(Session)
	if !ok || show.What == 0 || n.Extended || n.CountWarningsOrErrors || n.Column != nil {
		return b.refuseStatement()
	}
	if n.Table != nil {
		if show.Name = b.tableName(n.Table); n.DBName != "" {
			show.Name = Qualify(n.DBName, n.Table.Name.O)
		}
		b.checkExists(show.Name)
	}
	if show.What == ShowColumns && b.err == nil {
		schema, name := SplitName(show.Name)
		show.Schema = describe(b.table(&ast.TableName{Schema: ast.NewCIStr(schema), Name: ast.NewCIStr(name)}, environment{})).Schema
	}
	if b.err != nil {
		return nil
	}
	table, err := session.Show(show)
	if b.report(b.word(), err); err != nil {
		return nil
	}
	r := b.scan(b.word(), table)
	s := &scope{binder: b, columns: r.visibleAs(""), clause: inWhere}
	cond := expr.True
	if n.Where != nil {
		cond = s.predicate(n.Where)
	} else if n.Pattern != nil {
		at := n.Pattern.Pattern
		like, err := expr.NewLike(b.call(at, "lower", s.columns[0].column.Ref()), b.call(at, "lower", s.expr(at)), `\`)
		cond = b.built(at, like, err)
	}
	filtered := &plan.Filter{Input: s.takeSteps(r.node), Cond: cond}
	return &Select{Query: b.result(relation{b.limit(b.project(filtered, refs(r.node.Columns()), r.names), n.Limit), r.names})}
}
