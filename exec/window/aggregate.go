package window

import (
	"cmp"
	"math"
	"slices"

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
func slide[T any](r *Rows, f frames, valid vector.Bitmap, m monoid[T], use func(row int, result T)) {
	value := func(row int) T {
		if valid != nil && !valid.Get(row) {
			return m.neutral
		}
		return m.of(row)
	}
	var suffixes []T // of the rows before middle, the shortest first
	newer, middle, seen := m.neutral, 0, 0
	r.eachRow(func(row int, _ *place) {
		start, end := int(f.starts[row]), int(f.ends[row])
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
			use(row, newer)
		} else {
			use(row, m.combine(suffixes[middle-start-1], newer))
		}
	})
}

func slideInto[T vector.Plain](r *Rows, f frames, valid vector.Bitmap, m monoid[T]) []T {
	results := room[T](r, r.Len)
	slide(r, f, valid, m, func(row int, result T) { results[row] = result })
	return results
}

func valuesOf[T vector.Element](v *vector.Vector) func(row int) T {
	values := vector.Values[T](v)
	return func(row int) T { return values[row] }
}

func (r *Rows) aggregate(agg expr.Aggregate, f frames) vector.Vector {
	if f.whole || agg.Distinct || !agg.Func.Merges() || agg.Func == expr.AnyValue || r.err != nil {
		return r.eachFrameApart(agg, f)
	}
	arg := &vector.Vector{}
	if agg.Arg != nil {
		arg = r.column(agg.Arg)
	}
	counts := slideInto(r, f, arg.Valid, monoid[int64]{of: func(int) int64 { return 1 }, combine: func(a, b int64) int64 { return a + b }})
	var v vector.Vector
	switch {
	case agg.Func == expr.Count || agg.Func == expr.CountRows:
		return vector.OfInts(counts, 0, int64(r.Len))
	case agg.Func == expr.Min || agg.Func == expr.Max:
		return r.extreme(agg, f)
	case agg.Func == expr.Moments:
		v = r.moments(arg, f)
	case agg.Func == expr.Product:
		v = vector.OfFloats(slideInto(r, f, arg.Valid, monoid[float64]{valuesOf[float64](arg), group.Multiply, 1}))
	case agg.Func != expr.Sum:
		combine, neutral := group.BitFold(agg.Func)
		v = vector.OfUnboundedInts(slideInto(r, f, arg.Valid, monoid[int64]{valuesOf[int64](arg), combine, neutral}))
	default:
		v = r.sum(agg.Type(), arg, f)
	}
	if slices.Contains(counts, 0) {
		v.Valid = room[uint64](r, vector.Words(r.Len))
		clear(v.Valid)
		r.eachRow(func(row int, _ *place) { v.Valid[row/64] |= uint64(min(counts[row], 1)) << (row % 64) })
	}
	return v
}

