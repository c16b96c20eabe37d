package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// macro is a function that the binder states in terms of others.
type macro struct {
	function.Function
	// fewest and most bound the number of arguments.
	fewest, most int
	expand       expansion
}

type expansion func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr

const unlimited = 1 << 30

// newMacro takes the number of arguments from usage, in which brackets mark the optional ones.
func newMacro(names, usage, doc, example, want string, expand expansion) *macro {
	all := strings.Fields(names)
	m := &macro{expand: expand}
	m.Name, m.Aliases, m.Usage, m.Doc, m.Example = all[0], all[1:], usage, doc, function.Example{SQL: example, Want: want}
	required, _, _ := strings.Cut(strings.TrimSuffix(usage, ", ..."), "[")
	if m.fewest, m.most = len(strings.Fields(required)), len(strings.Fields(usage)); strings.Contains(usage, "...") {
		m.most = unlimited
	}
	return m
}

var conditionMacros = []*macro{
	newMacro("coalesce", "x, ...", "The first argument that is not NULL.", "coalesce(NULL, 2, 3)", "2", expandCoalesce),
	newMacro("ifnull nvl", "x, y", "`coalesce` of two arguments.", "ifnull(NULL, 'none')", "none", expandCoalesce),
	newMacro("nullif", "x, y", "NULL if x equals y, and otherwise x.", "nullif(2, 3)", "2", expandNullIf),
	newMacro("if iff", "condition, x, y", "x if condition is true, and otherwise y.", "if(1 < 2, 'yes', 'no')", "yes",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr { return s.choose(n, args...) }),
	newMacro("nvl2", "x, y, z", "y if x is not NULL, and otherwise z.", "nvl2(NULL, 1, 2)", "2",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.choose(n, expr.Predicate(expr.IsNull, args[0]), args[2], args[1])
		}),
	newMacro("nanvl", "x, y", "y if x is NaN, and otherwise x.", "nanvl(CAST('NaN' AS DOUBLE), 0)", "0",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			x := s.once(args[0])
			return s.choose(n, s.call(n, "isnan", x), args[1], s.again(n, x))
		}),
	newMacro("nullifzero", "x", "`nullif(x, 0)`.", "nullifzero(0) IS NULL", "true",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return expandNullIf(s, n, append(args, integer(0)))
		}),
	newMacro("zeroifnull", "x", "`coalesce(x, 0)`.", "zeroifnull(NULL)", "0",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.coalesce(n, args[0], integer(0))
		}),
	newMacro("isnull", "x", "Whether x is NULL.", "isnull(1 / 0)", "true",
		func(_ *scope, _ *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return expr.Predicate(expr.IsNull, args[0])
		}),
	newMacro("isnotnull", "x", "Whether x is not NULL.", "isnotnull(0)", "true",
		func(_ *scope, _ *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return negatedIf(true, expr.Predicate(expr.IsNull, args[0]))
		}),
	newMacro("field", "x, y, ...", "The number of the first y that equals x, counting from 1, or 0.", "field('b', 'a', 'b')", "2",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.choose(n, append(s.numberedTests(n, expr.Equal, s.once(args[0]), args[1:], 1), integer(0))...)
		}),
	newMacro("interval", "x, bound, ...", "How many of the ascending bounds x has reached, or -1 if x is NULL.", "interval(23, 10, 20, 30)", "2",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			x := s.once(args[0])
			unknown := []*expr.Expr{expr.Predicate(expr.IsNull, x), integer(-1)}
			return s.choose(n, append(append(unknown, s.numberedTests(n, expr.Less, x, args[1:], 0)...), integer(int64(len(args)-1)))...)
		}),
	newMacro("typeof", "x", "The name of the type of x.", "typeof(1.50)", "DECIMAL(3,2)",
		func(_ *scope, _ *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr { return text(args[0].Type.String()) }),
}

