package function

import (
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var one = vector.Wide(1)

// interval is the integers from lo to hi.
type interval struct{ lo, hi vector.Int128 }

func limitsOf(t vector.Type) interval {
	lo, hi := t.Limits()
	return interval{lo, hi}
}

func (r interval) has(x vector.Int128) bool { return !x.Less(r.lo) && !r.hi.Less(x) }

func (r interval) covers(other interval) bool { return r.has(other.lo) && r.has(other.hi) }

// rounding says which way a quotient goes when the division leaves something over.
type rounding uint8

const (
	halfAway rounding = iota
	towardZero
	down
	up
	halfEven
)

// divide returns x/divisor, for a positive divisor.
func (r rounding) divide(x, divisor vector.Int128) vector.Int128 {
	quo, rem := x.QuoRem(divisor)
	negative, left := x.Hi < 0, rem.Abs()
	var away bool
	switch r {
	case halfAway:
		away = left.Compare(divisor.Sub(left)) >= 0
	case halfEven:
		order := left.Compare(divisor.Sub(left))
		away = order > 0 || order == 0 && quo.Lo&1 == 1
	case down, up:
		away = left != vector.Int128{} && negative == (r == down)
	case towardZero:
	}
	switch {
	case !away:
		return quo
	case negative:
		return quo.Sub(one)
	}
	return quo.Add(one)
}

// divideAll sets dst to src/divisor, for a positive divisor.
func (r rounding) divideAll(dst, src []int64, divisor int64) {
	// What is added to a magnitude before it is divided, by sign.
	var positive, negative uint64
	switch r {
	case halfAway:
		positive, negative = uint64(divisor/2), uint64(divisor/2)
	case down:
		negative = uint64(divisor - 1)
	case up:
		positive = uint64(divisor - 1)
	case halfEven:
		for i, x := range src {
			dst[i] = r.divide(vector.Wide(x), vector.Wide(divisor)).Int64()
		}
		return
	case towardZero:
	}
	by, dst := kernel.NewDivisor(divisor), dst[:len(src)]
	for i, x := range src {
		sign := x >> 63
		magnitude := uint64(x^sign-sign) + (positive&^uint64(sign) | negative&uint64(sign))
		dst[i] = int64(by.Into(magnitude)) ^ sign - sign
	}
}

// scaling changes the unit of integers: it divides, rounds, and then multiplies.
// It keeps their order, so the bounds of its input give the bounds of its output.
type scaling struct {
	divisor, factor vector.Int128
	rounding        rounding
	limits          interval // of the result
}

// changeUnit returns the scaling from a count of 1/from to a count of 1/to,
// where one of the two divides the other.
func changeUnit(from, to vector.Int128, r rounding, result vector.Type) scaling {
	s := scaling{divisor: one, factor: one, rounding: r, limits: limitsOf(result)}
	if from.Compare(to) > 0 {
		s.divisor, _ = from.QuoRem(to)
	} else {
		s.factor, _ = to.QuoRem(from)
	}
	return s
}

// apply scales x, and reports whether the result is within the limits.
func (s *scaling) apply(x vector.Int128) (vector.Int128, bool) {
	if s.divisor != one {
		x = s.rounding.divide(x, s.divisor)
	}
	x, ok := x.MulChecked(s.factor)
	return x, ok && s.limits.has(x)
}

// applyToRange scales the ends of r, and reports whether all of r stays within the limits.
func (s *scaling) applyToRange(r interval) (interval, bool) {
	lo, loOK := s.apply(r.lo)
	hi, hiOK := s.apply(r.hi)
	return interval{lo, hi}, loOK && hiOK
}

// narrowBounds returns the bounds of the result, if no value from lo to hi needs a check or 128 bits.
func (s *scaling) narrowBounds(lo, hi int64) (int64, int64, bool) {
	r, ok := s.applyToRange(interval{vector.Wide(lo), vector.Wide(hi)})
	return r.lo.Int64(), r.hi.Int64(), ok && r.lo.FitsInt64() && r.hi.FitsInt64()
}

// unchecked scales the whole of v at once, or returns nil if its rows need checks.
func (s *scaling) unchecked(out *vector.Buffer, v *vector.Vector, n int) *vector.Vector {
	if v.Form != vector.I64 || !s.divisor.FitsInt64() || !s.factor.FitsInt64() {
		return nil
	}
	values := ints(v)[:n]
	lo, hi, ok := s.narrowBounds(v.Min, v.Max)
	if !ok {
		if lo, hi, ok = s.narrowBounds(kernel.MinMax(values)); !ok {
			return nil
		}
	}
	if s.divisor != one {
		s.rounding.divideAll(out.Ints(n), values, s.divisor.Int64())
		values = out.Ints(n)
	}
	if factor := s.factor.Int64(); factor != 1 {
		products := out.Ints(n)[:len(values)]
		for i, x := range values {
			products[i] = x * factor
		}
		values = products
	}
	return emit(out, vector.OfInts(values, lo, hi), v.Valid)
}

// kernel scales the first argument, and asks fail about a row that leaves the limits.
func (s *scaling) kernel(fail func(vector.Value) error) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		v := args[0]
		if result := s.unchecked(out, v, n); result != nil {
			return result, nil
		}
		return eachRow(out, args, n, func(i int) (vector.Int128, error) {
			x, ok := s.apply(wideAt(v, i))
			if !ok {
				return x, fail(v.Value(i))
			}
			return x, nil
		})
	}
}
