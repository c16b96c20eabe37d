package function

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// CanCast reports whether there is a cast between two types.
func CanCast(from, to vector.Type) bool {
	switch {
	case from.Kind == vector.Null:
		return true
	case to.Kind == vector.Null:
		return false
	case from.Lane() == vector.TextLane || to.Lane() == vector.TextLane:
		return true
	case from.Kind == vector.Time:
		return to.Kind == vector.Time
	}
	return from.IsTemporal() == to.IsTemporal()
}

// ResolveCast returns the cast between two types. With try, a value that does not
// convert gives NULL instead of an error.
func ResolveCast(from, to vector.Type, try bool) (*Overload, error) {
	if !CanCast(from, to) {
		return nil, sqlerr.New(sqlerr.WrongArguments, "cannot cast %s to %s", from, to)
	}
	k, safe := cast{from, to, try}.plan()
	traits := fallible
	switch {
	case from.Kind == vector.JSON && to.Lane() != vector.TextLane && !try: // a JSON null becomes NULL
		traits = partial
	case safe:
		traits = total
	case try:
		traits = nullable
	}
	overload := overloadOf(to, traits, k)
	overload.Params = []vector.Type{from}
	return overload, nil
}

// CastValue casts one value.
func CastValue(v vector.Value, from, to vector.Type) (vector.Value, error) {
	if from == to {
		return v, nil
	}
	overload, err := ResolveCast(from, to, false)
	if err != nil {
		return vector.Value{}, err
	}
	return overload.Apply(v)
}

// ParseValue reads text as a value of type t, as a cast does.
func ParseValue(text string, t vector.Type) (vector.Value, error) {
	return CastValue(vector.Value{Text: text}, vector.TextType, t)
}

type cast struct {
	from, to vector.Type
	try      bool
}

// plan returns the cast's kernel, and whether every value converts.
func (c cast) plan() (k Kernel, safe bool) {
	switch {
	case c.from == c.to || c.from.Kind == vector.Text && c.to.Kind == vector.Binary:
		return identity, true
	case c.from.Kind == vector.Null:
		return c.fromNull, true
	case c.from.Kind == vector.JSON || c.to.Kind == vector.JSON:
		return c.planJSON()
	case c.from.Lane() == vector.TextLane:
		return c.fromText(), false
	case c.to.Lane() == vector.TextLane:
		return c.toText, true
	case c.from.Lane() == vector.FloatLane:
		return c.fromFloat()
	case c.to.Lane() == vector.FloatLane:
		return c.exactToFloat, true
	case c.to.Kind == vector.Bool:
		return exactToBool, true
	case c.from.Kind != c.to.Kind && (c.from.IsZoned() || c.to.IsZoned()):
		return c.planZoned()
	case c.to.Kind == vector.Time && c.from.Kind != vector.Time:
		return c.timeOfDay(), true
	case c.to.IsTemporal():
		s := changeUnit(vector.Wide(ticksPerDay(c.from)), vector.Wide(ticksPerDay(c.to)), down, c.to)
		k, safe = c.scaled(s)
		return k, safe || c.to.Kind == vector.Time
	}
	return c.scaled(changeUnit(vector.Pow10(int(c.from.Scale)), vector.Pow10(int(c.to.Scale)), halfAway, c.to))
}

func (c cast) scaled(s scaling) (k Kernel, safe bool) {
	_, safe = s.applyToRange(limitsOf(c.from))
	if safe && s.divisor == one && s.factor == one && !c.from.MayBeWide() {
		return identity, true
	}
	return s.kernel(func(v vector.Value) error { return c.fail(v, errRange) }), safe
}

// fail returns what becomes of a value that does not convert.
func (c cast) fail(v vector.Value, cause error) error {
	switch {
	case c.try:
		return errNull
	case errors.Is(cause, errRange):
		return outOfRange(describe(c.from, v), c.to)
	}
	var hint string
	switch {
	case c.to.Kind == vector.Text:
		hint = ": it is not UTF-8"
	case errors.Is(cause, errTooDeep):
		hint = ": " + cause.Error()
	case c.to.Kind == vector.Date:
		hint = ": expected a real date, as YYYY-MM-DD"
	case c.to.Kind == vector.Time:
		hint = ": expected a time of day, as HH:MM:SS"
	case c.to.IsTemporal():
		hint = ": expected a real date and time, as YYYY-MM-DD HH:MM:SS"
	}
	return sqlerr.New(sqlerr.BadValue, "cannot convert %s to %s%s", describe(c.from, v), c.to, hint)
}

func outOfRange(what string, t vector.Type) error {
	return sqlerr.New(sqlerr.OutOfRange, "%s is out of range for %s", what, t)
}

// describe spells a value for a message, cutting it short if it is long.
func describe(t vector.Type, v vector.Value) string {
	const longest = 80 // characters
	if t.Lane() != vector.TextLane {
		return t.Format(v)
	}
	text, more := v.Text, ""
	if end := charOffset(text, longest); end < len(text) {
		text, more = text[:end], "..."
	}
	if !utf8.ValidString(text) {
		return fmt.Sprintf("x'%.*X'%s", longest, text, more)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'" + more
}

// converting adapts a conversion that fails with errSyntax or errRange.
func converting[A, R scalar](c cast, convert func(A) (R, error)) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		values := vector.Values[A](args[0])
		return eachRow(out, args, n, func(i int) (R, error) {
			result, err := convert(values[i])
			if err != nil {
				err = c.fail(args[0].Value(i), err)
			}
			return result, err
		})
	}
}