// topicMacros has the others, under the titles of the registry's groups.
var topicMacros = map[string][]*macro{
	"Arithmetic": {
		newMacro("pmod", "x, y", "Like `mod`, but never negative if y is positive.", "pmod(-7, 3)", "2",
			func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
				y := s.once(args[1])
				rest := s.call(n, "mod", s.once(args[0]), y)
				raised := s.call(n, "mod", s.arithmetic(n, expr.Add, s.again(n, rest), s.again(n, y)), s.again(n, y))
				return s.choose(n, s.compare(n, expr.Less, s.again(n, rest), integer(0)), raised, rest)
			}),
	},
	"Rounding": {
		newMacro("trunc", "x[, digits]", "`truncate` of a number. For a date and a unit, as in Spark, the DATE that `date_trunc` gives.", "trunc('2024-05-17', 'MM')", "2024-05-01",
			func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
				if len(args) == 2 && args[1].Type == vector.TextType && !args[0].Type.IsNumeric() {
					return s.call(n, "date_trunc", args[1], s.cast(n, args[0], vector.DateType))
				}
				return s.call(n, "truncate", args...)
			}),
	},
	"Encodings": {
		newMacro("decode", "bytes", "The text that a BLOB of UTF-8 spells.", "decode(x'C3A9')", "é",
			func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
				return s.cast(n, args[0], vector.TextType)
			}),
	},
	"Lists": {
		newMacro("list_append", "list, x", "The list with x at its end.", "list_append(list_value(1), 2)", "[1,2]",
			func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
				return s.call(n, "list_concat", args[0], s.call(n, "list_value", args[1]))
			}),
		newMacro("list_avg", "list", "The mean of the elements that are not NULL.", "list_avg(list_value(1, 2, NULL))", "1.5",
			func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
				list := s.once(args[0])
				return s.call(n, "divide", s.call(n, "list_sum", list), s.call(n, "list_count", s.again(n, list)))
			}),
	},
	"Parts of dates and times":  datePartMacros,
	"Date arithmetic":           intervalMacros,
	"Dates to and from numbers": epochMacros,
	"Dates to and from text":    dateTextMacros,
}

var macros = func() map[string]*macro {
	all := slices.Concat(conditionMacros, clockMacros)
	for _, topic := range topicMacros {
		all = append(all, topic...)
	}
	index := map[string]*macro{}
	for _, m := range all {
		for _, name := range append([]string{m.Name}, m.Aliases...) {
			index[name] = m
		}
	}
	return index
}()

// Reference returns the help of every function, by topic. That of a scalar function has an example
// that stands alone, and that of an aggregate or a window function one that reads [ExampleRows].
func Reference() (scalar, overRows []function.Group) {
	withMacros := func(group function.Group, macros []*macro) function.Group {
		group.Functions = slices.Clone(group.Functions)
		for _, m := range macros {
			group.Functions = append(group.Functions, &m.Function)
		}
		return group
	}
	scalar = append(scalar, withMacros(function.Group{Title: "Conditions"}, conditionMacros))
	for _, group := range function.Groups() {
		scalar = append(scalar, withMacros(group, topicMacros[group.Title]))
	}
	aggregates, windows := Help()
	return append(scalar, withMacros(function.Group{Title: "The clock and time zones"}, clockMacros)),
		[]function.Group{{Title: "Aggregates", Functions: aggregates}, {Title: "Window functions", Functions: windows}}
}

// numberedTests returns the branches of a CASE that gives the number, from first, of the first y for which x op y.
func (s *scope) numberedTests(at ast.Node, op expr.Op, x *expr.Expr, ys []*expr.Expr, first int64) (branches []*expr.Expr) {
	for i, y := range ys {
		branches = append(branches, s.compare(at, op, s.again(at, x), y), integer(first+int64(i)))
	}
	return branches
}

// expandMisplaced stands for a function whose every right use is bound by specialSyntax.
func expandMisplaced(s *scope, n *ast.FuncCallExpr, _ []*expr.Expr) *expr.Expr {
	return s.fail(s.at(n), sqlerr.WrongArguments, "%s needs a unit, as in date + INTERVAL 1 DAY", n.FnName.L)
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
