package eval

import (
	"math"
	"math/bits"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// arithmetic computes + - or * in the narrowest lane that the operands' ranges allow.
type arithmetic struct {
	e           *expr.Expr
	narrow      func(dst, a, b []int64)
	float       func(dst, a, b []float64)
	wide        func(a, b vector.Int128) (vector.Int128, bool)
	lo, hi      vector.Int128 // of the result's type
	out         *vector.Buffer
	left, right *vector.Buffer
}

func (s *scope) arithmetic(e *expr.Expr) compute {
	op := &arithmetic{e: e, out: s.arena.Buffer(), left: s.arena.Buffer(), right: s.arena.Buffer()}
	op.lo, op.hi = e.Type.Limits()
	switch e.Op {
	case expr.Add:
		op.narrow, op.float, op.wide = kernel.Add, kernel.AddFloats, vector.Int128.AddChecked
	case expr.Subtract:
		op.narrow, op.float, op.wide = kernel.Sub, kernel.SubFloats, vector.Int128.SubChecked
	default:
		op.narrow, op.float, op.wide = kernel.Mul, kernel.MulFloats, vector.Int128.MulChecked
	}
	left, right := s.flat(e.Args[0]), s.flat(e.Args[1])
	return func() (*vector.Vector, error) {
		a, b, err := getBoth(left, right)
		if err != nil {
			return nil, err
		}
		var valid vector.Bitmap
		if a.Valid != nil || b.Valid != nil {
			valid = op.out.Mask.Full(a.Len)
			valid.And(a.Valid)
			valid.And(b.Valid)
		}
		if a.Form == vector.F64 {
			err = op.floats(a, b, valid)
		} else if !op.unchecked(a, b) {
			err = op.checked(a, b, valid)
		}
		op.out.Vector.Valid = valid
		return &op.out.Vector, err
	}
}

// unchecked computes in int64, if the operands' ranges prove that nothing overflows.
func (op *arithmetic) unchecked(a, b *vector.Vector) bool {
	if a.Form != vector.I64 || b.Form != vector.I64 {
		return false
	}
	x, y := vector.Values[int64](a), vector.Values[int64](b)
	lo, hi, ok := op.resultRange(a.Min, a.Max, b.Min, b.Max)
	if !ok { // the ranges may only be loose
		xLo, xHi := kernel.MinMax(x)
		yLo, yHi := kernel.MinMax(y)
		lo, hi, ok = op.resultRange(xLo, xHi, yLo, yHi)
	}
	if ok {
		dst := op.out.Ints(a.Len)
		op.narrow(dst, x, y)
		op.out.Vector = vector.OfInts(dst, lo, hi)
	}
	return ok
}

func (op *arithmetic) resultRange(aLo, aHi, bLo, bHi int64) (lo, hi int64, fits bool) {
	lo, hi = math.MaxInt64, math.MinInt64
	for _, corner := range [...][2]int64{{aLo, bLo}, {aLo, bHi}, {aHi, bLo}, {aHi, bHi}} {
		result, _ := op.wide(vector.Wide(corner[0]), vector.Wide(corner[1]))
		if !result.FitsInt64() {
			return 0, 0, false
		}
		lo, hi = min(lo, result.Int64()), max(hi, result.Int64())
	}
	return lo, hi, lo >= op.lo.Clamp() && hi <= op.hi.Clamp()
}

func (op *arithmetic) checked(a, b *vector.Vector, valid vector.Bitmap) error {
	x, y, dst := op.left.ReadWide(a), op.right.ReadWide(b), op.out.Wide(a.Len)
	for i := op.wideIfSafe(dst, x, y); i < len(dst); i++ {
		result, ok := op.wide(x[i], y[i])
		if !ok || result.Less(op.lo) || op.hi.Less(result) {
			if valid == nil || valid.Get(i) {
				return op.overflow(a, b, i)
			}
			result = vector.Int128{}
		}
		dst[i] = result
	}
	narrow, fits := op.out.Narrow(dst)
	if op.out.Vector = narrow; !fits {
		op.out.Vector = vector.OfWide(dst)
	}
	return nil
}

// wideIfSafe computes every row if the sizes of the operands rule out an overflow, and returns how many rows that was.
func (op *arithmetic) wideIfSafe(dst, x, y []vector.Int128) int {
	x, y = x[:len(dst)], y[:len(dst)]
	bitsOfX, bitsOfY := mostBits(x), mostBits(y)
	room := mostBits([]vector.Int128{op.hi}) - 1
	switch {
	case op.lo.Hi >= 0:
		return 0
	case op.e.Op == expr.Multiply && bitsOfX+bitsOfY < room:
		for i := range dst {
			dst[i] = x[i].Mul(y[i])
		}
	case op.e.Op == expr.Multiply || max(bitsOfX, bitsOfY)+1 >= room:
		return 0
	case op.e.Op == expr.Add:
		for i := range dst {
			dst[i] = x[i].Add(y[i])
		}
	default:
		for i := range dst {
			dst[i] = x[i].Sub(y[i])
		}
	}
	return len(dst)
}

// mostBits returns an n such that no value's magnitude is above 2^n.
func mostBits(values []vector.Int128) int {
	var high, low uint64
	for _, v := range values {
		sign := v.Hi >> 63
		high, low = high|uint64(v.Hi^sign), low|(v.Lo^uint64(sign))
	}
	if high != 0 {
		return 64 + bits.Len64(high)
	}
	return bits.Len64(low)
}

func (op *arithmetic) floats(a, b *vector.Vector, valid vector.Bitmap) error {
	dst := op.out.Floats(a.Len)
	x, y := vector.Values[float64](a)[:len(dst)], vector.Values[float64](b)[:len(dst)]
	if op.float(dst, x, y); !kernel.AllFinite(dst) {
		for i, f := range dst {
			if math.IsInf(f, 0) && !math.IsInf(x[i], 0) && !math.IsInf(y[i], 0) && (valid == nil || valid.Get(i)) {
				return op.overflow(a, b, i)
			}
		}
	}
	op.out.Vector = vector.OfFloats(dst)
	return nil
}

func (op *arithmetic) overflow(a, b *vector.Vector, row int) error {
	return sqlerr.New(sqlerr.OutOfRange, "%s %s %s is out of range for %s",
		op.e.Args[0].Type.Format(a.Value(row)), op.e.Op.Symbol(), op.e.Args[1].Type.Format(b.Value(row)), op.e.Type)
}
