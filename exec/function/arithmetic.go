package function

import (
	"fmt"
	"math"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var arithmeticFunctions = []*Function{
	{
		Name: "divide", Aliases: []string{"try_divide"}, Usage: "x, y",
		Doc:     "The operator `/`. Gives a DOUBLE, or NULL when y is zero.",
		Example: Example{"7 / 2", "3.5"},
		takes:   []parameter{floatParam, floatParam},
		plan:    always(vector.DoubleType, partial, divideFloats),
	},
	{
		Name: "div", Usage: "x, y",
		Doc:     "The operator `DIV`. Gives the whole part of x / y, or NULL when y is zero.",
		Example: Example{"-7 DIV 2", "-3"},
		takes:   []parameter{numberParam, numberParam},
		plan:    planDiv,
	},
	{
		Name: "mod", Usage: "x, y",
		Doc:     "The operator `%`. Gives the remainder of x / y, with the sign of x, or NULL when y is zero.",
		Example: Example{"mod(-7.5, 2)", "-1.5"},
		takes:   []parameter{numberParam, numberParam},
		plan:    planMod,
	},
	{
		Name: "negate", Aliases: []string{"negative"}, Usage: "x",
		Doc:     "The operator `-` before a number.",
		Example: Example{"negate(2.50)", "-2.50"},
		takes:   []parameter{numberParam},
		plan:    signChange{negatePositive: true}.plan,
	},
	{
		Name: "abs", Usage: "x",
		Doc:     "The magnitude of x.",
		Example: Example{"abs(-2.50)", "2.50"},
		takes:   []parameter{numberParam},
		plan:    signChange{}.plan,
	},
	{
		Name: "sign", Aliases: []string{"signum"}, Usage: "x",
		Doc:     "-1, 0 or 1 as x is below, at or above zero.",
		Example: Example{"sign(-0.2)", "-1"},
		takes:   []parameter{numberParam},
		plan:    planSign,
	},
}

func divideFloats(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	results := out.Floats(n)
	if kernel.DivFloats(results, floats(args[0]), floats(args[1])); !kernel.AllFinite(results) {
		return divideWithChecks(out, args, n)
	}
	return emit(out, vector.OfFloats(results), allValid(out, args, n)), nil
}

var divideWithChecks = binaryKernel(floatQuotient)

func floatQuotient(a, b float64) (float64, error) {
	if b == 0 {
		return 0, errNull
	}
	if math.IsInf(a/b, 0) && isFinite(a) {
		return 0, outOfRange(fmt.Sprintf("%v / %v", a, b), vector.DoubleType)
	}
	return a / b, nil
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// divisionParams puts two numbers in one lane and at one scale.
func divisionParams(args []Arg) []vector.Type {
	a, b := args[0].Type, args[1].Type
	if !IsExact(a) || !IsExact(b) {
		return []vector.Type{vector.DoubleType, vector.DoubleType}
	}
	scale := int(max(a.Scale, b.Scale))
	return []vector.Type{AtScale(a, scale), AtScale(b, scale)}
}

// exactDivision is DIV or MOD in the integer lane.
type exactDivision struct {
	params    []vector.Type
	result    vector.Type
	remainder bool
}

func (d exactDivision) kernel(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	a, b, limits := args[0], args[1], limitsOf(d.result)
	if a.Form == vector.I64 && b.Form == vector.I64 && b.Min > 0 && b.Min == b.Max && a.Min >= 0 {
		divisor, results := kernel.NewDivisor(b.Min), out.Ints(n)
		if d.remainder {
			divisor.Modulo(results, ints(a))
			return emit(out, vector.OfInts(results, 0, min(a.Max, b.Min-1)), allValid(out, args, n)), nil
		}
		divisor.Floor(results, ints(a))
		return emit(out, vector.OfInts(results, a.Min/b.Min, a.Max/b.Min), allValid(out, args, n)), nil
	}
	// With a positive divisor, a result lies between zero and the dividend.
	if a.Form == vector.I64 && b.Form == vector.I64 && b.Min > 0 && limits.has(vector.Wide(a.Min)) {
		results, divisors := out.Ints(n), ints(b)
		for i, x := range ints(a)[:n] {
			if d.remainder {
				results[i] = x % divisors[i]
			} else {
				results[i] = x / divisors[i]
			}
		}
		return emit(out, vector.OfUnboundedInts(results), allValid(out, args, n)), nil
	}
	return eachRow(out, args, n, func(i int) (vector.Int128, error) {
		divisor := wideAt(b, i)
		if divisor == (vector.Int128{}) {
			return divisor, errNull
		}
		quo, rem := wideAt(a, i).QuoRem(divisor)
		switch {
		case d.remainder:
			return rem, nil
		case !limits.has(quo):
			return quo, outOfRange(d.params[0].Format(a.Value(i))+" DIV "+d.params[1].Format(b.Value(i)), d.result)
		}
		return quo, nil
	})
}

func planDiv(args []Arg) (*Overload, error) {
	params := divisionParams(args)
	result := IntegerResult(params[0], params[1])
	k := exactDivision{params: params, result: result}.kernel
	if !IsExact(params[0]) {
		k = binaryKernel(wholeQuotient)
	}
	overload := overloadOf(result, partial, k)
	overload.Params = params
	return overload, nil
}

func wholeQuotient(a, b float64) (int64, error) {
	quo, err := floatQuotient(a, b)
	if err != nil {
		return 0, err
	}
	if math.IsNaN(quo) || quo < -1<<63 || quo >= 1<<63 {
		return 0, outOfRange(fmt.Sprintf("%v DIV %v", a, b), vector.BigIntType)
	}
	return int64(quo), nil
}

func planMod(args []Arg) (*Overload, error) {
	params := divisionParams(args)
	a, b := params[0], params[1]
	var overload *Overload
	if IsExact(a) {
		result := IntegerResult(a, a)
		if a.Kind == vector.Decimal || b.Kind == vector.Decimal {
			result = vector.DecimalType(WholeDigits(a)+int(a.Scale), int(a.Scale))
		}
		overload = overloadOf(result, nullable, exactDivision{params: params, result: result, remainder: true}.kernel)
	} else {
		overload = overloadOf(vector.DoubleType, nullable, binaryKernel(func(a, b float64) (float64, error) {
			if b == 0 {
				return 0, errNull
			}
			return math.Mod(a, b), nil
		}))
	}
	overload.Params = params
	return overload, nil
}

// signChange negates negative numbers, and positive ones too if asked.
type signChange struct{ negatePositive bool }

func (c signChange) plan(args []Arg) (*Overload, error) {
	t := args[0].Type
	result := t
	switch {
	case !IsExact(t) && c.negatePositive:
		return overloadOf(t, total, totalUnary(func(f float64) float64 { return -f })), nil
	case !IsExact(t):
		return overloadOf(t, total, totalUnary(math.Abs)), nil
	case t.Kind == vector.UBigInt && c.negatePositive:
		result = vector.DecimalType(WholeDigits(t), 0)
	case !t.MayBeWide() && t.Kind != vector.Decimal:
		result = vector.BigIntType
	}
	return overloadOf(result, fallible|neverFailsIf(t.Kind != vector.BigInt), c.exact(result)), nil
}

func (c signChange) exact(result vector.Type) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		v := args[0]
		if v.Form == vector.I64 && v.Min > math.MinInt64 {
			return emit(out, c.unchecked(out.Ints(n), v), v.Valid), nil
		}
		return eachRow(out, args, n, func(i int) (vector.Int128, error) {
			x := wideAt(v, i)
			x = withSign(x, c.negatePositive || x.Hi < 0)
			if !result.MayBeWide() && !x.FitsInt64() {
				return x, outOfRange(x.String(), result)
			}
			return x, nil
		})
	}
}

func (c signChange) unchecked(results []int64, v *vector.Vector) vector.Vector {
	values := ints(v)[:len(results)]
	if c.negatePositive {
		for i, x := range values {
			results[i] = -x
		}
		return vector.OfInts(results, -v.Max, -v.Min)
	}
	for i, x := range values {
		results[i] = max(x, -x)
	}
	return vector.OfInts(results, max(0, v.Min, -v.Max), max(v.Max, -v.Min))
}

func planSign(args []Arg) (*Overload, error) {
	if !IsExact(args[0].Type) {
		return overloadOf(vector.IntType, total, totalUnary(func(f float64) int64 {
			return min(max(vector.FloatKey(f), -1), 1)
		})), nil
	}
	return overloadOf(vector.IntType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachRow(out, args, n, func(i int) (int64, error) {
			return int64(wideAt(args[0], i).Compare(vector.Int128{})), nil
		})
	}), nil
}
