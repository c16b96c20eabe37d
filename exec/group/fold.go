package group

import (
	"unsafe"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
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

// Multiply is the operator of Product.
func Multiply(a, b float64) float64 { return a * b }

// fold combines each group's values with an operator.
type fold[T int64 | float64] struct {
	arena    *vector.Arena
	combine  func(a, b T) T
	neutral  T
	vectorOf func([]T) vector.Vector
	results  []T
}

func (f *fold[T]) resize(groups int) (err error) {
	f.results, err = extend(f.arena, f.results, groups, f.neutral)
	return err
}

func (f *fold[T]) add(rows *placement, values *vector.Vector) error {
	for i, value := range vector.Values[T](values) {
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
