package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// macro is a function that the binder states in terms of others.
type macro struct {
	// fewest and most bound the number of arguments.
	fewest, most int
	expand       func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr
}

const unlimited = 1 << 30

var macros = func() map[string]macro {
	index := map[string]macro{}
	for names, m := range map[string]macro{
		"coalesce":   {1, unlimited, expandCoalesce},
		"ifnull nvl": {2, 2, expandCoalesce},
		"nullif":     {2, 2, expandNullIf},
		"if iff": {3, 3, func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.choose(n, args...)
		}},
		"isnull": {1, 1, func(_ *scope, _ *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return expr.Predicate(expr.IsNull, args[0])
		}},
		"date_part datepart":                     {2, 2, expandDatePart},
		"now current_timestamp":                  {0, 0, clock(vector.TimestampType)},
		"localtimestamp localtime utc_timestamp": {0, 0, clock(vector.DatetimeType)},
		"current_date curdate today utc_date":    {0, 0, clock(vector.DateType)},
		"current_time curtime utc_time":          {0, 0, clock(vector.TimeType)},
	} {
		for name := range strings.FieldsSeq(names) {
			index[name] = m
		}
	}
	return index
}()

// Functions returns the name of every scalar and aggregate function, sorted and in lower case.
func Functions() []string {
	names := append(function.Names(), "adddate", "date_add", "date_sub", "subdate", "timestampadd")
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(macros)), maps.Keys(aggregateFunctions))
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *scope) function(n *ast.FuncCallExpr) *expr.Expr {
	name := n.FnName.L
	if n.Schema.O != "" {
		return s.refuse(s.at(n), "a function name of two parts")
	}
	if e := s.specialSyntax(n); e != nil {
		return e
	}
	if e := s.aggregateOf(n, nil); e != nil {
		return e
	}
	if m, ok := macros[name]; ok {
		if len(n.Args) < m.fewest || len(n.Args) > m.most {
			return s.fail(s.at(n), sqlerr.WrongArguments, "wrong number of arguments (%d) for %s", len(n.Args), name)
		}
		return m.expand(s, n, s.exprs(n.Args))
	}
	if function.Lookup(name) == nil {
		return s.unknownFunction(n)
	}
	e := s.call(n, name, s.exprs(n.Args)...)
	if e.Op == expr.Call && !e.Traits.Has(function.Deterministic) {
		s.volatileCalls++
	}
	return e
}

func (s *scope) unknownFunction(n *ast.FuncCallExpr) *expr.Expr {
	name := n.FnName.L
	if slices.Contains(unsupportedAggregates, name) {
		return s.refuse(s.at(n), "the aggregate %s", name)
	}
	name = strings.TrimSuffix(name, "_func") // which the parser adds to CHAR and a few others
	return s.fail(s.at(n), sqlerr.UnknownFunction, "unknown function %q%s", name, spelling.Hint(name, Functions()))
}

// specialSyntax binds the calls whose arguments are not all expressions. It returns nil for others.
func (s *scope) specialSyntax(n *ast.FuncCallExpr) *expr.Expr {
	if len(n.Args) == 0 {
		return nil
	}
	switch last := n.Args[len(n.Args)-1].(type) {
	case *ast.TrimDirectionExpr:
		name := "trim"
		switch last.Direction {
		case ast.TrimLeading:
			name = "trim_leading"
		case ast.TrimTrailing:
			name = "trim_trailing"
		}
		return s.call(n, name, s.exprs(n.Args[:2])...)
	case *ast.TimeUnitExpr:
		back := n.FnName.L == ast.DateSub || n.FnName.L == ast.SubDate
		return s.addInterval(n, n.Args[0], n.Args[1], last.Unit, back)
	}
	if unit, ok := n.Args[0].(*ast.TimeUnitExpr); ok && n.FnName.L == ast.TimestampAdd {
		return s.addInterval(n, n.Args[2], n.Args[1], unit.Unit, false)
	}
	if t, ok := temporalLiterals[n.FnName.L]; ok {
		return s.parsed(n, s.expr(n.Args[0]).Value.Text, t)
	}
	if part, ok := dateParts[n.FnName.L]; ok && len(n.Args) == 1 {
		return part.of(s, n, s.expr(n.Args[0]))
	}
	return nil
}

func expandCoalesce(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
	return s.coalesce(n, args...)
}

func expandNullIf(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
	x := s.once(args[0])
	return s.choose(n, s.compare(n, expr.Equal, x, args[1]), null, s.again(n, x))
}
