package vector

import (
	"sync"

	"github.com/volleysql/volley/vector/kernel"
)

// Buffer is reusable room for one vector of a batch. Each use overwrites the
// one before. Buffers come from [Arena.Buffer].
type Buffer struct {
	words   []int64
	wide    []Int128
	strings []string
	// Mask is room for validity, or for any bitmap over a batch.
	Mask Mask
	// Bytes is room for the text of strings that the owner computes.
	Bytes []byte
	// Vector is room for the header of the result.
	Vector Vector

	arena   *Arena
	charged int
}

// keptBytes is the most text that a buffer holds outside any budget, and keeps for its next user.
const keptBytes = 256 << 10

// Charge counts room for so many bytes of text, which is on the Go heap, against the arena's budget.
func (b *Buffer) Charge(bytes int) error {
	if bytes <= max(b.charged, keptBytes) {
		return nil
	}
	return b.charge(bytes)
}

func (b *Buffer) charge(bytes int) error {
	if b.arena == nil || b.arena.budget == nil {
		return nil
	}
	more := int64(bytes - b.charged)
	if err := b.arena.budget.reserve(more); err != nil {
		return err
	}
	b.charged = bytes
	b.arena.charged.Add(more)
	b.arena.used.Add(more)
	return nil
}

var bufferPool = sync.Pool{New: func() any { return new(Buffer) }}

func (b *Buffer) recycle() {
	if cap(b.Bytes) > keptBytes {
		b.Bytes = nil
	}
	clear(b.strings)
	b.Vector, b.Bytes, b.arena, b.charged = Vector{}, b.Bytes[:0], nil, 0
	bufferPool.Put(b)
}

func room[T Element](space *[]T, n int) []T {
	if *space == nil {
		*space = make([]T, BatchSize)
	}
	return (*space)[:n]
}

// Ints returns room for n integers. Floats, Hashes and Rows share it.
func (b *Buffer) Ints(n int) []int64 { return room(&b.words, n) }

// Floats returns room for n floats.
func (b *Buffer) Floats(n int) []float64 { return Reinterpret[float64](b.Ints(n)) }

// Hashes returns room for n hashes.
func (b *Buffer) Hashes(n int) []uint64 { return Reinterpret[uint64](b.Ints(n)) }

// Rows returns room for n row numbers, where n is at most twice BatchSize.
func (b *Buffer) Rows(n int) []uint32 { return Reinterpret[uint32](b.Ints(BatchSize))[:n] }

// Wide returns room for n 128-bit integers.
func (b *Buffer) Wide(n int) []Int128 { return room(&b.wide, n) }

// Strings returns room for n strings.
func (b *Buffer) Strings(n int) []string { return room(&b.strings, n) }

// Flatten returns v in the form I64, I128, F64 or Views, with no Rows and no
// Dict. That is v itself if it is so already.
func (b *Buffer) Flatten(v *Vector) *Vector {
	if v.Rows == nil && v.Dict == nil && v.Form >= I64 && v.Form != Packed && v.size == v.Len {
		return v
	}
	valid := b.Validity(v)
	switch {
	case v.Lane() == TextLane:
		b.Vector = OfStrings(b.ReadStrings(v))
	case v.Form == I128:
		b.Vector = OfWide(b.ReadWide(v))
	case v.Form == F64:
		b.Vector = OfFloats(b.ReadFloats(v))
	default:
		b.Vector = OfInts(b.ReadInts(v), v.Min, v.Max)
	}
	b.Vector.Valid = valid
	return &b.Vector
}

// Validity returns a bit for each row of v, or nil if no row can be NULL. Bits
// past the last row are arbitrary.
func (b *Buffer) Validity(v *Vector) Bitmap {
	if v.Valid == nil || v.Rows == nil {
		return v.Valid
	}
	valid := Bitmap(b.Mask[:Words(v.Len)])
	valid.gather(v.Valid, v.Rows)
	return valid
}

// ReadInts returns the rows of a vector in the forms I8 to I64 (the codes, if
// it has a dictionary). As with every Read, the result must not be written.
func (b *Buffer) ReadInts(v *Vector) []int64 {
	if v.Form == I64 && v.Rows == nil {
		return Values[int64](v)[:v.Len]
	}
	ints := b.Ints(v.Len)
	v.CopyInts(ints)
	return ints
}

// CopyInts writes the rows of a vector in the forms I8 to I64, or the bits of F64, into dst.
func (v *Vector) CopyInts(dst []int64) {
	switch v.Form {
	case I8:
		copyInts(dst, Values[int8](v), v.Rows)
	case I16:
		copyInts(dst, Values[int16](v), v.Rows)
	case I32:
		copyInts(dst, Values[int32](v), v.Rows)
	default:
		copyInts(dst, Values[int64](v), v.Rows)
	}
}

func copyInts[T kernel.Integer](dst []int64, src []T, rows []uint32) {
	if rows == nil {
		kernel.Widen(dst, src[:len(dst)])
	} else {
		kernel.Gather(dst, src, rows)
	}
}