func (c cast) fromNull(out *vector.Buffer, _ []*vector.Vector, n int) (*vector.Vector, error) {
	if c.to.Lane() != vector.TextLane {
		return out.Repeat(c.to, vector.NullValue, n), nil
	}
	empty := out.Strings(n)
	clear(empty)
	return emit(out, vector.OfStrings(empty), out.Mask.Empty(n)), nil
}

func (c cast) fromText() Kernel {
	switch {
	case c.to.Kind == vector.Text:
		return converting(c, func(s string) (string, error) {
			if !utf8.ValidString(s) {
				return "", errSyntax
			}
			return s, nil
		})
	case c.to.Kind == vector.Bool:
		return converting(c, parseBool)
	case c.to.Lane() == vector.FloatLane:
		return converting(c, func(s string) (float64, error) { return parseFloat(s, floatWidth(c.to)) })
	case c.to.IsTemporal():
		clock, layouts := clockOf(c.to), standardLayouts()
		date, moment := layouts[vector.Date], layouts[vector.Datetime]
		return converting(c, func(s string) (int64, error) {
			usual := moment
			if len(s) == len(date.template) {
				usual = date
			}
			if wall, ok := usual.parse(s); ok {
				return clock.join(clock.zone.instant(wall), 0)
			}
			return clock.parse(s)
		})
	}
	limits := limitsOf(c.to)
	if c.to.IsInteger() && !c.to.MayBeWide() {
		return converting(c, func(s string) (int64, error) {
			if x, ok := plainDigits(s); ok && x <= limits.hi.Int64() {
				return x, nil
			}
			x, err := parseExact(s, 0, limits)
			return x.Int64(), err
		})
	}
	return converting(c, func(s string) (vector.Int128, error) { return parseExact(s, int(c.to.Scale), limits) })
}

func (c cast) toText(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	if c.from.IsNumeric() && args[0].Form == vector.I64 && c.from.Scale <= 18 {
		values, scale := ints(args[0]), int(c.from.Scale)
		return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) { return appendScaled(dst, values[i], scale), nil })
	}
	if l := standardLayouts()[c.from.Kind]; l != nil {
		if result := l.formatAll(out, clockOf(c.from), args[0], true); result != nil {
			return result, nil
		}
	}
	return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) {
		return c.from.AppendFormat(dst, args[0].Value(i)), nil
	})
}

func (c cast) fromFloat() (k Kernel, safe bool) {
	switch c.to.Kind {
	case vector.Double:
		return identity, true
	case vector.Bool:
		return totalUnary(func(f float64) int64 { return boolInt(f != 0) }), true
	case vector.Float:
		return converting(c, func(f float64) (float64, error) {
			narrow := float64(float32(f))
			if math.IsInf(narrow, 0) && !math.IsInf(f, 0) {
				return 0, errRange
			}
			return narrow, nil
		}), false
	default:
		limits := limitsOf(c.to)
		if c.to.IsInteger() && !c.to.MayBeWide() {
			return c.floatToInteger(limits), false
		}
		return converting(c, func(f float64) (vector.Int128, error) {
			return floatToExact(f, floatWidth(c.from), int(c.to.Scale), limits)
		}), false
	}
}

func (c cast) floatToInteger(limits interval) Kernel {
	lo, end := limits.lo.Float64(), limits.hi.Add(one).Float64()
	checked := converting(c, func(f float64) (int64, error) {
		if f = math.Round(f); f >= lo && f < end {
			return int64(f), nil
		}
		if !isFinite(f) {
			return 0, errSyntax
		}
		return 0, errRange
	})
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		rounded, results := out.Floats(n), out.Ints(n)
		kernel.Round(rounded, floats(args[0]), kernel.HalfAway)
		if largest := kernel.Largest(rounded); math.IsNaN(largest) || largest >= min(-lo, end) {
			return checked(out, args, n)
		}
		for i, f := range rounded[:len(results)] {
			results[i] = int64(f)
		}
		return emit(out, vector.OfUnboundedInts(results), args[0].Valid), nil
	}
}

func (c cast) exactToFloat(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	v, results, scale := args[0], out.Floats(n), int(c.from.Scale)
	switch {
	case v.Form == vector.I64 && scale == 0:
		kernel.ToFloats(results, ints(v))
	case v.Form == vector.I64 && scale <= maxExactPower && v.Min >= -maxExactInteger && v.Max <= maxExactInteger:
		var divisors [256]float64
		kernel.ToFloats(results, ints(v))
		vector.Fill(divisors[:], math.Pow10(scale))
		for part := range slices.Chunk(results, len(divisors)) {
			kernel.DivFloats(part, part, divisors[:])
		}
	default:
		for i := range results {
			results[i] = exactToFloat(wideAt(v, i), scale)
		}
	}
	if c.to.Kind == vector.Float {
		for i, f := range results {
			results[i] = float64(float32(f))
		}
	}
	return emit(out, vector.OfFloats(results), v.Valid), nil
}

func exactToBool(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	results := out.Ints(n)
	for i := range results {
		results[i] = boolInt(wideAt(args[0], i) != vector.Int128{})
	}
	return emit(out, vector.OfInts(results, 0, 1), args[0].Valid), nil
}

func (c cast) timeOfDay() Kernel {
	from, to := ticksPerDay(c.from), ticksPerDay(c.to)
	day, unit := kernel.NewDivisor(from), changeUnit(vector.Wide(from), vector.Wide(to), down, c.to)
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		day.Modulo(out.Ints(n), ints(args[0]))
		return unit.unchecked(out, emit(out, vector.OfInts(out.Ints(n), 0, from-1), args[0].Valid), n), nil
	}
}
