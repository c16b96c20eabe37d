package function

import (
	"math/bits"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var bitFunctions = []*Function{
	{
		Name: "bitwise_and", Usage: "x, y",
		Doc:     "The operator `&`. Bits are those of a signed 64-bit integer, unless an argument is a BIGINT UNSIGNED.",
		Example: Example{"bitwise_and(12, 10)", "8"},
		takes:   []parameter{bitsParam, bitsParam},
		plan:    planBitwise(kernel.And),
	},
	{
		Name: "bitwise_or", Usage: "x, y",
		Doc:     "The operator `|`.",
		Example: Example{"bitwise_or(12, 10)", "14"},
		takes:   []parameter{bitsParam, bitsParam},
		plan:    planBitwise(kernel.Or),
	},
	{
		Name: "bitwise_xor", Usage: "x, y",
		Doc:     "The bits that are set in just one of x and y.",
		Example: Example{"bitwise_xor(12, 10)", "6"},
		takes:   []parameter{bitsParam, bitsParam},
		plan:    planBitwise(kernel.Xor),
	},
	{
		Name: "bitwise_not", Usage: "x",
		Doc:     "The operator `~`.",
		Example: Example{"bitwise_not(5)", "-6"},
		takes:   []parameter{bitsParam},
		plan: planBitwise(func(dst, x, _ []int64) {
			for i := range dst {
				dst[i] = ^x[i]
			}
		}),
	},
	{
		Name: "shift_left", Aliases: []string{"shiftleft"}, Usage: "x, count",
		Doc:     "The operator `<<`. It is an error to lose a bit.",
		Example: Example{"shift_left(3, 4)", "48"},
		takes:   []parameter{bitsParam, integerParam},
		plan: planShift("<<", func(x vector.Int128, count uint) (vector.Int128, bool) {
			if count >= 64 {
				return x, x == vector.Int128{}
			}
			return vector.Int128{Lo: x.Lo << count, Hi: x.Hi<<count | int64(x.Lo>>(64-count))}, true
		}),
	},
	{
		Name: "shift_right", Aliases: []string{"shiftright"}, Usage: "x, count",
		Doc:     "The operator `>>`. It keeps the sign.",
		Example: Example{"shift_right(-48, 4)", "-3"},
		takes:   []parameter{bitsParam, integerParam},
		plan: planShift(">>", func(x vector.Int128, count uint) (vector.Int128, bool) {
			if x.Hi < 0 {
				return vector.Wide(x.Int64() >> count), true
			}
			return vector.Int128{Lo: x.Lo >> count}, true
		}),
	},
	{
		Name: "bit_count", Usage: "x",
		Doc:     "The number of bits that are set, of 64.",
		Example: Example{"bit_count(29)", "4"},
		takes:   []parameter{bitsParam},
		plan: always(vector.IntType, total, rowKernel(func(args []*vector.Vector, i int) (int64, error) {
			return int64(bits.OnesCount64(wideAt(args[0], i).Lo)), nil
		})),
	},
	{
		Name: "bit_get", Aliases: []string{"getbit"}, Usage: "x, position",
		Doc:     "The bit at a position from 0, the lowest, to 63.",
		Example: Example{"bit_get(11, 2)", "0"},
		takes:   []parameter{bitsParam, integerParam},
		plan: always(vector.IntType, fallible, rowKernel(func(args []*vector.Vector, i int) (int64, error) {
			position := ints(args[1])[i]
			if position < 0 || position > 63 {
				return 0, badArgument("there is no bit %d: positions run from 0 to 63", position)
			}
			return int64(wideAt(args[0], i).Lo >> position & 1), nil
		})),
	},
}

// bitsParam takes any integer type as it is.
var bitsParam = parameter{"an integer", func(a Arg) (vector.Type, bool) {
	// A literal beyond BIGINT is a DECIMAL.
	if a.Type.Kind == vector.Decimal && a.Type.Scale == 0 && a.Constant != nil && a.Constant.Int.Hi == 0 && !a.Constant.Int.FitsInt64() {
		return vector.Type{Kind: vector.UBigInt}, true
	}
	return keepOr(a.Type, a.Type.IsInteger(), vector.BigIntType)
}}

// planBitwise plans an operator of one or two arguments.
func planBitwise(op func(dst, x, y []int64)) planner {
	return func(args []Arg) (*Overload, error) {
		last := len(args) - 1
		result := IntegerResult(args[0].Type, args[last].Type)
		if result == vector.BigIntType {
			return overloadOf(result, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
				op(out.Ints(n), ints(args[0]), ints(args[last]))
				return emit(out, vector.OfUnboundedInts(out.Ints(n)), allValid(out, args, n)), nil
			}), nil
		}
		return overloadOf(result, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			var x, y [1]int64
			return eachRow(out, args, n, func(i int) (vector.Int128, error) {
				x[0], y[0] = wideAt(args[0], i).Int64(), wideAt(args[last], i).Int64()
				op(x[:], x[:], y[:])
				return vector.Int128{Lo: uint64(x[0])}, nil
			})
		}), nil
	}
}

func planShift(operator string, shift func(x vector.Int128, count uint) (vector.Int128, bool)) planner {
	return func(args []Arg) (*Overload, error) {
		result := IntegerResult(args[0].Type, args[0].Type)
		limits := limitsOf(result)
		checked := rowKernel(func(args []*vector.Vector, i int) (vector.Int128, error) {
			x, count := wideAt(args[0], i), ints(args[1])[i]
			if count < 0 {
				return x, badArgument("cannot shift by %d bits", count)
			}
			shifted, ok := shift(x, uint(min(count, 64)))
			if !ok || !limits.has(shifted) {
				return x, outOfRange(x.String()+" "+operator+" "+vector.Wide(count).String(), result)
			}
			return shifted, nil
		})
		return overloadOf(result, fallible, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			v, count := args[0], args[1].Min
			lo, loOK := shift(vector.Wide(v.Min), uint(count))
			hi, hiOK := shift(vector.Wide(v.Max), uint(count))
			if v.Form != vector.I64 || count != args[1].Max || uint64(count) > 63 || !loOK || !hiOK || !lo.FitsInt64() || !hi.FitsInt64() {
				return checked(out, args, n)
			}
			results, left, right := out.Ints(n), count*boolInt(operator == "<<"), count*boolInt(operator == ">>")
			for i, x := range ints(v)[:len(results)] {
				results[i] = x << (left & 63) >> (right & 63)
			}
			return emit(out, vector.OfInts(results, lo.Int64(), hi.Int64()), allValid(out, args, n)), nil
		}), nil
	}
}
