package expr

import (
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Arithmetic returns a+b, a-b or a*b, as op is Add, Subtract or Multiply.
func Arithmetic(op Op, a, b *Expr) (*Expr, error) {
	if a.Type.IsTemporal() || b.Type.IsTemporal() {
		return dateArithmetic(op, a, b)
	}
	args := []*Expr{a, b}
	x, y := operandType(a, b), operandType(b, a)
	switch {
	case !function.IsExact(x) || !function.IsExact(y):
		return node(op, vector.DoubleType, args, inFloatLane(x), inFloatLane(y))
	case x.Kind != vector.Decimal && y.Kind != vector.Decimal:
		return node(op, function.IntegerResult(x, y), args, x, y)
	case op == Multiply:
		scale := int(x.Scale) + int(y.Scale)
		if scale > vector.MaxPrecision {
			return nil, sqlerr.New(sqlerr.OutOfRange,
				"%s * %s needs %d digits after the point, and a DECIMAL holds %d: round one side, or cast it to DOUBLE",
				x, y, scale, vector.MaxPrecision)
		}
		return node(op, vector.DecimalType(wholeDigits(a, x)+wholeDigits(b, y)+scale, scale), args, x, y)
	}
	scale := int(max(x.Scale, y.Scale))
	result := vector.DecimalType(max(wholeDigits(a, x), wholeDigits(b, y))+1+scale, scale)
	return node(op, result, args, atScale(a, x, scale), atScale(b, y, scale))
}

// operandType returns the numeric type that e has in arithmetic with other.
func operandType(e, other *Expr) vector.Type {
	if e.Type.Kind == vector.Null {
		e = other
	}
	t, _ := function.AsNumber(e.asArg())
	return t
}

func inFloatLane(t vector.Type) vector.Type {
	if t.Lane() == vector.FloatLane {
		return t
	}
	return vector.DoubleType
}

// wholeDigits bounds the digits before the point of e, as a value of the exact type t.
// An integer literal counts its own, so that 1 - x stays nearly as narrow as x.
func wholeDigits(e *Expr, t vector.Type) int {
	if e.Op == Constant && e.Type.IsInteger() {
		return len(e.Value.Int.Abs().String())
	}
	return function.WholeDigits(t)
}

// atScale returns the type that holds e, a value of the exact type t, at a scale no smaller than t's.
func atScale(e *Expr, t vector.Type, scale int) vector.Type {
	if int(t.Scale) == scale {
		return t
	}
	return vector.DecimalType(wholeDigits(e, t)+scale, scale)
}

func dateArithmetic(op Op, a, b *Expr) (*Expr, error) {
	switch {
	case op == Add && a.Type.Kind == vector.Date && isDayCount(b):
		return NewCall("add_days", a, b)
	case op == Add && b.Type.Kind == vector.Date && isDayCount(a):
		return NewCall("add_days", b, a)
	case op == Subtract && a.Type.Kind == vector.Date && isDayCount(b):
		back, err := NewCall("negate", b)
		if err != nil {
			return nil, err
		}
		return NewCall("add_days", a, back)
	case op == Subtract && isDate(a) && isDate(b):
		return NewCall("datediff", a, b)
	case op == Multiply:
		return nil, wrongTypes("cannot multiply %s by %s", a.Type, b.Type)
	case op == Add:
		return nil, wrongTypes("cannot add %s and %s: add an INTERVAL, or a whole number of days to a DATE", a.Type, b.Type)
	}
	return nil, wrongTypes("cannot subtract %s from %s: subtract an INTERVAL, or use datediff for a count of days", b.Type, a.Type)
}

func isDayCount(e *Expr) bool {
	t, ok := function.AsNumber(e.asArg())
	return ok && function.IsExact(t) && t.Scale == 0
}

func isDate(e *Expr) bool {
	t, ok := function.AsMoment(e.asArg())
	return ok && t.Kind == vector.Date
}
