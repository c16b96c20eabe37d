package function

import (
	"math"

	"github.com/volleysql/volley/vector"
)

var trigonometryFunctions = []*Function{
	{
		Name:    "pi",
		Doc:     "The ratio of a circle's circumference to its diameter.",
		Example: Example{"pi()", "3.141592653589793"},
		plan:    planConstant(math.Pi),
	},
	{
		Name: "degrees", Usage: "x",
		Doc:     "Radians as degrees.",
		Example: Example{"degrees(pi())", "180"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("degrees", eachFloat(func(x float64) float64 { return x * (180 / math.Pi) })),
	},
	{
		Name: "radians", Usage: "x",
		Doc:     "Degrees as radians.",
		Example: Example{"radians(180)", "3.141592653589793"},
		takes:   []parameter{floatParam},
		plan:    planReal(func(x float64) float64 { return x * (math.Pi / 180) }),
	},
	{
		Name: "sin", Usage: "x",
		Doc:     "The sine of x radians.",
		Example: Example{"sin(pi() / 2)", "1"},
		takes:   []parameter{floatParam},
		plan:    planReal(math.Sin),
	},
	{
		Name: "cos", Usage: "x",
		Doc:     "The cosine.",
		Example: Example{"cos(0)", "1"},
		takes:   []parameter{floatParam},
		plan:    planReal(math.Cos),
	},
	{
		Name: "tan", Usage: "x",
		Doc:     "The tangent.",
		Example: Example{"round(tan(1), 4)", "1.5574"},
		takes:   []parameter{floatParam},
		plan:    planReal(math.Tan),
	},
	{
		Name: "cot", Usage: "x",
		Doc:     "The cotangent.",
		Example: Example{"round(cot(1), 4)", "0.6421"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("cot", eachFloat(func(x float64) float64 { return 1 / math.Tan(x) })),
	},
	{
		Name: "asin", Usage: "x",
		Doc:     "The angle whose sine is x, or NULL if there is none.",
		Example: Example{"degrees(asin(1))", "90"},
		takes:   []parameter{floatParam},
		plan:    planInverse(math.Asin),
	},
	{
		Name: "acos", Usage: "x",
		Doc:     "The angle whose cosine is x, or NULL if there is none.",
		Example: Example{"acos(1)", "0"},
		takes:   []parameter{floatParam},
		plan:    planInverse(math.Acos),
	},
	{
		Name: "atan", Aliases: []string{"atan2"}, Usage: "y[, x]",
		Doc:     "The angle whose tangent is y, or that of the point (x, y).",
		Example: Example{"degrees(atan2(1, -1))", "135"},
		takes:   []parameter{floatParam, floatParam}, optional: 1,
		plan: func(args []Arg) (*Overload, error) {
			if len(args) == 1 {
				return planReal(math.Atan)(args)
			}
			return overloadOf(vector.DoubleType, total, totalBinary(math.Atan2)), nil
		},
	},
	{
		Name: "sinh", Usage: "x",
		Doc:     "The hyperbolic sine.",
		Example: Example{"round(sinh(1), 4)", "1.1752"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("sinh", eachFloat(math.Sinh)),
	},
	{
		Name: "cosh", Usage: "x",
		Doc:     "The hyperbolic cosine.",
		Example: Example{"cosh(0)", "1"},
		takes:   []parameter{floatParam},
		plan:    planGrowing("cosh", eachFloat(math.Cosh)),
	},
	{
		Name: "tanh", Usage: "x",
		Doc:     "The hyperbolic tangent.",
		Example: Example{"round(tanh(1), 4)", "0.7616"},
		takes:   []parameter{floatParam},
		plan:    planReal(math.Tanh),
	},
	{
		Name: "asinh", Usage: "x",
		Doc:     "Undoes `sinh`.",
		Example: Example{"asinh(0)", "0"},
		takes:   []parameter{floatParam},
		plan:    planReal(math.Asinh),
	},
	{
		Name: "acosh", Usage: "x",
		Doc:     "Undoes `cosh`. NULL below 1.",
		Example: Example{"acosh(1)", "0"},
		takes:   []parameter{floatParam},
		plan:    planInverse(math.Acosh),
	},
	{
		Name: "atanh", Usage: "x",
		Doc:     "Undoes `tanh`. NULL beyond -1 and 1.",
		Example: Example{"atanh(0)", "0"},
		takes:   []parameter{floatParam},
		plan:    planInverse(math.Atanh),
	},
}

func planConstant(x float64) planner {
	return always(vector.DoubleType, total, rowKernel(func([]*vector.Vector, int) (float64, error) { return x, nil }))
}

func planReal(f func(float64) float64) planner {
	return always(vector.DoubleType, total, totalUnary(f))
}

// planInverse plans a function that is NULL outside its domain.
func planInverse(f func(float64) float64) planner {
	return always(vector.DoubleType, nullable, unaryKernel(func(x float64) (float64, error) {
		result := f(x)
		if math.IsNaN(result) && !math.IsNaN(x) {
			return 0, errNull
		}
		return result, nil
	}))
}
