package function

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// A parameter decides which type an argument is cast to.
type parameter struct {
	wants  string // for the message when accept says no
	accept func(Arg) (vector.Type, bool)
}

var (
	anyParam    = parameter{"a value", func(a Arg) (vector.Type, bool) { return a.Type, true }}
	textParam   = castTo("text", vector.TextType)
	dateParam   = castTo("a date", vector.DateType)
	numberParam = parameter{"a number", AsNumber}
	momentParam = parameter{"a date", AsMoment}

	bytesParam = parameter{"text", func(a Arg) (vector.Type, bool) {
		return keepOr(a.Type, a.Type.Kind == vector.Binary, vector.TextType)
	}}
	integerParam = parameter{"an integer", func(a Arg) (vector.Type, bool) {
		return keepOr(a.Type, a.Type.IsInteger() && !a.Type.MayBeWide(), vector.BigIntType)
	}}
	floatParam = parameter{"a number", func(a Arg) (vector.Type, bool) {
		return keepOr(a.Type, a.Type.Kind == vector.Float, vector.DoubleType)
	}}
	timeParam = parameter{"a time", func(a Arg) (vector.Type, bool) {
		return keepOr(a.Type, a.Type.Kind == vector.Time, vector.TimeType)
	}}
)

func castTo(wants string, t vector.Type) parameter {
	return parameter{wants, func(a Arg) (vector.Type, bool) { return t, CanCast(a.Type, t) }}
}

func keepOr(t vector.Type, keep bool, other vector.Type) (vector.Type, bool) {
	if keep {
		return t, true
	}
	return other, CanCast(t, other)
}

// IsExact reports whether t is a number without rounding: an integer, a DECIMAL or a BOOLEAN.
func IsExact(t vector.Type) bool { return t.Kind >= vector.Bool && t.Kind <= vector.Decimal }

// IsMoment reports whether t is a DATE, a DATETIME or a TIMESTAMP.
func IsMoment(t vector.Type) bool { return t.IsTemporal() && t.Kind != vector.Time }

var integerDigits = [...]int{
	vector.Bool: 1, vector.TinyInt: 3, vector.SmallInt: 5, vector.Int: 10, vector.BigInt: 19,
	vector.UTinyInt: 3, vector.USmallInt: 5, vector.UInt: 10, vector.UBigInt: 20,
}

// WholeDigits returns the most digits that a value of an exact type has before its point.
func WholeDigits(t vector.Type) int {
	if t.Kind == vector.Decimal {
		return int(t.Precision) - int(t.Scale)
	}
	return integerDigits[t.Kind]
}

// AtScale returns the type that holds the values of an exact type at a scale no
// smaller than its own, as far as MaxPrecision allows.
func AtScale(t vector.Type, scale int) vector.Type {
	if int(t.Scale) == scale {
		return t
	}
	return vector.DecimalType(WholeDigits(t)+scale, scale)
}

// IntegerResult returns the type of arithmetic on two integers.
func IntegerResult(a, b vector.Type) vector.Type {
	if a.Kind == vector.UBigInt || b.Kind == vector.UBigInt {
		return vector.Type{Kind: vector.UBigInt}
	}
	return vector.BigIntType
}

// literalText returns the text of a constant of type VARCHAR that is not NULL.
func (a Arg) literalText() (string, bool) {
	if a.Type.Kind != vector.Text || a.Constant == nil || a.Constant.Null {
		return "", false
	}
	return a.Constant.Text, true
}

// AsNumber returns the type that a has where a number is wanted, if it can be
// one. Text is a DOUBLE, except that a literal of plain digits stays exact.
func AsNumber(a Arg) (vector.Type, bool) {
	switch {
	case a.Type.Kind == vector.Null:
		return vector.IntType, true
	case a.Type.Lane() != vector.TextLane:
		return a.Type, !a.Type.IsTemporal()
	}
	text, _ := a.literalText()
	n, ok := scanNumeral(text)
	digits := len(n.whole) + len(n.fraction)
	switch {
	case !ok || n.exponent != 0 || digits > vector.MaxPrecision:
		return vector.DoubleType, true
	case n.fraction == "" && digits < WholeDigits(vector.BigIntType):
		return vector.BigIntType, true
	}
	return vector.DecimalType(digits, len(n.fraction)), true
}

// AsMoment returns the type that a has where a date is wanted, if it can be one.
// Text is a DATETIME, except that a literal with no time of day is a DATE.
func AsMoment(a Arg) (vector.Type, bool) {
	if text, ok := a.literalText(); ok && !strings.Contains(text, ":") || a.Type.Kind == vector.Null {
		return vector.DateType, true
	}
	if a.Type.Lane() == vector.TextLane {
		return vector.DatetimeType, true
	}
	return a.Type, IsMoment(a.Type)
}

// CommonType returns the type that holds the values of all args. A text literal
// that spells a date, a time or JSON counts as one when it stands beside one.
func CommonType(args []Arg) (vector.Type, error) {
	model := slices.IndexFunc(args, func(a Arg) bool { return a.Type.IsTemporal() || a.Type.Kind == vector.JSON })
	common := vector.NullType
	for _, arg := range args {
		t := arg.Type
		if text, ok := arg.literalText(); ok && model >= 0 {
			spelled := args[model].Type
			if spelled.Kind == vector.Date {
				spelled, _ = AsMoment(arg)
			}
			if _, err := ParseValue(text, spelled); err == nil {
				t = spelled
			}
		}
		both, ok := commonOfTwo(common, t)
		if !ok {
			return common, sqlerr.New(sqlerr.WrongArguments, "cannot mix %s and %s: cast one of them", common, t)
		}
		common = both
	}
	return common, nil
}

func commonOfTwo(a, b vector.Type) (vector.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	scale := max(a.Scale, b.Scale)
	switch {
	case a == b || a.Kind == vector.Null:
		return b, true
	case a.Kind == vector.JSON:
		return commonShape(a, b), true
	case b.Kind == vector.JSON:
		return a, a.Lane() == vector.TextLane
	case b.Lane() == vector.TextLane:
		return b, a.IsTemporal() || a.Kind == vector.Text
	case b.IsTemporal():
		return vector.Type{Kind: b.Kind, Scale: scale, Shape: max(a.Shape, b.Shape)}, a.IsTemporal() && IsMoment(a) == IsMoment(b)
	case b.Lane() == vector.FloatLane:
		return vector.DoubleType, true
	case b.IsInteger():
		for _, t := range []vector.Type{a, b, {Kind: vector.SmallInt}, vector.IntType, vector.BigIntType} {
			if holds(t, a) && holds(t, b) {
				return t, true
			}
		}
	}
	return vector.DecimalType(max(WholeDigits(a), WholeDigits(b))+int(scale), int(scale)), true
}

func holds(outer, inner vector.Type) bool { return limitsOf(outer).covers(limitsOf(inner)) }
