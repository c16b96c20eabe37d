package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var comparisonFunctions = []*Function{
	{
		Name: "greatest", Usage: "x, ...",
		Doc:     "The greatest argument, skipping NULLs.",
		Example: Example{"greatest(2, NULL, 3.5)", "3.5"},
		takes:   []parameter{anyParam}, variadic: true,
		plan: planExtreme(1),
	},
	{
		Name: "least", Usage: "x, ...",
		Doc:     "The least argument, skipping NULLs.",
		Example: Example{"least('pear', 'fig', NULL)", "fig"},
		takes:   []parameter{anyParam}, variadic: true,
		plan: planExtreme(-1),
	},
	{
		Name: "comparable_number", Usage: "text, scale",
		Doc: "How text is read when it is compared with a number that has scale digits after the point: " +
			"cut to that many, with one more digit that is 5 if anything was cut. The comparison is then exact.",
		Example: Example{"comparable_number('7.000001', 2)", "7.005"},
		takes:   []parameter{bytesParam, integerParam},
		plan:    planComparableNumber,
	},
}

// planExtreme plans greatest when direction is 1, and least when it is -1.
func planExtreme(direction int) planner {
	return func(args []Arg) (*Overload, error) {
		t, err := CommonType(args)
		if err != nil {
			return nil, err
		}
		var k Kernel
		switch t.Lane() {
		case vector.TextLane:
			k = extreme(direction, func(v *vector.Vector, i int) string { return texts(v)[i] }, strings.Compare)
		case vector.FloatLane:
			k = extreme(direction, func(v *vector.Vector, i int) float64 { return floats(v)[i] }, func(a, b float64) int {
				return cmp.Compare(vector.FloatKey(a), vector.FloatKey(b))
			})
		case vector.IntLane:
			k = extremeInts(direction)
		}
		overload := overloadOf(t, Deterministic|NeverFails|NeverNull, k)
		overload.Params = slices.Repeat([]vector.Type{t}, len(args))
		return overload, nil
	}
}

func extremeInts(direction int) Kernel {
	general := extreme(direction, wideAt, vector.Int128.Compare)
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		if slices.ContainsFunc(args, func(v *vector.Vector) bool { return v.Valid != nil || v.Form != vector.I64 }) {
			return general(out, args, n)
		}
		results, flip := out.Ints(n), int64(direction>>1) // inverting the bits reverses the order
		copy(results, ints(args[0]))
		for _, arg := range args[1:] {
			for i, x := range ints(arg)[:len(results)] {
				results[i] = max(results[i]^flip, x^flip) ^ flip
			}
		}
		return emit(out, vector.OfUnboundedInts(results), nil), nil
	}
}

func extreme[T scalar](direction int, at func(*vector.Vector, int) T, compare func(a, b T) int) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachRow(out, nil, n, func(i int) (best T, err error) {
			err = errNull
			for _, arg := range args {
				if x := at(arg, i); isValid(arg.Valid, i) && (err != nil || compare(x, best) == direction) {
					best, err = x, nil
				}
			}
			return best, err
		})
	}
}

func planComparableNumber(args []Arg) (*Overload, error) {
	given := args[1].Constant
	if given == nil || given.Null || given.Int.Hi != 0 || given.Int.Lo >= vector.MaxPrecision {
		return nil, sqlerr.New(sqlerr.WrongArguments, "text can only be compared at a constant scale from 0 to %d", vector.MaxPrecision-1)
	}
	scale := int(given.Int.Lo)
	c := cast{from: vector.TextType, to: vector.DecimalType(vector.MaxPrecision, scale+1)}
	return overloadOf(c.to, fallible, unaryKernel(func(text string) (vector.Int128, error) {
		n, ok := scanNumeral(text)
		if !ok {
			return vector.Int128{}, sqlerr.New(sqlerr.BadValue, "cannot compare %s with a number", describe(c.from, vector.Value{Text: text}))
		}
		count, left, fits := n.magnitude(scale)
		count, ok = appendDigit(count, 5*byte(boolInt(left != nothing)))
		if !fits || !ok {
			return count, c.fail(vector.Value{Text: text}, errRange)
		}
		return withSign(count, n.negative), nil
	})), nil
}

// SpellsExactly reports whether text is a value of the exact type t, with nothing rounded away.
func SpellsExactly(text string, t vector.Type) bool {
	n, ok := scanNumeral(text)
	count, left, fits := n.magnitude(int(t.Scale))
	return ok && fits && left == nothing && limitsOf(t).has(withSign(count, n.negative))
}
