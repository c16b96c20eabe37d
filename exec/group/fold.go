package group

import (
	"unsafe"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// BitFold returns the operator of BitAnd, BitOr or BitXor, and the value that it leaves unchanged.
func BitFold(f expr.AggregateFunc) (combine func(a, b int64) int64, neutral int64) {
	switch f {
	case expr.BitAnd:
		return func(a, b int64) int64 { return a & b }, -1
	case expr.BitOr:
		return func(a, b int64) int64 { return a | b }, 0
	default:
		return func(a, b int64) int64 { return a ^ b }, 0
	}
}

func newBitFold(arena *vector.Arena, f expr.AggregateFunc) *fold[int64] {
	combine, neutral := BitFold(f)
	return &fold[int64]{
		arena: arena, combine: combine, neutral: neutral, vectorOf: vector.OfUnboundedInts, scratch: arena.Buffer(),
		combineAll: map[expr.AggregateFunc]func(dst, a, b []int64){expr.BitAnd: kernel.And, expr.BitOr: kernel.Or, expr.BitXor: kernel.Xor}[f],
	}
}

// Multiply is the operator of Product.
func Multiply(a, b float64) float64 { return a * b }

// fold combines each group's values with an operator.
type fold[T int64 | float64] struct {
	arena    *vector.Arena
	combine  func(a, b T) T
	neutral  T
	vectorOf func([]T) vector.Vector
	results  []T
	// combineAll, if set, is combine for whole slices, and promises that order does not matter.
	combineAll func(dst, a, b []T)
	scratch    *vector.Buffer
}

// halved folds values in half for as long as they are many, and even in number.
func (f *fold[T]) halved(values []T) []T {
	const few = 16
	for len(values) > few && len(values)%2 == 0 {
		half := vector.Reinterpret[T](f.scratch.Ints(len(values) / 2))
		f.combineAll(half, values, values[len(half):])
		values = half
	}
	return values
}

func (f *fold[T]) resize(groups int) (err error) {
	f.results, err = extend(f.arena, f.results, groups, f.neutral)
	return err
}

func (f *fold[T]) add(rows *placement, values *vector.Vector) error {
	all := vector.Values[T](values)
	if len(f.results) == 1 && f.combineAll != nil {
		all = f.halved(all)
	}
	for i, value := range all {
		f.results[rows.ids[i]] = f.combine(f.results[rows.ids[i]], value)
	}
	return nil
}

func (f *fold[T]) result(_ *vector.Buffer, start, end int) (vector.Vector, error) {
	return f.vectorOf(f.results[start:end]), nil
}

type moments struct {
	arena  *vector.Arena
	floats []float64 // the fields of each group's function.Moments
}

const momentFloats = 6

func (m *moments) resize(groups int) (err error) {
	m.floats, err = extend(m.arena, m.floats, groups*momentFloats, 0)
	return err
}

func (m *moments) of(id int) *function.Moments {
	return (*function.Moments)(unsafe.Pointer((*[momentFloats]float64)(m.floats[id*momentFloats:])))
}

func (m *moments) add(rows *placement, values *vector.Vector) error {
	for i, blob := range vector.Values[string](values) {
		m.of(int(rows.ids[i])).Add(blob)
	}
	return nil
}

func (m *moments) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	blobs := out.Strings(end - start)
	out.Bytes = out.Bytes[:0]
	for i := range blobs {
		out.Bytes = m.of(start + i).AppendTo(out.Bytes)
		blobs[i] = vector.View(out.Bytes[len(out.Bytes)-8*momentFloats:])
	}
	return vector.OfStrings(blobs), nil
}
