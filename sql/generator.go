package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// generators are the functions that yield rows.
var generators = []string{"generate_series", "range", "unnest", "explode"}

func (s *scope) generator(n *ast.FuncCallExpr) *expr.Expr {
	switch name := n.FnName.L; {
	case s.clause != inSelect || s.grouping.openCalls > 0 || s.guard != nil:
		return s.fail(s.at(n), sqlerr.NotSupported, "%s yields rows, so it belongs in FROM, or in the select list outside aggregates and CASE", name)
	case name == "generate_series" || name == "range":
		return s.series(n)
	case len(n.Args) != 1:
		return s.fail(s.at(n), sqlerr.WrongArguments, "%s takes one argument", name)
	}
	array := s.expr(n.Args[0])
	if array.Op == expr.Call && (array.Name == "string_split" || array.Name == "split") {
		return s.generate(n, vector.TextType, array.Args...) // which spares making the list
	}
	t, typed := array.Type.Element()
	if array.Type.Kind != vector.JSON {
		array = s.cast(n, array, vector.JSONType)
	}
	element := s.generate(n, vector.JSONType, array)
	if !typed {
		return element
	}
	element, err := expr.FromJSON(element, t.InZone(s.settings.Zone))
	return s.built(n, element, err)
}

// generate adds a step that repeats each row: by a JSON array, by text and a separator, or by a first value, a bound and a step.
func (s *scope) generate(at ast.Node, t vector.Type, args ...*expr.Expr) *expr.Expr {
	var read columnSet
	for _, arg := range args {
		read.addReads(arg)
	}
	nested, _ := splitSteps(s.steps, &read)
	count := func(steps []step) int {
		return len(slices.DeleteFunc(slices.Clone(steps), func(st step) bool { return st.generates == nil }))
	}
	if count(nested) < count(s.steps) {
		return s.fail(s.at(at), sqlerr.NotSupported, "two functions that yield rows cannot stand side by side in a select list; join them in FROM")
	}
	column := s.ids.New("generated", t)
	s.addStep(step{cols: []expr.Column{column}, generates: args, at: at})
	return column.Ref()
}

func generated(input plan.Node, args []*expr.Expr, column expr.Column) plan.Node {
	if len(args) < 3 {
		return &plan.Unnest{Input: input, Args: args, Element: column}
	}
	return &plan.Series{Input: input, Start: args[0], Stop: args[1], Step: args[2], Value: column}
}

// series binds generate_series, which includes its bound, or range, which does not.
func (s *scope) series(n *ast.FuncCallExpr) *expr.Expr {
	if len(n.Args) == 0 || len(n.Args) > 3 {
		return s.fail(s.at(n), sqlerr.WrongArguments, "%s takes a bound, or a first value, a bound and perhaps a step", n.FnName.L)
	}
	if interval, ok := n.Args[len(n.Args)-1].(*ast.FuncCallExpr); ok && len(n.Args) == 3 && len(interval.Args) == 3 && syntax.IsStep(interval.Args[0]) {
		return s.seriesOfDates(n, interval)
	}
	args := s.exprs(n.Args)
	if len(args) == 1 {
		args = slices.Insert(args, 0, integer(0))
	}
	args = append(args, integer(1))[:3]
	for i, arg := range args {
		if !isWhole(arg.Type) && arg.Type != vector.NullType {
			return s.fail(s.at(n), sqlerr.WrongArguments, "%s takes whole numbers, or two dates and an INTERVAL", n.FnName.L)
		}
		args[i] = s.once(s.cast(n, arg, vector.BigIntType))
	}
	if n.FnName.L == "range" {
		args[1] = s.cast(n, s.arithmetic(n, expr.Subtract, args[1], s.call(n, "sign", s.again(n, args[2]))), vector.BigIntType)
	}
	return s.generate(n, vector.BigIntType, args...)
}

// seriesOfDates counts the steps that fit, and adds each count to the first value, so that a short month shifts no later one.
func (s *scope) seriesOfDates(n, interval *ast.FuncCallExpr) *expr.Expr {
	first, bound := s.once(s.expr(n.Args[0])), s.once(s.expr(n.Args[1]))
	named, _ := interval.Args[2].(*ast.TimeUnitExpr)
	unit, ok := syntax.UnitNamed(named.Unit.String())
	amount := s.expr(interval.Args[1])
	if _, isMoment := function.AsMoment(function.Arg{Type: first.Type}); !ok || !isMoment || !isWhole(amount.Type) && amount.Type != vector.TextType {
		return s.fail(s.at(n), sqlerr.WrongArguments, "%s takes two dates and an INTERVAL of a whole number of one unit", n.FnName.L)
	}
	stride := s.once(s.arithmetic(n, expr.Multiply, s.cast(n, amount, vector.BigIntType), integer(unit.Size)))
	at := func(count *expr.Expr) *expr.Expr { return s.call(n, adders[unit.Measure], s.again(n, first), count) }
	direction, measure := s.call(n, "sign", stride), text([...]string{"month", "day", "microsecond"}[unit.Measure])
	// Whole months round down, as from the 31st to the 30th, so one more is tried, and taken back if it is past the bound.
	reach := s.call(n, "timestampdiff", measure, first, bound)
	if unit.Measure == syntax.Months {
		reach = s.arithmetic(n, expr.Add, reach, direction)
	}
	past, pastBackwards := expr.Greater, expr.Less
	if n.FnName.L == "range" {
		past, pastBackwards = expr.GreaterEqual, expr.LessEqual
	}
	isPast := s.choose(n, s.compare(n, expr.Greater, stride, integer(0)), s.compare(n, past, at(reach), bound), s.compare(n, pastBackwards, at(reach), bound))
	last := s.again(n, s.choose(n, isPast, s.arithmetic(n, expr.Subtract, reach, direction), reach))
	zero := s.cast(n, integer(0), vector.BigIntType)
	return at(s.generate(n, vector.BigIntType, zero, s.cast(n, last, vector.BigIntType), s.cast(n, stride, vector.BigIntType)))
}
