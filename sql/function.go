package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// Functions returns the name of every scalar and aggregate function, sorted and in lower case.
func Functions() []string {
	names := slices.AppendSeq(slices.AppendSeq(function.Names(), maps.Keys(macros)), maps.Keys(aggregatesByName()))
	names = append(append(names, generators...), "grouping")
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
	switch {
	case aggregatesByName()[name] != nil:
		return s.aggregateOf(syntax.AsCall(n))
	case slices.Contains(generators, name):
		return s.generator(n)
	case name == "grouping" || name == "grouping_id":
		return s.groupingOf(n)
	}
	if m, ok := macros[name]; ok {
		if len(n.Args) < m.fewest || len(n.Args) > m.most {
			return s.fail(s.at(n), sqlerr.WrongArguments, "wrong number of arguments (%d) for %s", len(n.Args), name)
		}
		return m.expand(s, n, s.macroArguments(n))
	}
	if function.Lookup(name) == nil {
		if value := s.ofConnection(name + "()"); value != nil && len(n.Args) == 0 {
			return value
		}
		return s.unknownFunction(n)
	}
	e := s.call(n, name, s.exprs(n.Args)...)
	if e.Op == expr.Call && !e.Traits.Has(function.Deterministic) {
		s.volatileCalls++
	}
	return s.cast(n, e, e.Type.InZone(s.settings.Zone))
}

// macroArguments binds the arguments, as branches where the macro is a CASE in disguise.
func (s *scope) macroArguments(n *ast.FuncCallExpr) (args []*expr.Expr) {
	switch n.FnName.L {
	case "if", "iff":
		cond := s.predicate(n.Args[0])
		return []*expr.Expr{cond, s.branch(n.Args[1], nil, cond), s.branch(n.Args[2], []*expr.Expr{cond}, nil)}
	case "coalesce", "ifnull", "nvl":
		var found []*expr.Expr
		for _, arg := range n.Args {
			args = append(args, s.branch(arg, found, nil))
			found = append(found, expr.Predicate(expr.Not, expr.Predicate(expr.IsNull, args[len(args)-1])))
		}
		return args
	}
	return s.exprs(n.Args)
}

func (s *scope) unknownFunction(n *ast.FuncCallExpr) *expr.Expr {
	name := n.FnName.L
	name = strings.TrimSuffix(name, "_func") // which the parser adds to CHAR and a few others
	return s.fail(s.at(n), sqlerr.UnknownFunction, "unknown function %q%s", name, spelling.Hint(name, Functions()))
}
