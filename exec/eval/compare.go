package eval

import (
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// comparer compares two vectors with no Rows, on their stored width where it can.
type comparer struct {
	left, right *vector.Buffer
}

func (s *scope) comparison(op expr.Op, x, y *expr.Expr) test {
	if x.Op == expr.Constant {
		op, x, y = op.Mirrored(), y, x
	}
	left, right := s.dense(x), s.dense(y)
	switch {
	case y.Op != expr.Constant:
	case y.Type.Lane() == vector.FloatLane && !y.Value.Null:
		left = s.derive(left, floatKeys)
		right = s.flat(expr.Literal(vector.BigIntType, vector.IntValue(vector.FloatKey(y.Value.Float))))
	default:
		right = s.flat(y)
	}
	c := comparer{left: s.arena.Buffer(), right: s.arena.Buffer()}
	return func(mask vector.Bitmap) error {
		a, b, err := getBoth(left, right)
		if err == nil {
			mask.And(a.Valid)
			mask.And(b.Valid)
			c.keep(mask, op, a, b)
		}
		return err
	}
}

// floatKeys returns integers that compare as the floats in v do, so that a bound on them is an interval.
func floatKeys(buf *vector.Buffer, v *vector.Vector) *vector.Vector {
	buf.Vector = vector.OfInts(buf.ReadKeys(v), expr.Everything.Lo, expr.Everything.Hi)
	buf.Vector.Valid = v.Valid
	return &buf.Vector
}

func (c comparer) keep(mask vector.Bitmap, op expr.Op, a, b *vector.Vector) {
	switch {
	case a.Lane() == vector.TextLane:
		x, y := c.left.ReadStrings(a), c.right.ReadStrings(b)
		if op == expr.Equal || op == expr.NotEqual {
			touch(y)
			keepWhere(mask, func(i int) bool { return (x[i] == y[i]) == (op == expr.Equal) })
		} else {
			keepWhere(mask, func(i int) bool { return op.Holds(strings.Compare(x[i], y[i])) })
		}
	case a.Form == vector.I128 || b.Form == vector.I128:
		x, y := c.left.ReadWide(a), c.right.ReadWide(b)
		keepWhere(mask, func(i int) bool { return op.Holds(x[i].Compare(y[i])) })
	case b.Form != vector.F64 && b.Min == b.Max:
		c.keepAgainst(mask, op, a, b.Min)
	case a.Form == vector.I8 && b.Form == vector.I8:
		keepPairs(mask, op, vector.Values[int8](a), vector.Values[int8](b))
	case a.Form == vector.I16 && b.Form == vector.I16:
		keepPairs(mask, op, vector.Values[int16](a), vector.Values[int16](b))
	case a.Form == vector.I32 && b.Form == vector.I32:
		keepPairs(mask, op, vector.Values[int32](a), vector.Values[int32](b))
	default:
		keepPairs(mask, op, c.left.ReadKeys(a), c.right.ReadKeys(b))
	}
}

// touch reads both ends of each string, which may lie anywhere in a join's table. Unlike
// comparing them, that has no branch to hold up the next read, and so the cache misses overlap.
//
//go:noinline
func touch(texts []string) (sum byte) {
	for _, s := range texts {
		if s != "" {
			sum += s[0] + s[len(s)-1]
		}
	}
	return sum
}

func (c comparer) keepAgainst(mask vector.Bitmap, op expr.Op, v *vector.Vector, bound int64) {
	if op != expr.NotEqual {
		KeepInterval(mask, v, op.Interval(bound))
		return
	}
	equal := c.left.Mask.CopyOf(mask)
	KeepInterval(equal, v, expr.Equal.Interval(bound))
	mask.AndNot(equal)
}

func keepPairs[T kernel.Integer](mask vector.Bitmap, op expr.Op, a, b []T) {
	switch op {
	case expr.Equal, expr.NotEqual:
		kernel.EqualMask(mask, a, b, op == expr.NotEqual)
	case expr.Less, expr.GreaterEqual:
		kernel.LessMask(mask, a, b, op == expr.GreaterEqual)
	default:
		kernel.LessMask(mask, b, a, op == expr.LessEqual)
	}
}

// KeepInterval keeps the rows whose stored value lies in the interval, whether
// or not it is NULL. v is in the forms I8 to I64, with no Rows.
func KeepInterval(mask vector.Bitmap, v *vector.Vector, interval expr.Interval) {
	lo, hi := max(interval.Lo, v.Min), min(interval.Hi, v.Max)
	switch {
	case lo > hi:
		clear(mask)
	case lo == v.Min && hi == v.Max:
	case v.Form == vector.I8:
		kernel.RangeMask(mask, vector.Values[int8](v), int8(lo), int8(hi))
	case v.Form == vector.I16:
		kernel.RangeMask(mask, vector.Values[int16](v), int16(lo), int16(hi))
	case v.Form == vector.I32:
		kernel.RangeMask(mask, vector.Values[int32](v), int32(lo), int32(hi))
	default:
		kernel.RangeMask(mask, vector.Values[int64](v), lo, hi)
	}
}

// KeepMembers keeps the rows for whose stored value x the set has bit x-base.
// v is as for KeepInterval.
func KeepMembers(mask vector.Bitmap, v *vector.Vector, set vector.Bitmap, base int64) {
	switch v.Form {
	case vector.I8:
		kernel.MemberMask(mask, vector.Values[int8](v), set, base)
	case vector.I16:
		kernel.MemberMask(mask, vector.Values[int16](v), set, base)
	case vector.I32:
		kernel.MemberMask(mask, vector.Values[int32](v), set, base)
	default:
		kernel.MemberMask(mask, vector.Values[int64](v), set, base)
	}
}