// ReadFloats returns the rows of an F64 vector.
func (b *Buffer) ReadFloats(v *Vector) []float64 {
	if v.Rows == nil {
		return Values[float64](v)[:v.Len]
	}
	return Reinterpret[float64](b.ReadInts(v))
}

// ReadWide returns the rows of a vector in any integer form.
func (b *Buffer) ReadWide(v *Vector) []Int128 {
	if v.Form == I128 {
		return pick(&b.wide, Values[Int128](v), v)
	}
	wide := b.Wide(v.Len)
	for i, value := range b.ReadInts(v) {
		wide[i] = Wide(value)
	}
	return wide
}

// ReadStrings returns the rows of a text vector.
func (b *Buffer) ReadStrings(v *Vector) []string {
	if v.Form == Views {
		return pick(&b.strings, Values[string](v), v)
	}
	strings := b.Strings(v.Len)
	if v.Dict != nil {
		entries := &v.Dict.Entries
		for i, code := range b.ReadInts(v) {
			strings[i] = entries.StoredText(int(code))
		}
		return strings
	}
	offsets, text := v.Packed()
	all := View(text)
	if v.Rows == nil {
		for i := range strings {
			strings[i] = all[offsets[i]:offsets[i+1]]
		}
		return strings
	}
	for i, row := range v.Rows {
		strings[i] = all[offsets[row]:offsets[row+1]]
	}
	return strings
}

// ReadKeys returns the rows of a vector in the forms I8 to I64 or F64 as
// integers that compare as the values do.
func (b *Buffer) ReadKeys(v *Vector) []int64 {
	if v.Form != F64 {
		return b.ReadInts(v)
	}
	keys := b.Ints(v.Len)
	kernel.FloatKeys(keys, b.ReadFloats(v))
	return keys
}

func pick[T Element](space *[]T, values []T, v *Vector) []T {
	if v.Rows == nil {
		return values[:v.Len]
	}
	picked := room(space, v.Len)
	for i, row := range v.Rows {
		picked[i] = values[row]
	}
	return picked
}

// zeros is never written.
var zeros [BatchSize]int64

// ZeroRows returns n row numbers that are all zero, which must not be written.
func ZeroRows(n int) []uint32 { return Reinterpret[uint32](zeros[:])[:n] }

// Repeat returns n copies of value.
func (b *Buffer) Repeat(t Type, value Value, n int) *Vector {
	switch {
	case t.Lane() == TextLane:
		b.Vector = OfCodes(Reinterpret[int8](zeros[:])[:n], &Dictionary{Entries: OfStrings([]string{value.Text})})
	case t.Lane() == FloatLane:
		b.Vector = OfFloats(Fill(b.Floats(n), value.Float))
	case value.Int.FitsInt64():
		b.Vector = OfInts(Fill(b.Ints(n), value.Int.Int64()), value.Int.Int64(), value.Int.Int64())
	default:
		b.Vector = OfWide(Fill(b.Wide(n), value.Int))
	}
	if value.Null {
		b.Vector.Valid = b.Mask.Empty(n)
	}
	return &b.Vector
}

// Fill sets every element of s to value, and returns s.
func Fill[T Plain](s []T, value T) []T {
	if len(s) > 0 {
		s[0] = value
	}
	for done := 1; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
	return s
}

// FromValues returns a vector on the Go heap that holds values.
func FromValues(t Type, values []Value) Vector {
	var v Vector
	switch {
	case t.Lane() == TextLane:
		v = OfStrings(project(values, func(v Value) string { return v.Text }))
	case t.Lane() == FloatLane:
		v = OfFloats(project(values, func(v Value) float64 { return v.Float }))
	case t.MayBeWide():
		v = OfWide(project(values, func(v Value) Int128 { return v.Int }))
	default:
		v = OfUnboundedInts(project(values, func(v Value) int64 { return v.Int.Int64() }))
	}
	valid := make(Bitmap, Words(len(values)))
	for i, value := range values {
		if value.Null {
			v.Valid = valid
		} else {
			valid.Set(i)
		}
	}
	return v
}

func project[T Element](values []Value, field func(Value) T) []T {
	fields := make([]T, len(values))
	for i, v := range values {
		fields[i] = field(v)
	}
	return fields
}

// Booleans returns the first n bits of truth as a BOOLEAN vector.
func (b *Buffer) Booleans(truth Bitmap, n int) Vector {
	values := b.Ints(n)
	for i := range values {
		values[i] = int64(truth[i>>6] >> (i & 63) & 1)
	}
	return OfInts(values, 0, 1)
}

// Select returns the given rows of v, without reading them.
func (b *Buffer) Select(v *Vector, rows []uint32) Vector {
	if v.Rows == nil {
		return v.Pick(rows)
	}
	composed := b.Rows(len(rows))
	kernel.GatherRows(composed, v.Rows, rows)
	return v.Pick(composed)
}
