package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// grouping collects the keys and the aggregates of one SELECT.
type grouping struct {
	keys     []*expr.Expr
	keyNames []string

	calls     []expr.Aggregate
	results   []expr.Column
	resultSet columnSet
	// openCalls counts the aggregates whose arguments are being bound.
	openCalls int

	// Once the Aggregate is built, keyColumns has the column for each key, and lost
	// has the columns of its input that no longer exist.
	keyColumns []expr.Column
	lost       columnSet
}

func (g *grouping) applies() bool { return len(g.keys)+len(g.calls) > 0 }

func (g *grouping) isKey(id expr.ColumnID) bool {
	return slices.ContainsFunc(g.keys, func(key *expr.Expr) bool { return isColumn(key, id) })
}

func (g *grouping) addKey(key *expr.Expr, name string) {
	if !slices.ContainsFunc(g.keys, key.Equals) {
		g.keys, g.keyNames = append(g.keys, key), append(g.keyNames, name)
	}
}

func (s *scope) groupBy(n *ast.GroupByClause) {
	if n == nil {
		return
	}
	// The parser sets NullOrder on a term that has no ASC or DESC.
	if slices.ContainsFunc(n.Items, func(item *ast.ByItem) bool { return !item.NullOrder }) {
		s.fail(s.word("GROUP"), sqlerr.NotSupported, "an order in GROUP BY is not supported; add an ORDER BY")
	}
	s.clause = inGroupBy
	for _, item := range n.Items {
		var key output
		switch term := item.Expr.(type) {
		case *syntax.All:
			s.groupByAll()
			continue
		case *ast.PositionExpr:
			key = s.numbered(term)
		case *syntax.Param:
			s.fail(s.at(term), sqlerr.WrongArguments, "a parameter cannot name a column to group by")
			continue
		default:
			key = output{value: s.expr(term), at: term}
			if i := slices.IndexFunc(s.outputs, func(o output) bool { return o.value.Equals(key.value) }); i >= 0 {
				key.name = s.outputs[i].name
			}
		}
		if s.grouping.resultSet.readBy(key.value) {
			s.fail(s.at(key.at), sqlerr.MisplacedAgg, "cannot group by an aggregate")
		}
		s.grouping.addKey(key.value, key.name)
	}
}

// groupByAll groups by every output that holds no aggregate.
func (s *scope) groupByAll() {
	g := &s.grouping
	for _, o := range s.outputs {
		// A constant would make no groups of no rows, where the aggregates alone make one.
		if !g.resultSet.readBy(o.value) && (readsColumns(o.value) || len(g.calls) == 0) {
			g.addKey(o.value, o.name)
		}
	}
}

// aggregate groups input. The steps that the keys and the aggregates need go
// beneath, and the rest are left to run on the groups.
func (s *scope) aggregate(input plan.Node) plan.Node {
	g := &s.grouping
	var needed columnSet
	for _, key := range g.keys {
		needed.addReads(key)
	}
	for _, call := range g.calls {
		needed.addReads(call.Arg)
	}
	before, after := splitSteps(s.steps, &needed)
	if needed.hasAny(g.results) {
		s.fail(s.at(before[0].at), sqlerr.MisplacedAgg, "a subquery that is grouped by or aggregated cannot read an aggregate")
	}
	input = applySteps(input, before)
	g.lost = setOf(input.Columns())

	var cols []expr.Column
	var computed []*expr.Expr
	for i, key := range g.keys {
		if key.Op == expr.ColumnRef && g.lost.has(key.Column) {
			g.lost.remove(key.Column)
			g.keyColumns = append(g.keyColumns, columnOf(key))
			continue
		}
		name := g.keyNames[i]
		if name == "" {
			name = label(key)
		}
		column := s.ids.New(name, key.Type)
		g.keyColumns, cols, computed = append(g.keyColumns, column), append(cols, column), append(computed, key)
	}
	if cols != nil {
		input = extend(input, cols, computed)
	}

	for i, step := range after {
		after[i].value = s.overGroups(step.value)
		for _, u := range step.uses {
			s.checkGrouped(u.ref)
		}
	}
	s.steps = after
	return &plan.Aggregate{Input: input, Keys: g.keyColumns, Aggs: g.calls, Results: g.results}
}

// overGroups restates e, which may be nil, in terms of the Aggregate's columns.
func (s *scope) overGroups(e *expr.Expr) *expr.Expr {
	if e == nil {
		return nil
	}
	return restate(e, s.grouping.keys, s.grouping.keyColumns, s.checkGrouped)
}

func (s *scope) checkGrouped(ref *expr.Expr) {
	if !s.grouping.lost.has(ref.Column) || s.err != nil {
		return
	}
	var at ast.Node
	if i := slices.IndexFunc(s.uses, func(u use) bool { return u.ref == ref }); i >= 0 {
		at = s.uses[i].at
	}
	s.fail(s.at(at), sqlerr.NotGrouped, "column %q must be in GROUP BY, or inside an aggregate such as any_value", ref.Name)
}

// restate replaces each part of e that is one of known by its column, and shows other columns to left.
func restate(e *expr.Expr, known []*expr.Expr, cols []expr.Column, left func(ref *expr.Expr)) *expr.Expr {
	// Constants stay, since some functions take nothing else.
	if i := slices.IndexFunc(known, e.Equals); i >= 0 && (readsColumns(e) || e.Volatile()) {
		if isColumn(e, cols[i].ID) {
			return e
		}
		return cols[i].Ref()
	}
	if e.Op == expr.ColumnRef {
		left(e)
		return e
	}
	return e.MapArgs(func(arg *expr.Expr) *expr.Expr { return restate(arg, known, cols, left) })
}
