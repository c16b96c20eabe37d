package window

import (
	"math"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// monoid is an operator over the values of rows, which may be grouped in any way.
type monoid[T any] struct {
	of      func(row int) T
	combine func(a, b T) T
	neutral T
}

// slide combines each frame at a constant cost a row, however long frames are. It
// keeps the result of every suffix of the frame's older part, and of the whole of its newer one.
func slide[T any](f frames, valid vector.Bitmap, m monoid[T], use func(frame int, result T)) {
	value := m.of
	if valid != nil {
		value = func(row int) T {
			if !valid.Get(row) {
				return m.neutral
			}
			return m.of(row)
		}
	}
	var suffixes []T // of the rows before middle, the shortest first
	newer, middle, seen := m.neutral, 0, 0
	for frame := range f.starts {
		start, end := int(f.starts[frame]), int(f.ends[frame])
		if start > middle || start < middle-len(suffixes) || end < seen {
			suffixes, newer, middle, seen = suffixes[:0], m.neutral, end, end
			for older, at := m.neutral, end-1; at >= start; at-- {
				older = m.combine(value(at), older)
				suffixes = append(suffixes, older)
			}
		}
		for ; seen < end; seen++ {
			newer = m.combine(newer, value(seen))
		}
		if start == middle {
			use(frame, newer)
		} else {
			use(frame, m.combine(suffixes[middle-start-1], newer))
		}
	}
}

func slideInto[T vector.Plain](s *span, f frames, valid vector.Bitmap, m monoid[T]) []T {
	results := room[T](s, len(f.starts))
	if s.err == nil {
		slide(f, valid, m, func(frame int, result T) { results[frame] = result })
	}
	return results
}

func valuesOf[T vector.Element](v *vector.Vector) func(row int) T {
	values := vector.Values[T](v)
	return func(row int) T { return values[row] }
}

// combine computes an aggregate that merges, for frames whose rows are those of arg. It may give anything for a frame with no value.
func (s *span) combine(agg *expr.Aggregate, arg *vector.Vector, f frames) vector.Vector {
	switch agg.Func {
	case expr.Sum:
		return s.sum(agg.Type(), arg, f)
	case expr.Min, expr.Max:
		return s.extreme(agg.Func == expr.Max, arg, f)
	case expr.Moments:
		return s.moments(arg, f)
	case expr.Product:
		return vector.OfFloats(slideInto(s, f, arg.Valid, monoid[float64]{valuesOf[float64](arg), group.Multiply, 1}))
	default:
		combine, neutral := group.BitFold(agg.Func)
		return vector.OfUnboundedInts(slideInto(s, f, arg.Valid, monoid[int64]{valuesOf[int64](arg), combine, neutral}))
	}
}

func (s *span) sum(t vector.Type, arg *vector.Vector, f frames) vector.Vector {
	overflow := func() { s.err = sqlerr.New(sqlerr.OutOfRange, "a sum is out of range for %s", t) }
	if arg.Form == vector.F64 {
		return vector.OfFloats(slideInto(s, f, arg.Valid, monoid[float64]{of: valuesOf[float64](arg), combine: func(a, b float64) float64 {
			if math.IsInf(a+b, 0) && !math.IsInf(a, 0) && !math.IsInf(b, 0) {
				overflow()
			}
			return a + b
		}}))
	}
	if safe := math.MaxInt64 / int64(arg.Len); arg.Form == vector.I64 && arg.Min > -safe && arg.Max < safe {
		return s.narrowSum(arg, f)
	}
	lo, hi := t.Limits()
	return vector.OfWide(slideInto(s, f, arg.Valid, monoid[vector.Int128]{
		of: func(row int) vector.Int128 { return arg.Value(row).Int },
		combine: func(a, b vector.Int128) vector.Int128 {
			sum, fits := a.AddChecked(b)
			if !fits || sum.Compare(lo) < 0 || sum.Compare(hi) > 0 {
				overflow()
			}
			return sum
		},
	}))
}

// narrowSum takes each frame's sum as the difference of two running ones.
func (s *span) narrowSum(arg *vector.Vector, f frames) vector.Vector {
	running, sums := room[int64](s, arg.Len+1), room[int64](s, len(f.starts))
	if s.err != nil {
		return vector.Vector{}
	}
	var total int64
	for i, value := range vector.Values[int64](arg) {
		if running[i] = total; arg.Valid == nil || arg.Valid.Get(i) {
			total += value
		}
	}
	running[arg.Len] = total
	for i := range sums {
		sums[i] = running[f.ends[i]] - running[f.starts[i]]
	}
	return vector.OfUnboundedInts(sums)
}

// extreme combines row numbers, so that one loop serves every type.
func (s *span) extreme(greatest bool, arg *vector.Vector, f frames) vector.Vector {
	const none = math.MaxUint32
	less := func(a, b uint32) bool { return arg.Value(int(a)).Compare(arg.Value(int(b))) < 0 }
	switch {
	case arg.Form == vector.I64 && arg.Dict == nil:
		values := vector.Values[int64](arg)
		less = func(a, b uint32) bool { return values[a] < values[b] }
	case arg.Form == vector.F64:
		values := vector.Values[float64](arg)
		less = func(a, b uint32) bool { return vector.FloatKey(values[a]) < vector.FloatKey(values[b]) }
	}
	rows := slideInto(s, f, arg.Valid, monoid[uint32]{
		of: func(row int) uint32 { return uint32(row) }, neutral: none,
		combine: func(a, b uint32) uint32 {
			if a == none || b != none && less(a, b) == greatest {
				return b
			}
			return a
		},
	})
	for i, row := range rows {
		rows[i] = min(row, uint32(arg.Len-1))
	}
	return arg.Pick(rows)
}

func (s *span) moments(arg *vector.Vector, f frames) vector.Vector {
	size := len(function.Moments{}.AppendTo(nil))
	offsets, blobs := room[int32](s, len(f.starts)+1), room[byte](s, len(f.starts)*size)
	if s.err != nil {
		return vector.Vector{}
	}
	slide(f, arg.Valid, monoid[function.Moments]{
		of: func(row int) function.Moments { return function.ParseMoments(arg.Value(row).Text) }, combine: function.Moments.Merge,
	}, func(frame int, m function.Moments) {
		offsets[frame], offsets[frame+1] = int32(frame*size), int32(len(m.AppendTo(blobs[:frame*size])))
	})
	return vector.OfPacked(offsets, blobs)
}