func (r *Rows) sum(t vector.Type, arg *vector.Vector, f frames) vector.Vector {
	overflow := func() { r.err = sqlerr.New(sqlerr.OutOfRange, "a sum is out of range for %s", t) }
	if arg.Form == vector.F64 {
		return vector.OfFloats(slideInto(r, f, arg.Valid, monoid[float64]{of: valuesOf[float64](arg), combine: func(a, b float64) float64 {
			if math.IsInf(a+b, 0) && !math.IsInf(a, 0) && !math.IsInf(b, 0) {
				overflow()
			}
			return a + b
		}}))
	}
	if safe := math.MaxInt64 / int64(r.Len); arg.Form == vector.I64 && arg.Min > -safe && arg.Max < safe {
		return vector.OfUnboundedInts(slideInto(r, f, arg.Valid, monoid[int64]{of: valuesOf[int64](arg), combine: func(a, b int64) int64 { return a + b }}))
	}
	lo, hi := t.Limits()
	return vector.OfWide(slideInto(r, f, arg.Valid, monoid[vector.Int128]{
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

// extreme combines row numbers, so that one loop serves every type.
func (r *Rows) extreme(agg expr.Aggregate, f frames) vector.Vector {
	arg, none := r.column(agg.Arg), uint32(r.Len)
	less := func(a, b uint32) bool { return arg.Value(int(a)).Compare(arg.Value(int(b))) < 0 }
	if arg.Form == vector.I64 && arg.Dict == nil {
		values := vector.Values[int64](arg)
		less = func(a, b uint32) bool { return values[a] < values[b] }
	}
	return r.choose(agg.Type(), slideInto(r, f, arg.Valid, monoid[uint32]{
		of: func(row int) uint32 { return uint32(row) }, neutral: none,
		combine: func(a, b uint32) uint32 {
			if a == none || b != none && less(a, b) == (agg.Func == expr.Max) {
				return b
			}
			return a
		},
	}), arg)
}

func (r *Rows) moments(arg *vector.Vector, f frames) vector.Vector {
	size := len(function.Moments{}.AppendTo(nil))
	if r.Len > math.MaxInt32/size {
		r.err = sqlerr.New(sqlerr.OutOfMemory, "a moving statistic cannot be computed over a partition of %d rows", r.Len)
	}
	offsets, blobs := room[int32](r, r.Len+1), room[byte](r, r.Len*size)
	slide(r, f, arg.Valid, monoid[function.Moments]{
		of: func(row int) function.Moments { return function.ParseMoments(arg.Value(row).Text) }, combine: function.Moments.Merge,
	}, func(row int, m function.Moments) {
		offsets[row], offsets[row+1] = int32(row*size), int32(len(m.AppendTo(blobs[:row*size])))
	})
	if r.err != nil {
		return vector.Vector{}
	}
	return vector.OfPacked(offsets, blobs)
}

// eachFrameApart makes a group of each distinct frame. That costs each frame's
// length, which is least for whole partitions and the only way for an aggregate that cannot merge.
func (r *Rows) eachFrameApart(agg expr.Aggregate, f frames) vector.Vector {
	picks, results := room[uint32](r, r.Len), vector.NewBuilder(r.Arena, agg.Type(), vector.Transient)
	feed := newFeeder(r, agg, results)
	frame := uint32(0)
	r.eachRow(func(row int, _ *place) {
		switch start, end := f.starts[row], f.ends[row]; {
		case start == end:
			picks[row] = 0
		case row > 0 && start == f.starts[row-1] && end == f.ends[row-1]:
			picks[row] = frame
		default:
			frame++
			picks[row] = frame
			feed.addFrame(int64(frame), start, end)
		}
	})
	feed.flush()
	all := results.Vector()
	return all.Pick(picks)
}

// feeder passes frames to an aggregator, and its results to a builder, after the result for an empty frame.
type feeder struct {
	*Rows
	groups   *group.Aggregator
	results  *vector.Builder
	selector *vector.Selector
	frames   []int64
	rows     []uint32
	fed      int // rows since the last flush
}

func newFeeder(r *Rows, agg expr.Aggregate, results *vector.Builder) *feeder {
	f := &feeder{Rows: r, results: results, selector: vector.NewSelector(r.Arena)}
	afterKey := agg.MapExprs(func(e *expr.Expr) *expr.Expr {
		return e.MapColumns(func(ref *expr.Expr) *expr.Expr { return expr.Column{ID: ref.Column + 1, Type: ref.Type}.Ref() })
	})
	if r.err == nil {
		f.groups, r.err = group.NewAggregator(r.Arena, group.Spec{Keys: []vector.Type{vector.BigIntType}, Aggs: []expr.Aggregate{afterKey}, Sorted: true}, r.Pause)
	}
	if r.err == nil {
		r.err = results.Append(&f.groups.OfNothing().Cols[0])
	}
	return f
}

func (f *feeder) addFrame(frame int64, start, end uint32) {
	const enough = 16 * vector.BatchSize
	for row := start; row < end; row++ {
		if f.frames, f.rows = append(f.frames, frame), append(f.rows, row); len(f.rows) == vector.BatchSize {
			f.addBatch()
		}
	}
	if f.fed += int(end - start); f.fed > enough {
		f.flush()
	}
}

func (f *feeder) addBatch() {
	if len(f.rows) > 0 && f.err == nil {
		batch := f.selector.Select(&vector.Batch{Cols: f.Cols}, f.rows)
		batch.Cols = slices.Insert(batch.Cols, 0, vector.OfUnboundedInts(f.frames))
		f.err = cmp.Or(f.groups.Add(batch), f.Pause())
	}
	f.frames, f.rows = f.frames[:0], f.rows[:0]
}

func (f *feeder) flush() {
	f.addBatch()
	for start := 0; f.err == nil && start < f.groups.Len(); start += vector.BatchSize {
		var batch *vector.Batch
		if batch, f.err = f.groups.Result(start, min(start+vector.BatchSize, f.groups.Len())); f.err == nil {
			f.err = f.results.Append(&batch.Cols[1])
		}
	}
	if f.fed = 0; f.err == nil {
		f.groups.Reset()
	}
}
