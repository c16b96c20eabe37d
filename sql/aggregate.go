package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// aggregateCall is a call of an aggregate or a window function, with its arguments bound.
type aggregateCall struct {
	// scope is the SELECT whose rows are aggregated.
	*scope
	node *syntax.Call
	args []*expr.Expr
	// filter is the condition of FILTER (WHERE ...), or nil.
	filter *expr.Expr
	order  []expr.Ordering
	// over is nil unless the call has OVER.
	over *window
}

// compute returns the result of f over arg.
func (c aggregateCall) compute(f expr.AggregateFunc, arg *expr.Expr, more ...*expr.Expr) *expr.Expr {
	if c.filter != nil {
		arg = c.choose(c.node, c.again(c.node, c.filter), arg)
	}
	call, err := expr.NewAggregate(f, arg, c.node.Distinct)
	if err != nil {
		return c.built(c.node, nil, err)
	}
	if call.More = more; f > expr.AnyValue {
		call.Distinct = c.node.Distinct
	}
	if !f.Merges() {
		call.OrderBy = c.order
	}
	if c.over != nil {
		return c.addWindowCall(c.node, c.over, expr.WindowCall{Aggregate: call})
	}
	g := &c.grouping
	name := label(call)
	for _, i := range g.callsByName[name] { // equal calls share one column
		if call.Equals(g.calls[i]) {
			return c.read(c.node, g.results[i])
		}
	}
	if g.callsByName == nil {
		g.callsByName = map[string][]int{}
	}
	result := c.ids.New(name, call.Type())
	g.callsByName[name] = append(g.callsByName[name], len(g.calls))
	g.calls, g.results = append(g.calls, call), append(g.results, result)
	g.resultSet.add(result.ID)
	return c.read(c.node, result)
}

// aggregateOf binds n. It returns nil if that calls neither an aggregate nor a window function.
func (s *scope) aggregateOf(n *syntax.Call) *expr.Expr {
	f := aggregatesByName()[n.Name]
	if f == nil {
		return nil
	}
	args := n.Args
	if n.Within && f.sortsItsValues {
		args = append([]ast.ExprNode{withoutNullsOrder(n.Order[0].Expr)}, args...)
	}
	switch {
	case len(args) < f.fewest || len(args) > f.most:
		return s.fail(s.at(n), sqlerr.WrongArguments, "wrong number of arguments (%d) for %s(%s)", len(args), n.Name, f.Usage)
	case f.needsOver && n.Over == nil:
		return s.fail(s.at(n), sqlerr.Syntax, "%s is a window function, and needs OVER", n.Name)
	case f.needsOver && (n.Distinct || n.Filter != nil || n.Order != nil):
		return s.fail(s.at(n), sqlerr.Syntax, "%s takes no DISTINCT, FILTER or ORDER BY of its own", n.Name)
	case n.IgnoreNulls && !f.ignoresNulls:
		return s.fail(s.at(n), sqlerr.Syntax, "%s takes no IGNORE NULLS", n.Name)
	case n.Separator != nil && n.Name != "group_concat":
		return s.fail(s.at(n), sqlerr.Syntax, "only group_concat takes a SEPARATOR")
	}
	steps, guard := len(s.steps), s.guard
	s.guard = nil // the call runs for every row, whatever CASE it stands in
	if n.Over == nil {
		s.grouping.openCalls++
	}
	call := aggregateCall{scope: s, node: n, args: s.exprs(args), order: s.orderings(n.Order)}
	if n.Filter != nil {
		call.filter = s.once(s.predicate(n.Filter))
	}
	defer func() { s.guard = guard }()
	if n.Over != nil {
		call.over = s.window(n, n.Over)
		return f.define(call)
	}
	s.grouping.openCalls--

	whole := expr.Predicate(expr.And, slices.Clone(call.args)...)
	for _, term := range call.order {
		whole.Args = append(whole.Args, term.Expr)
	}
	if call.filter != nil {
		whole.Args = append(whole.Args, call.filter)
	}
	if s.outer != nil && len(s.steps) == steps {
		call.scope = s.ownerOf(whole)
	}
	switch {
	case !call.clause.followsGrouping():
		advice := ""
		if call.clause == inWhere {
			advice = "; use HAVING"
		}
		return s.fail(s.at(n), sqlerr.MisplacedAgg, "an aggregate cannot be used in %s%s", call.clause, advice)
	case call.grouping.resultSet.readBy(whole):
		return s.fail(s.at(n), sqlerr.MisplacedAgg, "an aggregate cannot hold another aggregate")
	}
	return f.define(call)
}

// modifiedCall binds a call that has DISTINCT, FILTER, OVER or the like.
func (s *scope) modifiedCall(n *syntax.Call) *expr.Expr {
	if e := s.aggregateOf(n); e != nil {
		return e
	}
	if plain, ok := n.ExprNode.(*ast.FuncCallExpr); ok {
		s.function(&ast.FuncCallExpr{FnName: plain.FnName, Args: n.Args}) // an unknown function is the likelier mistake
	}
	return s.fail(s.at(n), sqlerr.Syntax, "only an aggregate or a window function takes DISTINCT, ORDER BY, FILTER or OVER")
}

func (s *scope) orderings(items []*ast.ByItem) (terms []expr.Ordering) {
	for _, item := range items {
		term := expr.Ordering{Expr: s.sortable(item.Expr, s.expr(withoutNullsOrder(item.Expr))), Descending: item.Desc, NullsFirst: !item.Desc}
		if order, ok := item.Expr.(*syntax.NullsOrder); ok {
			term.NullsFirst = order.First
		}
		terms = append(terms, term)
	}
	return terms
}

func withoutNullsOrder(n ast.ExprNode) ast.ExprNode {
	if order, ok := n.(*syntax.NullsOrder); ok {
		return order.ExprNode
	}
	return n
}

// ownerOf returns the scope that an aggregate of e belongs to: the nearest one
// whose columns e reads. An outer one forgets that its subquery read them.
func (s *scope) ownerOf(e *expr.Expr) *scope {
	for owner := s; owner != nil; owner = owner.outer {
		first := len(owner.uses)
		for first > 0 && e.Any(func(n *expr.Expr) bool { return n == owner.uses[first-1].ref }) {
			first--
		}
		if first == len(owner.uses) {
			continue
		}
		for i := first; i < len(owner.uses) && owner != s; i++ {
			owner.uses[i].aggregated = true
		}
		return owner
	}
	return s
}
