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

	var qualifyNode ast.ExprNode
	for i := range n.WindowSpecs {
		if cond := syntax.Qualify(&n.WindowSpecs[i]); cond != nil {
			qualifyNode = cond
		} else {
			s.windows = append(s.windows, n.WindowSpecs[i])
		}
	}
	fields := n.Fields.Fields
	distinctOn, _ := fields[0].Expr.(*syntax.DistinctOn)
	if distinctOn != nil && len(fields) > 1 {
		fields = fields[1:]
	}
	s.selectList(fields)
	s.groupBy(n.GroupBy)
	var having, qualify, first *expr.Expr
	if n.Having != nil {
		s.clause = inHaving
		having = s.predicate(n.Having.Expr)
	}
	if qualifyNode != nil {
		s.clause = inQualify
		qualify = s.predicate(qualifyNode)
	}
	terms := s.orderBy(n.OrderBy)
	if distinctOn != nil {
		first = s.firstOfEach(distinctOn, distinctOn.Keys, terms)
	}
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
		having, qualify = s.overGroups(having), s.overGroups(qualify)
	}
	if i := slices.IndexFunc(s.steps, func(st step) bool { return st.groupingOf != nil }); i >= 0 && !s.grouping.applies() {
		s.fail(s.at(s.steps[i].at), sqlerr.NotGrouped, "GROUPING needs a GROUP BY")
	}
	if having != nil {
		var needed columnSet
		needed.addReads(having)
		var before []step
		if before, s.steps = splitSteps(s.steps, &needed); slices.ContainsFunc(before, step.followsHaving) {
			s.fail(s.at(n.Having.Expr), sqlerr.MisplacedAgg, "HAVING cannot read a window function, or one that yields rows; use QUALIFY")
		}
		node = &plan.Filter{Input: applySteps(node, before), Cond: having}
	}
	var last []step
	if first != nil {
		s.steps, last = s.steps[:len(s.steps)-1], s.steps[len(s.steps)-1:]
	}
	node = filtered(applySteps(filtered(s.takeSteps(node), qualify), last), first)
	return s.finish(node, n.Distinct, terms, n.Limit)
}

func filtered(input plan.Node, cond *expr.Expr) plan.Node {
	if cond == nil {
		return input
	}
	return &plan.Filter{Input: input, Cond: cond}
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
