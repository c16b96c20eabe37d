package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
)

// aggregateCall is a call of an aggregate function, with its argument bound.
type aggregateCall struct {
	// scope is the SELECT whose rows are aggregated.
	*scope
	node     ast.ExprNode
	arg      *expr.Expr
	distinct bool
	// filter is the condition of FILTER (WHERE ...), or nil.
	filter *expr.Expr
}

// aggregateFunctions states each aggregate in terms of those that the engine computes.
var aggregateFunctions = map[string]func(aggregateCall) *expr.Expr{
	"count":     aggregateCall.count,
	"count_if":  aggregateCall.countIf,
	"sum":       func(c aggregateCall) *expr.Expr { return c.compute(expr.Sum, c.arg) },
	"min":       func(c aggregateCall) *expr.Expr { return c.compute(expr.Min, c.arg) },
	"max":       func(c aggregateCall) *expr.Expr { return c.compute(expr.Max, c.arg) },
	"avg":       aggregateCall.average,
	"mean":      aggregateCall.average,
	"any_value": aggregateCall.anyValue,
	"bool_and":  func(c aggregateCall) *expr.Expr { return c.compute(expr.Min, c.condition(c.node, c.arg)) },
	"bool_or":   func(c aggregateCall) *expr.Expr { return c.compute(expr.Max, c.condition(c.node, c.arg)) },
}

// unsupportedAggregates are known from other engines, and are no misspellings.
var unsupportedAggregates = strings.Fields(`approx_count_distinct approx_quantile arg_max arg_min array_agg
	collect_list collect_set corr covar_pop covar_samp first grouping last list listagg max_by median min_by mode
	percentile percentile_approx quantile_cont quantile_disc std stddev stddev_pop stddev_samp string_agg variance`)

func (c aggregateCall) count() *expr.Expr {
	if c.arg.Op == expr.Constant && !c.arg.Value.Null && !c.distinct && c.filter == nil {
		return c.compute(expr.CountRows, nil)
	}
	return c.compute(expr.Count, c.arg)
}

func (c aggregateCall) countIf() *expr.Expr {
	return c.compute(expr.Count, c.choose(c.node, c.arg, expr.True))
}

func (c aggregateCall) average() *expr.Expr {
	sum, err := expr.NewAggregate(expr.Sum, c.arg, c.distinct)
	if err != nil {
		return c.fail(c.at(c.node), sqlerr.WrongArguments, "cannot average values of type %s", c.arg.Type)
	}
	arg := c.once(sum.Arg)
	if c.filter != nil {
		c.filter = c.once(c.filter)
	}
	return c.call(c.node, "divide", c.compute(expr.Sum, arg), c.compute(expr.Count, c.again(c.node, arg)))
}

func (c aggregateCall) anyValue() *expr.Expr {
	if c.filter != nil {
		return c.compute(expr.Min, c.arg) // which skips the NULLs that stand for other rows
	}
	return c.compute(expr.AnyValue, c.arg)
}

// compute returns the result of f over arg. Equal calls share one column.
func (c aggregateCall) compute(f expr.AggregateFunc, arg *expr.Expr) *expr.Expr {
	if c.filter != nil {
		arg = c.choose(c.node, c.filter, arg)
	}
	call, err := expr.NewAggregate(f, arg, c.distinct)
	if err != nil {
		return c.built(c.node, nil, err)
	}
	g := &c.grouping
	i := slices.IndexFunc(g.calls, func(other expr.Aggregate) bool {
		return other.Func == call.Func && other.Distinct == call.Distinct && other.Arg.Equals(call.Arg)
	})
	if i < 0 || arg != nil && arg.Volatile() {
		i = len(g.calls)
		g.calls, g.results = append(g.calls, call), append(g.results, c.ids.New(label(call), call.Type()))
		g.resultSet.add(g.results[i].ID)
	}
	return c.read(c.node, g.results[i])
}

// aggregateOf binds n, with the condition of its FILTER if any. It returns nil if n is no aggregate.
func (s *scope) aggregateOf(n, filter ast.ExprNode) *expr.Expr {
	call := aggregateCall{node: n}
	var name string
	var args []ast.ExprNode
	switch n := n.(type) {
	case *ast.AggregateFuncExpr:
		name, args, call.distinct = strings.ToLower(n.F), n.Args, n.Distinct
	case *ast.FuncCallExpr:
		if name, args = n.FnName.L, n.Args; aggregateFunctions[name] == nil {
			return nil
		}
	default:
		return nil
	}
	define := aggregateFunctions[name]
	switch {
	case define == nil:
		return s.refuse(s.at(n), "the aggregate %s", name)
	case len(args) > 1 && call.distinct:
		return s.refuse(s.at(n), "%s(DISTINCT ...) of several values", name)
	case len(args) != 1:
		return s.fail(s.at(n), sqlerr.WrongArguments, "%s takes one argument", name)
	}

	steps := len(s.steps)
	s.grouping.openCalls++
	call.arg = s.expr(args[0])
	whole := call.arg
	if filter != nil {
		call.filter = s.predicate(filter)
		whole = expr.Predicate(expr.And, call.arg, call.filter)
	}
	s.grouping.openCalls--

	if call.scope = s; s.outer != nil && len(s.steps) == steps {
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
	return define(call)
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
