package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// temporalLiterals has the type of DATE '...' and its kin, by the name that the parser gives each.
var temporalLiterals = map[string]vector.Type{
	strings.ToLower(ast.DateLiteral):      vector.DateType,
	strings.ToLower(ast.TimeLiteral):      vector.TimeType,
	strings.ToLower(ast.TimestampLiteral): vector.TimestampType,
}

// datePart is a unit of EXTRACT that is not a function's name: a function's result, less an offset.
type datePart struct {
	function string
	offset   int64
}

var dateParts = map[string]datePart{"dow": {"dayofweek", 1}, "doy": {"dayofyear", 0}}

func (p datePart) of(s *scope, at ast.Node, date *expr.Expr) *expr.Expr {
	part := s.call(at, p.function, date)
	if p.offset == 0 {
		return part
	}
	return s.arithmetic(at, expr.Subtract, part, integer(p.offset))
}

func expandDatePart(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
	if args[0].Op != expr.Constant || args[0].Type != vector.TextType {
		return s.fail(s.at(n), sqlerr.WrongArguments, "the unit of %s must be a constant, such as 'month'", n.FnName.L)
	}
	unit := strings.TrimSuffix(strings.ToLower(args[0].Value.Text), "s")
	if part, ok := dateParts[unit]; ok {
		return part.of(s, n, args[1])
	}
	if !slices.Contains(syntax.ExtractUnits, unit) {
		return s.fail(s.at(n.Args[0]), sqlerr.WrongArguments, "%s has no unit %s%s", n.FnName.L, args[0], spelling.Hint(unit, syntax.ExtractUnits))
	}
	return s.call(n, unit, args[1])
}

var adders = [...]string{syntax.Months: "add_months", syntax.Days: "add_days", syntax.Microseconds: "add_microseconds"}

// addInterval returns date + INTERVAL count unit, or with back, the difference.
func (s *scope) addInterval(at, date, count ast.ExprNode, named ast.TimeUnitType, back bool) *expr.Expr {
	start, amount := s.expr(date), s.expr(count)
	unit, ok := syntax.UnitNamed(named.String())
	if !ok {
		amount, unit = s.compoundInterval(count, amount, named.String())
	}
	if back {
		unit.Size = -unit.Size
	}
	if amount.Op == expr.Constant && amount.Value.Null || amount.Type.Kind == vector.Null {
		amount = expr.Literal(vector.BigIntType, vector.NullValue)
	}
	if amount.Op == expr.Constant && amount.Type == vector.TextType {
		amount = s.number(count, amount.Value.Text)
	}
	if amount.Op == expr.Constant && !isWhole(amount.Type) {
		if whole := s.cast(count, amount, vector.BigIntType); s.cast(count, whole, amount.Type).Equals(amount) {
			amount = whole
		}
	}
	if unit.Measure != syntax.Microseconds && !isWhole(amount.Type) {
		return s.fail(s.at(count), sqlerr.WrongArguments, "an INTERVAL of %ss takes a whole number, not %s; cast it, or use a smaller unit",
			strings.ToLower(named.String()), amount.Type)
	}
	return s.call(at, adders[unit.Measure], start, s.times(count, amount, unit.Size))
}

// intervalFields are what MySQL's compound units, such as DAY_SECOND, run over.
var intervalFields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND"}

// compoundInterval reads text such as '1 02:30', for DAY_MINUTE, as a count of the last unit.
func (s *scope) compoundInterval(at ast.Node, amount *expr.Expr, name string) (*expr.Expr, syntax.Unit) {
	first, last, _ := strings.Cut(name, "_")
	fields := intervalFields[slices.Index(intervalFields, first) : slices.Index(intervalFields, last)+1]
	unit, _ := syntax.UnitNamed(last)
	if amount.Op == expr.Constant && amount.Value.Null {
		return amount, unit
	}
	spelled := strings.TrimSpace(amount.Value.Text)
	numbers := strings.FieldsFunc(spelled, func(r rune) bool { return r < '0' || r > '9' })
	if amount.Op != expr.Constant || len(numbers) != len(fields) || last == "MICROSECOND" && len(numbers[len(numbers)-1]) > 6 {
		return s.fail(s.at(at), sqlerr.WrongArguments, "an INTERVAL of %s takes constant text with %d numbers", name, len(fields)), unit
	}
	var total vector.Int128
	for i, field := range fields {
		size, _ := syntax.UnitNamed(field)
		switch field {
		case "DAY":
			size.Size = vector.SecondsPerDay * 1e6
		case "MICROSECOND": // the digits after a point
			numbers[i] = (numbers[i] + "00000")[:6]
		}
		part, _ := s.parsed(at, numbers[i], vector.BigIntType).Value.Int.MulChecked(vector.Wide(size.Size / unit.Size))
		total = total.Add(part)
	}
	if spelled[0] == '-' {
		total = total.Neg()
	}
	return expr.Literal(vector.DecimalType(vector.MaxPrecision, 0), vector.Value{Int: total}), unit
}

// times multiplies by factor, at once where it can, so that a date plus a constant interval is a constant.
func (s *scope) times(at ast.Node, e *expr.Expr, factor int64) *expr.Expr {
	if factor == 1 {
		return e
	}
	if e.Op == expr.Constant && function.IsExact(e.Type) && !e.Value.Null {
		if product, ok := e.Value.Int.MulChecked(vector.Wide(factor)); ok && product.FitsInt64() {
			return expr.Literal(vector.DecimalType(vector.MaxPrecision, int(e.Type.Scale)), vector.Value{Int: product})
		}
	}
	return s.arithmetic(at, expr.Multiply, e, integer(factor))
}
