package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// selectQuery binds one SELECT. The clauses that follow grouping are first bound
// over the input's columns, since only they tell whether there is any grouping,
// and are then restated over the groups.
func (b *binder) selectQuery(n *ast.SelectStmt, env environment) relation {
	from := source{node: oneRow()}
	if n.From != nil {
		from = b.from(n.From.TableRefs, env, env.outer)
	}
	s := &scope{binder: b, environment: env, columns: from.columns}
	node := from.node
	if n.Where != nil {
		s.clause = inWhere
		cond := s.predicate(n.Where)
		node = &plan.Filter{Input: s.takeSteps(node), Cond: cond}
		s.uses = s.uses[:0]
	}

	s.selectList(n.Fields.Fields)
	s.groupBy(n.GroupBy)
	var having *expr.Expr
	if n.Having != nil {
		s.clause = inHaving
		having = s.predicate(n.Having.Expr)
	}
	terms := s.orderBy(n.OrderBy)
	if b.err != nil {
		return b.standIn()
	}

	if s.grouping.applies() {
		node = s.aggregate(node)
		for i, o := range s.outputs {
			s.outputs[i].value = s.overGroups(o.value)
		}
		for i, term := range terms {
			terms[i].value = s.overGroups(term.value)
		}
		having = s.overGroups(having)
	}
	if node = s.takeSteps(node); having != nil {
		node = &plan.Filter{Input: node, Cond: having}
	}
	return s.finish(node, n.Distinct, terms, n.Limit)
}

func (s *scope) selectList(fields []*ast.SelectField) {
	s.clause = inSelect
	s.outputs = make([]output, 0, len(fields))
	for i := 0; i < len(fields); i++ {
		field := fields[i]
		if field.WildCard == nil {
			s.addOutput(field)
			continue
		}
		var excluded []ast.ExprNode
		if i+1 < len(fields) {
			if list, ok := fields[i+1].Expr.(*syntax.Exclude); ok && fields[i+1].AsName.O == "" {
				excluded = list.Columns
				i++
			}
		}
		s.addStar(field, excluded)
	}
	if len(s.outputs) == 0 {
		s.fail(s.at(fields[0]), sqlerr.Syntax, "the select list has no columns left")
	}
}

func (s *scope) addOutput(field *ast.SelectField) {
	value, name := s.expr(field.Expr), field.AsName.O
	if column, ok := withoutParentheses(field.Expr).(*ast.ColumnNameExpr); ok && name == "" {
		name = s.spelling(column.Name.Name.O, value)
	} else if name == "" {
		name = s.tree.Heading(field)
	}
	s.outputs = append(s.outputs, output{name, s.once(value), field})
}

// spelling returns the name of a column in the letter case that its table gives it.
func (s *scope) spelling(typed string, value *expr.Expr) string {
	for i := range s.columns {
		if c := &s.columns[i]; isColumn(value, c.column.ID) && sameName(c.name, typed) {
			return c.name
		}
	}
	return typed
}

func (s *scope) addStar(field *ast.SelectField, excluded []ast.ExprNode) {
	table := field.WildCard.Table.O
	var columns []visible
	var tables []string
	for _, c := range s.columns {
		if c.matches(table) {
			columns = append(columns, c)
		} else {
			tables = append(tables, c.table)
		}
	}
	switch {
	case field.WildCard.Schema.O != "":
		s.refuse(s.at(field), "a name of three parts")
	case columns == nil && table != "":
		s.unknownQualifier(field, table, tables)
	case columns == nil:
		s.fail(s.at(field), sqlerr.Syntax, "* needs a FROM clause")
	}
	for _, n := range excluded {
		columns = s.exclude(columns, n)
	}
	if s.spend(s.at(field), len(columns)); s.err != nil {
		return
	}
	for _, c := range columns {
		s.outputs = append(s.outputs, output{c.name, s.read(field, c.column), field})
	}
}

func (s *scope) exclude(columns []visible, n ast.ExprNode) []visible {
	named, ok := n.(*ast.ColumnNameExpr)
	if !ok {
		s.fail(s.at(n), sqlerr.Syntax, "EXCLUDE takes the names of columns")
		return columns
	}
	isNamed := func(c visible) bool {
		return sameName(c.name, named.Name.Name.O) && (named.Name.Table.O == "" || sameName(c.table, named.Name.Table.O))
	}
	if !slices.ContainsFunc(columns, isNamed) {
		(&scope{binder: s.binder, columns: columns}).unknownColumn(named)
	}
	return slices.DeleteFunc(columns, isNamed)
}

// numbered returns the output that a number in GROUP BY or ORDER BY stands for.
func (s *scope) numbered(n *ast.PositionExpr) output {
	if n.N < 1 || n.N > len(s.outputs) {
		where := s.word(string(s.clause[:len(s.clause)-len(" BY")]), "BY", integer(int64(n.N)).String())
		return output{value: s.fail(where, sqlerr.UnknownColumn, "%s %d is out of range: the select list has %s", s.clause, n.N, plural(len(s.outputs), "column"))}
	}
	o := s.outputs[n.N-1]
	o.value = s.again(n, o.value)
	return o
}

// finish computes the select list over input, and applies DISTINCT, ORDER BY and LIMIT.
func (s *scope) finish(input plan.Node, unique bool, terms []sortTerm, limit *ast.Limit) relation {
	values, names := make([]*expr.Expr, len(s.outputs)), make([]string, len(s.outputs))
	for i, o := range s.outputs {
		values[i], names[i] = o.value, o.name
	}
	if unique {
		before := setOf(input.Columns())
		input = distinct(s.project(input, values, names))
		for i, term := range terms {
			terms[i].value = restate(term.value, values, input.Columns(), func(ref *expr.Expr) {
				if before.has(ref.Column) {
					s.fail(s.at(term.at), sqlerr.NotGrouped, "with DISTINCT, ORDER BY can use only what is in the select list")
				}
			})
		}
		values = refs(input.Columns())
	}
	node := s.limit(s.sort(input, values, names, terms), limit)
	if cols := node.Columns(); len(cols) > len(names) {
		node = s.project(node, refs(cols[:len(names)]), names)
	}
	return relation{node, names}
}

func withoutParentheses(n ast.ExprNode) ast.ExprNode {
	for {
		inner, ok := n.(*ast.ParenthesesExpr)
		if !ok {
			return n
		}
		n = inner.Expr
	}
}
