package function

import (
	"fmt"
	"math"

	"github.com/volleysql/volley/vector"
)

var countingFunctions = []*Function{
	{
		Name: "gcd", Aliases: []string{"greatest_common_divisor"}, Usage: "x, y",
		Doc:     "The greatest common divisor.",
		Example: Example{"gcd(12, -18)", "6"},
		takes:   []parameter{integerParam, integerParam},
		plan: always(vector.BigIntType, fallible, binaryKernel(func(x, y int64) (int64, error) {
			return checkedCount("gcd", x, y, vector.Wide(commonDivisor(x, y)).Abs())
		})),
	},
	{
		Name: "lcm", Aliases: []string{"least_common_multiple"}, Usage: "x, y",
		Doc:     "The least common multiple.",
		Example: Example{"lcm(12, 18)", "36"},
		takes:   []parameter{integerParam, integerParam},
		plan: always(vector.BigIntType, fallible, binaryKernel(func(x, y int64) (int64, error) {
			if x == 0 || y == 0 {
				return 0, nil
			}
			part, _ := vector.Wide(x).QuoRem(vector.Wide(commonDivisor(x, y)))
			multiple, _ := part.MulChecked(vector.Wide(y))
			return checkedCount("lcm", x, y, multiple.Abs())
		})),
	},
	{
		Name: "factorial", Usage: "x",
		Doc:     "The product of the numbers from 1 to x, which is from 0 to 33.",
		Example: Example{"factorial(5)", "120"},
		takes:   []parameter{integerParam},
		plan: always(vector.DecimalType(vector.MaxPrecision, 0), fallible, unaryKernel(func(x int64) (vector.Int128, error) {
			product := one
			if x < 0 || x > 33 {
				return product, badArgument("factorial takes a number from 0 to 33, not %d", x)
			}
			for factor := range x {
				product, _ = product.MulChecked(vector.Wide(factor + 1))
			}
			return product, nil
		})),
	},
	{
		Name: "width_bucket", Usage: "x, low, high, count",
		Doc:     "Which of count equal buckets from low to high holds x: from 1, or 0 before them and count + 1 after. NULL if there are no such buckets.",
		Example: Example{"width_bucket(5.3, 0, 10, 5)", "3"},
		takes:   []parameter{floatParam, floatParam, floatParam, integerParam},
		plan:    always(vector.BigIntType, nullable, rowKernel(widthBucket)),
	},
}

// commonDivisor returns the greatest one, with either sign.
func commonDivisor(x, y int64) int64 {
	for y != 0 {
		x, y = y, x%y
	}
	return x
}

func checkedCount(name string, x, y int64, result vector.Int128) (int64, error) {
	if !result.FitsInt64() {
		return 0, outOfRange(fmt.Sprintf("%s(%d, %d)", name, x, y), vector.BigIntType)
	}
	return result.Int64(), nil
}

func widthBucket(args []*vector.Vector, i int) (int64, error) {
	x, low, high, count := floats(args[0])[i], floats(args[1])[i], floats(args[2])[i], ints(args[3])[i]
	if low > high {
		x, low, high = -x, -low, -high
	}
	switch {
	case count <= 0 || count == math.MaxInt64 || math.IsNaN(x) || low == high || !isFinite((high-low)*float64(count)):
		return 0, errNull
	case x < low:
		return 0, nil
	case x >= high:
		return count + 1, nil
	}
	return min(int64(float64(count)*(x-low)/(high-low)), count-1) + 1, nil
}
