package function

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var mathFunctions = []*Function{
	{
		Name: "sqrt", Usage: "x",
		Doc:     "The square root of x, or NULL when x is negative.",
		Example: Example{"sqrt(6.25)", "2.5"},
		takes:   []parameter{floatParam},
		plan:    always(vector.DoubleType, nullable, squareRoots),
	},
	{
		Name: "power", Aliases: []string{"pow"}, Usage: "x, y",
		Doc:     "x raised to the power y.",
		Example: Example{"power(2, 10)", "1024"},
		takes:   []parameter{floatParam, floatParam},
		plan:    planPower,
	},
	{
		Name: "exp", Usage: "x",
		Doc:     "e raised to the power x.",
		Example: Example{"round(exp(1), 5)", "2.71828"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("exp", kernel.Exp),
	},
	{
		Name: "ln", Usage: "x",
		Doc:     "The natural logarithm of x, which must be positive.",
		Example: Example{"round(ln(10), 5)", "2.30259"},
		takes:   []parameter{floatParam},
		plan:    planLogarithm(kernel.Log),
	},
	{
		Name: "log2", Usage: "x",
		Doc:     "The logarithm of x to base 2.",
		Example: Example{"log2(4096)", "12"},
		takes:   []parameter{floatParam},
		plan:    planLogarithm(logsToBase(2)),
	},
	{
		Name: "log10", Usage: "x",
		Doc:     "The logarithm of x to base 10.",
		Example: Example{"log10(1000)", "3"},
		takes:   []parameter{floatParam},
		plan:    planLogarithm(logsToBase(10)),
	},
	{
		Name: "log", Usage: "base, x",
		Doc:     "The logarithm of x to a base that is positive and not 1.",
		Example: Example{"log(5, 125)", "3"},
		takes:   []parameter{floatParam, floatParam},
		refused: map[int]string{1: "log(x) has base e in some dialects and 10 in others: write ln(x) or log10(x)"},
		plan: always(vector.DoubleType, fallible, binaryKernel(func(base, x float64) (float64, error) {
			if base <= 0 || base == 1 {
				return 0, sqlerr.New(sqlerr.OutOfRange, "a logarithm cannot have base %v", base)
			}
			return exactIfWhole(kernel.LogOf(x)/kernel.LogOf(base), base, x), checkLogarithm(x)
		})),
	},
	{
		Name: "rand", Aliases: []string{"random"},
		Doc:     "A random DOUBLE that is at least 0 and below 1, drawn anew for each row.",
		Example: Example{"floor(rand())", "0"},
		refused: map[int]string{1: "rand takes no seed, since rows are computed in no fixed order: write rand()"},
		plan: always(vector.DoubleType, NeverFails|NeverNull, func(out *vector.Buffer, _ []*vector.Vector, n int) (*vector.Vector, error) {
			return eachRow(out, nil, n, func(int) (float64, error) { return rand.Float64(), nil })
		}),
	},
	{
		Name:    "e",
		Doc:     "The base of the natural logarithm.",
		Example: Example{"e()", "2.718281828459045"},
		plan:    planConstant(math.E),
	},
	{
		Name: "cbrt", Usage: "x",
		Doc:     "The cube root.",
		Example: Example{"cbrt(-27)", "-3"},
		takes:   []parameter{floatParam},
		plan:    planReal(math.Cbrt),
	},
	{
		Name: "hypot", Usage: "x, y",
		Doc:     "The distance from the origin to the point (x, y).",
		Example: Example{"hypot(3, 4)", "5"},
		takes:   []parameter{floatParam, floatParam},
		plan:    always(vector.DoubleType, total, totalBinary(math.Hypot)),
	},
	{
		Name: "expm1", Usage: "x",
		Doc:     "`exp(x) - 1`, without losing digits near zero.",
		Example: Example{"expm1(0)", "0"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("expm1", eachFloat(math.Expm1)),
	},
	{
		Name: "log1p", Usage: "x",
		Doc:     "`ln(1 + x)`, without losing digits near zero.",
		Example: Example{"log1p(0)", "0"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("log1p", eachFloat(math.Log1p)),
	},
	{
		Name: "gamma", Usage: "x",
		Doc:     "The gamma function, which is the factorial of x - 1.",
		Example: Example{"gamma(5)", "24"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("gamma", eachFloat(math.Gamma)),
	},
	{
		Name: "lgamma", Usage: "x",
		Doc:     "The natural logarithm of the magnitude of `gamma(x)`.",
		Example: Example{"lgamma(2)", "0"},
		takes:   []parameter{floatParam},
		plan: planGrowing("lgamma", eachFloat(func(x float64) float64 {
			log, _ := math.Lgamma(x)
			return log
		})),
	},
	{
		Name: "isnan", Usage: "x",
		Doc:     "Whether x is NaN.",
		Example: Example{"isnan('NaN')", "true"},
		takes:   []parameter{floatParam},
		plan:    planFloatTest(math.IsNaN),
	},
	{
		Name: "isinf", Usage: "x",
		Doc:     "Whether x is infinite.",
		Example: Example{"isinf('-inf')", "true"},
		takes:   []parameter{floatParam},
		plan:    planFloatTest(func(x float64) bool { return math.IsInf(x, 0) }),
	},
	{
		Name: "isfinite", Usage: "x",
		Doc:     "Whether x is neither.",
		Example: Example{"isfinite(1e308)", "true"},
		takes:   []parameter{floatParam},
		plan:    planFloatTest(isFinite),
	},
}

func squareRoots(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	x, results, valid := floats(args[0]), out.Floats(n), args[0].Valid
	if kernel.Sqrt(results, x); !kernel.AllFinite(results) {
		valid = out.Mask.Full(n)
		valid.And(args[0].Valid)
		for i := range results {
			if x[i] < 0 {
				valid.Clear(i)
			}
		}
	}
	return emit(out, vector.OfFloats(results), valid), nil
}

// checkedFloats computes a batch at once, and then asks check about each row whose result is infinite or NaN.
func checkedFloats(compute func(dst []float64, args []*vector.Vector), check func(args []*vector.Vector, i int) error) planner {
	return always(vector.DoubleType, fallible, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		results, valid := out.Floats(n), allValid(out, args, n)
		if compute(results, args); !kernel.AllFinite(results) {
			for i, result := range results {
				if isFinite(result) || !isValid(valid, i) {
					continue
				}
				if err := check(args, i); err != nil {
					return nil, err
				}
			}
		}
		return emit(out, vector.OfFloats(results), valid), nil
	})
}

var planPower = checkedFloats(
	func(dst []float64, args []*vector.Vector) { kernel.Pow(dst, floats(args[0]), floats(args[1])) },
	func(args []*vector.Vector, i int) error {
		if x, y := floats(args[0])[i], floats(args[1])[i]; isFinite(x) && isFinite(y) {
			return outOfRange(fmt.Sprintf("power(%v, %v)", x, y), vector.DoubleType)
		}
		return nil
	})

func planLogarithm(log func(dst, x []float64)) planner {
	return checkedFloats(
		func(dst []float64, args []*vector.Vector) { log(dst, floats(args[0])) },
		func(args []*vector.Vector, i int) error { return checkLogarithm(floats(args[0])[i]) })
}

// planGrowing plans a function whose result may be too large.
func planGrowing(name string, f func(dst, x []float64)) planner {
	return checkedFloats(
		func(dst []float64, args []*vector.Vector) { f(dst, floats(args[0])) },
		func(args []*vector.Vector, i int) error {
			if x := floats(args[0])[i]; isFinite(x) {
				return outOfRange(fmt.Sprintf("%s(%v)", name, x), vector.DoubleType)
			}
			return nil
		})
}

// eachFloat makes a function of one number a function of many.
func eachFloat(f func(float64) float64) func(dst, x []float64) {
	return func(dst, x []float64) {
		for i := range dst {
			dst[i] = f(x[i])
		}
	}
}

func checkLogarithm(x float64) error {
	if x <= 0 {
		return sqlerr.New(sqlerr.OutOfRange, "cannot take the logarithm of %v", x)
	}
	return nil
}

func logsToBase(base float64) func(dst, x []float64) {
	divisor := math.Log(base)
	return func(dst, x []float64) {
		kernel.Log(dst, x)
		for i, log := range dst {
			dst[i] = exactIfWhole(log/divisor, base, x[i])
		}
	}
}

// exactIfWhole mends the logarithm of a whole power of the base, where a quotient
// of logarithms often falls just short and floor(log10(1000)) would be 2.
func exactIfWhole(log, base, x float64) float64 {
	whole := math.RoundToEven(log)
	if math.Abs(log-whole) > 1e-12 {
		return log
	}
	if base == 10 && math.Pow10(int(whole)) == x || math.Pow(base, whole) == x {
		return whole
	}
	return log
}

func planFloatTest(test func(float64) bool) planner {
	return always(vector.BoolType, total, totalUnary(func(x float64) int64 { return boolInt(test(x)) }))
}
