package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// grouping collects the keys and the aggregates of one SELECT.
type grouping struct {
	keys     []*expr.Expr
	keyNames []string
	// sets has the keys of each grouping set. It is nil without GROUP BY.
	sets [][]int

	calls       []expr.Aggregate
	callsByName map[string][]int
	results     []expr.Column
	resultSet   columnSet
	// openCalls counts the aggregates whose arguments are being bound.
	openCalls int

	// Once the Aggregate is built, keyColumns has the column for each key, and lost
	// has the columns of its input that no longer exist.
	keyColumns []expr.Column
	lost       columnSet
	// addResult adds an aggregate to it.
	addResult func(expr.Aggregate, expr.Column)
}

func (g *grouping) applies() bool { return len(g.sets)+len(g.calls) > 0 }

func (g *grouping) isKey(id expr.ColumnID) bool {
	return slices.ContainsFunc(g.keys, func(key *expr.Expr) bool { return isColumn(key, id) })
}

func (g *grouping) addKey(key *expr.Expr, name string) int {
	if at := slices.IndexFunc(g.keys, key.Equals); at >= 0 {
		return at
	}
	g.keys, g.keyNames = append(g.keys, key), append(g.keyNames, name)
	return len(g.keys) - 1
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
	terms := make([]ast.ExprNode, len(n.Items))
	for i, item := range n.Items {
		terms[i] = item.Expr
	}
	if n.Rollup {
		terms = []ast.ExprNode{&syntax.GroupingSets{ExprNode: terms[0], Kind: syntax.Rollup, Terms: terms}}
	}
	s.grouping.sets = s.product(terms)
}

// groupKeys adds the keys that a term stands for, and returns their positions.
func (s *scope) groupKeys(term ast.ExprNode) []int {
	var key output
	switch term := term.(type) {
	case *syntax.All:
		return s.groupByAll()
	case *ast.PositionExpr:
		key = s.numbered(term)
	case *syntax.Param:
		s.fail(s.at(term), sqlerr.WrongArguments, "a parameter cannot name a column to group by")
		return nil
	default:
		key = output{value: s.expr(term), at: term}
		if i := slices.IndexFunc(s.outputs, func(o output) bool { return o.value.Equals(key.value) }); i >= 0 {
			key.name = s.outputs[i].name
		}
	}
	if s.grouping.resultSet.readBy(key.value) {
		s.fail(s.at(key.at), sqlerr.MisplacedAgg, "cannot group by an aggregate")
	}
	return []int{s.grouping.addKey(key.value, key.name)}
}

// groupByAll groups by every output that holds no aggregate.
func (s *scope) groupByAll() (keys []int) {
	g := &s.grouping
	for _, o := range s.outputs {
		// A constant would make no groups of no rows, where the aggregates alone make one.
		if !g.resultSet.readBy(o.value) && !s.windowResults.readBy(o.value) && (readsColumns(o.value) || len(g.calls) == 0) {
			keys = append(keys, g.addKey(o.value, o.name))
		}
	}
	return keys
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
		for _, e := range call.Exprs() {
			needed.addReads(e)
		}
	}
	before, after := splitSteps(s.steps, &needed)
	if needed.hasAny(g.results) {
		s.fail(s.at(before[0].at), sqlerr.MisplacedAgg, "a subquery that is grouped by or aggregated cannot read an aggregate")
	}
	if i := slices.IndexFunc(before, func(st step) bool { return st.window != nil || st.groupingOf != nil }); i >= 0 {
		s.fail(s.at(before[i].at), sqlerr.MisplacedAgg, "this is computed after grouping, so it cannot be grouped by or aggregated")
		return input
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

	node, setNumber := s.groupNode(input)
	for i := range after {
		st := &after[i]
		if st.mapExprs(s.overGroups); st.groupingOf != nil {
			st.value = s.groupingBits(st, setNumber)
		}
		for _, u := range st.uses {
			s.checkGrouped(u.ref)
		}
	}
	s.steps = after
	return node
}

// groupNode returns the node that groups, and with several grouping sets, the column that tells them apart.
func (s *scope) groupNode(input plan.Node) (_ plan.Node, setNumber expr.Column) {
	g := &s.grouping
	if len(g.sets) <= 1 {
		n := &plan.Aggregate{Input: input, Keys: g.keyColumns, Aggs: g.calls, Results: g.results}
		g.sets = [][]int{append(slices.Clip(g.sets), nil)[0]}
		g.addResult = func(call expr.Aggregate, result expr.Column) {
			n.Aggs, n.Results = append(n.Aggs, call), append(n.Results, result)
		}
		return n, setNumber
	}
	n := &plan.GroupingSets{Input: input, Keys: g.keyColumns, Sets: g.sets, SetNumber: s.ids.New("set", vector.IntType), Aggs: g.calls, Results: g.results}
	g.addResult = func(call expr.Aggregate, result expr.Column) {
		n.Aggs, n.Results = append(n.Aggs, call), append(n.Results, result)
	}
	return n, n.SetNumber
}

// overGroups restates e, which may be nil, in terms of the Aggregate's columns.
func (s *scope) overGroups(e *expr.Expr) *expr.Expr {
	if e == nil {
		return nil
	}
	// Under grouping sets even a constant key is NULL in some rows.
	if i := slices.IndexFunc(s.grouping.keys, func(key *expr.Expr) bool { return key == e }); i >= 0 && len(s.grouping.sets) > 1 {
		return s.grouping.keyColumns[i].Ref()
	}
	return restate(e, s.grouping.keys, s.grouping.keyColumns, s.checkGrouped)
}

func (s *scope) checkGrouped(ref *expr.Expr) {
	if !s.grouping.lost.has(ref.Column) || s.err != nil {
		return
	}
	if s.settings.LooseGrouping {
		s.grouping.lost.remove(ref.Column)
		s.grouping.addResult(expr.Aggregate{Func: expr.AnyValue, Arg: ref}, columnOf(ref))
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
