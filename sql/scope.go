package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// environment is what a query can see outside itself.
type environment struct {
	outer *scope
	ctes  *cte
}

// clause is the part of a query that is being bound.
type clause string

const (
	inFrom    clause = "FROM"
	inOn      clause = "ON"
	inWhere   clause = "WHERE"
	inValues  clause = "VALUES"
	inGroupBy clause = "GROUP BY"
	inSelect  clause = "SELECT"
	inHaving  clause = "HAVING"
	inOrderBy clause = "ORDER BY"
	inQualify clause = "QUALIFY"
)

func (c clause) followsGrouping() bool {
	return c == inSelect || c == inHaving || c == inOrderBy || c == inQualify
}

// scope binds the expressions of one SELECT, or of one ON.
type scope struct {
	*binder
	environment
	columns []visible
	clause  clause
	// outputs is the select list so far.
	outputs []output
	// steps compute the columns that expressions have asked for, such as the values of subqueries.
	steps []step
	// uses records each reference to a column of this scope, from subqueries too.
	uses     []use
	grouping grouping
	// windows are those that the WINDOW clause names.
	windows       []ast.WindowSpec
	windowResults columnSet
	// guard, within a branch of a CASE, returns what has to be true for the branch to be reached.
	guard func() []*expr.Expr
}

// visible is a column that a name can refer to.
type visible struct {
	table, name string
	column      expr.Column
	// merged is set once USING has made another column of this one. It then needs its table's name.
	merged bool
}

// output is a column of a select list.
type output struct {
	name  string
	value *expr.Expr
	at    ast.Node
}

type use struct {
	ref *expr.Expr
	at  ast.Node
	// aggregated is set when a subquery reads the column only through an aggregate of this scope.
	aggregated bool
}

// inside returns the environment of a subquery of s.
func (s *scope) inside() environment { return environment{outer: s, ctes: s.ctes} }

func (s *scope) read(at ast.Node, column expr.Column) *expr.Expr {
	ref := column.Ref()
	s.uses = append(s.uses, use{ref: ref, at: at})
	return ref
}

// sameName compares names in any letter case. Most differ in their last letter, which is quick to see.
func sameName(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	x, y := a[len(a)-1], b[len(b)-1]
	return (x|0x20 == y|0x20 || x|y >= 0x80) && strings.EqualFold(a, b)
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return sameName(other, name) })
}

// matches reports whether c is among the columns that table.*, or a bare *, stands for.
func (c *visible) matches(table string) bool {
	return table == "" && !c.merged || sameName(c.table, table)
}

// findColumn returns the index of the column that a name refers to, or -1.
func (b *binder) findColumn(where place, columns []visible, table, name string) int {
	found := -1
	for i := range columns {
		c := &columns[i]
		if !sameName(c.name, name) || !c.matches(table) {
			continue
		}
		if found >= 0 {
			advice := "give each its own alias"
			if first := columns[found].table; first != "" && c.table != "" && !sameName(first, c.table) {
				advice = "write " + first + "." + name + " or " + c.table + "." + name
			}
			b.fail(where, sqlerr.AmbiguousColumn, "more than one column is named %q; %s", name, advice)
			break
		}
		found = i
	}
	return found
}

// column resolves a name in the nearest scope that has it. Of a.b.c, the
// column may be any part: those before are its table and schema, and those after its members.
func (s *scope) column(n *ast.ColumnNameExpr) *expr.Expr {
	parts := [...]ast.CIStr{{}, n.Name.Schema, n.Name.Table, n.Name.Name}
	for at := len(parts) - 1; parts[at].O != ""; at-- {
		named := n
		if at < len(parts)-1 {
			named = &ast.ColumnNameExpr{Name: &ast.ColumnName{Table: parts[at-1], Name: parts[at]}}
			named.SetOriginTextPosition(n.OriginTextPosition())
		}
		for owner := s; owner != nil; owner = owner.outer {
			if e := owner.ownColumn(named); e != nil && (named == n || e.Type.Kind == vector.JSON) {
				for _, member := range parts[at+1:] {
					e = s.member(n, e, member.O)
				}
				return e
			}
		}
	}
	return s.unknownColumn(n)
}

func (b *binder) member(at ast.Node, e *expr.Expr, name string) *expr.Expr {
	e, err := expr.NewMember(e, name)
	e = b.built(at, e, err)
	return b.cast(at, e, e.Type.InZone(b.settings.Zone))
}

// ownColumn returns the input column or else the alias that n names, or nil.
// In HAVING, outside aggregates, only a grouped column wins over an alias.
func (s *scope) ownColumn(n *ast.ColumnNameExpr) *expr.Expr {
	table, name := n.Name.Table.O, n.Name.Name.O
	if table == "" && s.clause == inHaving && s.grouping.openCalls == 0 {
		grouped := slices.DeleteFunc(slices.Clone(s.columns), func(c visible) bool { return !s.grouping.isKey(c.column.ID) })
		if i := s.findColumn(s.at(n), grouped, table, name); i >= 0 {
			return s.read(n, grouped[i].column)
		}
		if value := s.alias(n); value != nil {
			return value
		}
	}
	if i := s.findColumn(s.at(n), s.columns, table, name); i >= 0 {
		return s.read(n, s.columns[i].column)
	}
	return s.alias(n)
}

// alias returns the value of the output that n names, or nil.
func (s *scope) alias(n *ast.ColumnNameExpr) *expr.Expr {
	i := s.findOutput(n)
	if i < 0 {
		return nil
	}
	return s.again(n, s.outputs[i].value).MapColumns(func(ref *expr.Expr) *expr.Expr { return s.read(n, columnOf(ref)) })
}

// findOutput returns the index of the output that a bare name refers to, or -1.
func (s *scope) findOutput(n *ast.ColumnNameExpr) int {
	found := -1
	for i, o := range s.outputs {
		switch {
		case n.Name.Table.O != "" || !sameName(o.name, n.Name.Name.O):
		case found < 0:
			found = i
		case !o.value.Equals(s.outputs[found].value):
			s.fail(s.at(n), sqlerr.AmbiguousColumn, "more than one column of the select list is named %q", n.Name.Name.O)
		}
	}
	return found
}

func (s *scope) unknownColumn(n *ast.ColumnNameExpr) *expr.Expr {
	table, name := n.Name.Table.O, n.Name.Name.O
	var names, tables []string
	for owner := s; owner != nil; owner = owner.outer {
		for _, c := range owner.columns {
			if tables = append(tables, c.table); c.matches(table) {
				names = append(names, c.name)
			}
		}
		for _, o := range owner.outputs {
			if table == "" {
				names = append(names, o.name)
			}
		}
	}
	hint := spelling.Hint(name, names)
	switch {
	case table != "" && names == nil:
		return s.unknownQualifier(n, table, tables)
	case table != "":
		return s.fail(s.at(n), sqlerr.UnknownColumn, "%q has no column %q%s", table, name, hint)
	case hint == "" && s.tree.IsQuoted(s.tree.Start(n)):
		hint = "; text goes in single quotes"
	}
	return s.fail(s.at(n), sqlerr.UnknownColumn, "unknown column %q%s", name, hint)
}

func (s *scope) unknownQualifier(at ast.Node, table string, tables []string) *expr.Expr {
	return s.fail(s.at(at), sqlerr.UnknownColumn, "no table named %q can be read here%s", table, spelling.Hint(table, tables))
}
