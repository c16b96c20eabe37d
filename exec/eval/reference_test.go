package eval_test

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// The reference evaluates one row at a time, on big numbers, and shares no code with the evaluator.

// outcome is what an expression gives for one row.
type outcome struct {
	value vector.Value
	// mayFail is set if working from left to right meets an error, and mustFail if
	// moreover the value depends on the part that failed.
	mayFail, mustFail bool
	// cannotBe lists what a BOOLEAN that must fail is still known not to be.
	cannotBe [2]bool
}

var (
	failure = outcome{mayFail: true, mustFail: true}
	null    = outcome{value: vector.NullValue}
)

func truth(b bool) outcome     { return outcome{value: vector.BoolValue(b)} }
func text(s string) outcome    { return outcome{value: vector.Value{Text: s}} }
func double(f float64) outcome { return outcome{value: vector.Value{Float: f}} }
func integer(n int) outcome    { return outcome{value: vector.IntValue(int64(n))} }

func (o outcome) is(want int64) bool { return !o.mustFail && o.value == vector.IntValue(want) }

func (o outcome) isNot(want int64) bool { return o.cannotBe[want] || !o.mustFail && !o.is(want) }

func power(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

var integerBits = map[vector.Kind]int{
	vector.TinyInt: 7, vector.SmallInt: 15, vector.Int: 31, vector.BigInt: 63,
	vector.UTinyInt: 8, vector.USmallInt: 16, vector.UInt: 32, vector.UBigInt: 64,
}

func limits(t vector.Type) (lo, hi *big.Int) {
	switch t.Kind {
	case vector.Bool:
		return big.NewInt(0), big.NewInt(1)
	case vector.Date:
		return big.NewInt(-719162), big.NewInt(2932896)
	case vector.Decimal:
		hi = power(10, int(t.Precision))
		hi.Sub(hi, big.NewInt(1))
		return new(big.Int).Neg(hi), hi
	}
	lo, hi = new(big.Int), power(2, integerBits[t.Kind])
	if t.Kind <= vector.BigInt {
		lo.Neg(hi)
	}
	return lo, hi.Sub(hi, big.NewInt(1))
}

func bigValue(n *big.Int) vector.Value {
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return vector.Value{Int: vector.Int128{Lo: low.Uint64(), Hi: new(big.Int).Rsh(n, 64).Int64()}}
}

func rational(v vector.Value, t vector.Type) *big.Rat {
	return new(big.Rat).SetFrac(v.Int.Big(), power(10, int(t.Scale)))
}

// exact returns x in type t, rounded half away from zero.
func exact(x *big.Rat, t vector.Type) outcome {
	n, _ := new(big.Int).SetString(strings.Replace(x.FloatString(int(t.Scale)), ".", "", 1), 10)
	if lo, hi := limits(t); n.Cmp(lo) < 0 || n.Cmp(hi) > 0 {
		return failure
	}
	return outcome{value: bigValue(n)}
}

func order(a, b vector.Value) int {
	// Negating both puts NaN, which cmp holds to be least, above every number.
	return cmp.Or(a.Int.Big().Cmp(b.Int.Big()), cmp.Compare(-b.Float, -a.Float), strings.Compare(a.Text, b.Text))
}

func reference(e *expr.Expr, row []vector.Value) outcome {
	switch e.Op {
	case expr.ColumnRef:
		return outcome{value: row[e.Column]}
	case expr.Constant:
		return outcome{value: e.Value}
	case expr.And:
		return connective(e.Args, row, 0)
	case expr.Or:
		return connective(e.Args, row, 1)
	case expr.Case:
		return firstCase(e.Args, row)
	case expr.Coalesce:
		first := reference(e.Args[0], row)
		if first.mustFail || !first.value.Null || len(e.Args) == 1 {
			return first
		}
		return after(first, reference(&expr.Expr{Op: expr.Coalesce, Args: e.Args[1:]}, row))
	}
	var all outcome
	args := make([]vector.Value, len(e.Args))
	for i, arg := range e.Args {
		o := reference(arg, row)
		if e.Op == expr.Not && o.mustFail {
			o.cannotBe = [2]bool{o.cannotBe[1], o.cannotBe[0]}
			return o
		}
		args[i], all.mayFail, all.mustFail = o.value, all.mayFail || o.mayFail, all.mustFail || o.mustFail
	}
	hasNull := slices.Contains(args, vector.NullValue)
	strict := e.Op != expr.Same && e.Op != expr.IsNull && e.Op != expr.In && e.Name != "greatest" && e.Name != "least"
	switch {
	case hasNull && strict:
		return after(all, null)
	case all.mustFail:
		unknown := failure
		unknown.cannotBe[0] = hasNull && e.Op == expr.In
		return unknown
	}
	return after(all, operate(e, args))
}

func after(earlier, result outcome) outcome {
	result.mayFail = result.mayFail || earlier.mayFail
	return result
}

// connective is AND if decisive is 0, and OR if it is 1.
func connective(terms []*expr.Expr, row []vector.Value, decisive int64) outcome {
	result := outcome{value: vector.IntValue(1 - decisive)}
	neverDecided, neverOther := true, false
	for _, term := range terms {
		o := reference(term, row)
		if result = after(o, result); o.is(decisive) {
			return after(result, o)
		}
		neverDecided, neverOther = neverDecided && o.isNot(decisive), neverOther || o.isNot(1-decisive)
		result.mustFail = result.mustFail || o.mustFail
	}
	if neverDecided && neverOther {
		return after(result, null)
	}
	result.cannotBe[decisive], result.cannotBe[1-decisive] = neverDecided && result.mustFail, neverOther
	return result
}

func firstCase(args []*expr.Expr, row []vector.Value) outcome {
	first := reference(args[0], row)
	switch {
	case len(args) == 1:
		return first
	case first.is(1):
		return after(first, reference(args[1], row))
	case first.isNot(1):
		return after(first, firstCase(args[2:], row))
	}
	return failure
}

var acceptedOrders = map[expr.Op][]int{
	expr.Equal: {0}, expr.NotEqual: {-1, 1}, expr.Less: {-1}, expr.LessEqual: {-1, 0}, expr.Greater: {1}, expr.GreaterEqual: {0, 1},
}

func operate(e *expr.Expr, args []vector.Value) outcome {
	switch e.Op {
	case expr.Not:
		return truth(args[0] == vector.IntValue(0))
	case expr.IsNull:
		return truth(args[0].Null)
	case expr.Same:
		return truth(args[0].Null == args[1].Null && order(args[0], args[1]) == 0)
	case expr.In:
		found := slices.ContainsFunc(args[1:], func(v vector.Value) bool { return !v.Null && order(args[0], v) == 0 })
		if args[0].Null || !found && slices.Contains(args, vector.NullValue) {
			return null
		}
		return truth(found)
	case expr.Like:
		return truth(likeAsRegexp(args[1].Text, e.Name).MatchString(args[0].Text))
	case expr.Add, expr.Subtract, expr.Multiply:
		return calculate(e, args[0], args[1])
	case expr.Cast:
		return convert(args[0], e.Args[0].Type, e.Type)
	case expr.TryCast:
		if o := convert(args[0], e.Args[0].Type, e.Type); !o.mustFail {
			return o
		}
		return null
	case expr.Call:
		return call(e, args)
	}
	return truth(slices.Contains(acceptedOrders[e.Op], order(args[0], args[1])))
}

var compiledLikes = map[[2]string]*regexp.Regexp{}

func likeAsRegexp(pattern, escape string) *regexp.Regexp {
	key := [2]string{pattern, escape}
	if compiledLikes[key] == nil {
		source, chars := "(?s)^", strings.Split(pattern, "")
		for i := 0; i < len(chars); i++ {
			switch {
			case chars[i] == escape && i+1 < len(chars):
				i++
				source += regexp.QuoteMeta(chars[i])
			case chars[i] == "%":
				source += ".*"
			case chars[i] == "_":
				source += "."
			default:
				source += regexp.QuoteMeta(chars[i])
			}
		}
		compiledLikes[key] = regexp.MustCompile(source + "$")
	}
	return compiledLikes[key]
}

func calculate(e *expr.Expr, a, b vector.Value) outcome {
	x, y := rational(a, e.Args[0].Type), rational(b, e.Args[1].Type)
	var f float64
	switch e.Op {
	case expr.Add:
		x, f = x.Add(x, y), a.Float+b.Float
	case expr.Subtract:
		x, f = x.Sub(x, y), a.Float-b.Float
	default:
		x, f = x.Mul(x, y), a.Float*b.Float
	}
	if e.Type.Kind != vector.Double {
		return exact(x, e.Type)
	}
	return finite(f, a.Float, b.Float)
}

// finite fails if finite operands gave an infinite result.
func finite(result, a, b float64) outcome {
	if math.IsInf(result, 0) && !math.IsInf(a, 0) && !math.IsInf(b, 0) {
		return failure
	}
	return double(result)
}
