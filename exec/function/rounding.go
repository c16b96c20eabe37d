package function

import (
	"math"
	"strconv"
	"strings"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var roundingFunctions = []*Function{
	{
		Name: "round", Usage: "x[, digits]",
		Doc: "x rounded half away from zero, to digits after the point (none by default; before it, if negative). " +
			"A DOUBLE is rounded as it prints.",
		Example: Example{"round(2.345, 2)", "2.35"},
		takes:   []parameter{numberParam, digitsParam}, optional: 1,
		plan: halfAway.plan,
	},
	{
		Name: "round_even", Aliases: []string{"bround", "roundbankers"}, Usage: "x[, digits]",
		Doc:     "Like `round`, but a half goes to the even neighbor.",
		Example: Example{"round_even(2.345, 2)", "2.34"},
		takes:   []parameter{numberParam, digitsParam}, optional: 1,
		plan: halfEven.plan,
	},
	{
		Name: "truncate", Usage: "x[, digits]",
		Doc:     "Like `round`, but toward zero.",
		Example: Example{"truncate(-2.349, 2)", "-2.34"},
		takes:   []parameter{numberParam, digitsParam}, optional: 1,
		plan: towardZero.plan,
	},
	{
		Name: "floor", Usage: "x",
		Doc:     "The greatest whole number that is not above x.",
		Example: Example{"floor(-2.1)", "-3"},
		takes:   []parameter{numberParam},
		plan:    down.plan,
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Usage: "x",
		Doc:     "The least whole number that is not below x.",
		Example: Example{"ceil(2.1)", "3"},
		takes:   []parameter{numberParam},
		plan:    up.plan,
	},
}

var floatRoundings = [...]kernel.Rounding{halfAway: kernel.HalfAway, towardZero: kernel.TowardZero, down: kernel.Down, up: kernel.Up, halfEven: kernel.HalfEven}

func (r rounding) wholeFloats(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	kernel.Round(out.Floats(n), floats(args[0]), floatRoundings[r])
	return emit(out, vector.OfFloats(out.Floats(n)), args[0].Valid), nil
}

// maxDigits is beyond the digits of any number, on either side of the point.
const maxDigits = 400

func clampDigits(digits int64) int { return int(min(max(digits, -maxDigits), maxDigits)) }

// varyingDigits is the type of a count of digits that was not a constant when the
// result's type was chosen. The count keeps that type if it is folded to a constant
// later, so resolving again does not change the result's scale.
var varyingDigits = vector.DecimalType(18, 0)

var digitsParam = parameter{integerParam.wants, func(a Arg) (vector.Type, bool) {
	if a.Type == varyingDigits {
		return a.Type, true
	}
	return integerParam.accept(a)
}}

func (r rounding) plan(args []Arg) (*Overload, error) {
	t := args[0].Type
	switch {
	case !IsExact(t) && len(args) == 1:
		return overloadOf(t, total, r.wholeFloats), nil
	case !IsExact(t):
		return overloadOf(vector.DoubleType, fallible, binaryKernel(func(f float64, digits int64) (float64, error) {
			return r.roundFloat(f, floatWidth(t), clampDigits(digits))
		})), nil
	case len(args) == 1:
		return r.planFixed(t, 0), nil
	case args[1].Constant != nil && !args[1].Constant.Null && args[1].Type != varyingDigits:
		return r.planFixed(t, clampDigits(args[1].Constant.Int.Int64())), nil
	}
	result := roundedType(t, int(t.Scale))
	overload := overloadOf(result, fallible, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachRow(out, args, n, func(i int) (vector.Int128, error) {
			s := r.toDigits(t, clampDigits(ints(args[1])[i]), result)
			x, ok := s.apply(wideAt(args[0], i))
			if !ok {
				return x, roundingOverflow(t, args[0].Value(i), result)
			}
			return x, nil
		})
	})
	overload.Params = []vector.Type{t, varyingDigits}
	return overload, nil
}

func (r rounding) planFixed(t vector.Type, digits int) *Overload {
	result := roundedType(t, min(max(digits, 0), int(t.Scale)))
	s := r.toDigits(t, digits, result)
	_, safe := s.applyToRange(limitsOf(t))
	return overloadOf(result, fallible|neverFailsIf(safe), s.kernel(func(v vector.Value) error {
		return roundingOverflow(t, v, result)
	}))
}

func roundingOverflow(t vector.Type, v vector.Value, result vector.Type) error {
	return outOfRange(t.Format(v)+", once rounded,", result)
}

// roundedType has room for the digit that rounding up may carry into.
func roundedType(t vector.Type, scale int) vector.Type {
	if t.Kind != vector.Decimal {
		return IntegerResult(t, t)
	}
	return vector.DecimalType(WholeDigits(t)+1+scale, scale)
}

// toDigits returns the scaling that rounds values of t to digits after the point.
func (r rounding) toDigits(t vector.Type, digits int, result vector.Type) scaling {
	digits = min(digits, int(t.Scale))
	s := scaling{divisor: one, rounding: r, limits: limitsOf(result)}
	// When every digit is dropped the factor stays zero, as does the result.
	if dropped := int(t.Scale) - digits; dropped <= vector.MaxPrecision {
		s.divisor, s.factor = vector.Pow10(dropped), vector.Pow10(int(result.Scale)-digits)
	}
	return s
}

// roundFloat rounds the digits that f prints as, to the nearest or toward zero.
func (r rounding) roundFloat(f float64, width, digits int) (float64, error) {
	if f == 0 || !isFinite(f) {
		return f, nil
	}
	if width == 64 && digits >= 0 && digits <= maxExactPower {
		unit := math.Pow10(digits)
		x := f * unit
		edge := math.Floor(x) + 0.5
		if r == towardZero {
			edge = math.Round(x)
		}
		if math.Abs(x) < maxExactInteger && clearOf(x, edge) {
			return floatRoundings[r].Of(x) / unit, nil
		}
	}
	n, _ := scanNumeral(strconv.FormatFloat(f, 'e', -1, width))
	digits = min(digits, len(n.fraction)-n.exponent)
	count, left, _ := n.magnitude(digits)
	// The shortest digits end in no zero, so a half is a 5 that is the last of them.
	tie := digits == len(n.fraction)-n.exponent-1 && strings.HasSuffix(n.whole+n.fraction, "5")
	if left == halfOrMore && (r == halfAway || r == halfEven && (!tie || count.Lo&1 == 1)) {
		count = count.Add(one)
	}
	rounded, err := strconv.ParseFloat(count.String()+"e"+strconv.Itoa(-digits), 64)
	if err != nil {
		return 0, roundingOverflow(vector.DoubleType, vector.Value{Float: f}, vector.DoubleType)
	}
	return math.Copysign(rounded, f), nil
}
