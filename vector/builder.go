package vector

import (
	"math"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector/kernel"
)

// Use says how much work a column is worth.
type Use uint8

const (
	// Transient columns last for one query. They keep the dictionaries that they
	// are given, and their summaries hold only counts and integer ranges.
	Transient Use = iota
	// Lasting columns are scanned again and again. Repetitive text gets a
	// dictionary, and summaries are complete.
	Lasting
)

// maxDictionary keeps codes within an int16.
const maxDictionary = math.MaxInt16

// Builder copies vectors of any form into one column. Its working memory
// belongs to the arena; the columns that it finishes do not.
type Builder struct {
	arena   *Arena
	typ     Type
	use     Use
	scratch *Buffer
	len     int

	form     Form     // I64, I128, F64 or Packed
	words    []int64  // integers, the bits of floats, or dictionary codes
	lo, hi   int64    // bound the integers
	wide     []Int128 // replaces words once a value needs it
	dict     *Interner
	offsets  []int32 // with text, replace dict once it stops paying
	text     []byte
	valid    Bitmap
	hasNulls bool
}

// NewBuilder returns an empty builder of columns of type t.
func NewBuilder(arena *Arena, t Type, use Use) *Builder {
	b := &Builder{arena: arena, typ: t, use: use, scratch: arena.Buffer()}
	if t.Lane() == TextLane {
		b.dict = NewInterner(arena)
	}
	b.Reset()
	return b
}

// Reset drops the rows so far, and keeps their memory for the next ones.
func (b *Builder) Reset() {
	b.len, b.hasNulls, b.form = 0, false, I64
	b.lo, b.hi = math.MaxInt64, math.MinInt64
	b.words, b.wide, b.offsets, b.text, b.valid = b.words[:0], b.wide[:0], b.offsets[:0], b.text[:0], b.valid[:0]
	if b.typ.Lane() == FloatLane {
		b.form = F64
	}
	if b.dict != nil {
		b.dict.Reset()
	}
}

// Free drops the rows so far, and gives their memory back.
func (b *Builder) Free() {
	Free(b.arena, b.words)
	Free(b.arena, b.wide)
	Free(b.arena, b.offsets)
	Free(b.arena, b.text)
	b.words, b.wide, b.offsets, b.text = nil, nil, nil, nil
	b.Reset()
}

// Len returns the rows appended since the last Finish.
func (b *Builder) Len() int { return b.len }

// Reserve makes room for n rows in all, so that appending them moves nothing.
func (b *Builder) Reserve(n int) error {
	words, err := Resize(b.arena, b.words, max(n, len(b.words)))
	b.words = words[:len(b.words)]
	return err
}

// Append copies the rows of v, which may be longer than a batch.
func (b *Builder) Append(v *Vector) error {
	var space Mask
	for start := 0; start < v.Len; start += BatchSize {
		part := v.Slice(start, min(start+BatchSize, v.Len), &space)
		if err := b.appendValidity(b.scratch.Validity(&part), part.Len); err != nil {
			return err
		}
		if err := b.appendValues(&part); err != nil {
			return err
		}
		b.len += part.Len
	}
	return nil
}

func (b *Builder) appendValidity(valid Bitmap, n int) (err error) {
	if valid == nil && !b.hasNulls {
		return nil
	}
	if b.valid, err = Resize(b.arena, b.valid, Words(b.len+n)); err != nil {
		return err
	}
	if !b.hasNulls {
		b.valid.Put(0, nil, b.len)
		b.hasNulls = true
	}
	b.valid.Put(b.len, valid, n)
	return nil
}

func (b *Builder) appendValues(v *Vector) (err error) {
	switch {
	case b.dict != nil:
		return b.appendText(v)
	case v.Form == I128 || b.form == I128:
		return b.appendWide(v)
	}
	if b.words, err = Resize(b.arena, b.words, b.len+v.Len); err != nil {
		return err
	}
	v.CopyInts(b.words[b.len:])
	b.lo, b.hi = min(b.lo, v.Min), max(b.hi, v.Max)
	return nil
}

func (b *Builder) appendWide(v *Vector) (err error) {
	values := b.scratch.ReadWide(v)
	if b.form != I128 {
		if narrow, ok := b.scratch.Narrow(values); ok {
			return b.appendValues(&narrow)
		}
	}
	if b.wide, err = Resize(b.arena, b.wide, b.len+v.Len); err != nil {
		return err
	}
	if b.form != I128 {
		b.form = I128
		for i, word := range b.words {
			b.wide[i] = Wide(word)
		}
	}
	copy(b.wide[b.len:], values)
	return nil
}

// Narrow returns values as an I64 vector, if they all fit.
func (b *Buffer) Narrow(values []Int128) (Vector, bool) {
	ints := b.Ints(len(values))
	for i, value := range values {
		if !value.FitsInt64() {
			return Vector{}, false
		}
		ints[i] = value.Int64()
	}
	return OfUnboundedInts(ints), true
}

func (b *Builder) appendText(v *Vector) (err error) {
	if b.form != Packed && b.dictionaryPays(v) {
		if b.words, err = Resize(b.arena, b.words, b.len+v.Len); err != nil {
			return err
		}
		return b.dict.Intern(b.words[b.len:], v)
	}
	if b.form != Packed {
		if err := b.dropDictionary(); err != nil {
			return err
		}
	}
	return b.appendPacked(v)
}

func (b *Builder) dictionaryPays(next *Vector) bool {
	const trial = 2 * BatchSize
	distinct := b.dict.Len()
	if distinct+next.Len > maxDictionary {
		return false
	}
	if next.Dict != nil {
		return true
	}
	return b.use == Lasting && (b.len < trial || distinct < b.len/10*9)
}

func (b *Builder) dropDictionary() (err error) {
	coded := b.Vector()
	if b.offsets, err = Resize(b.arena, b.offsets, 1); err != nil {
		return err
	}
	b.form, b.offsets[0] = Packed, 0
	var space Mask
	for start := 0; start < coded.Len && err == nil; start += BatchSize {
		part := coded.Slice(start, min(start+BatchSize, coded.Len), &space)
		err = b.appendPacked(&part)
	}
	return err
}

func (b *Builder) appendPacked(v *Vector) (err error) {
	first, end := len(b.offsets), len(b.text)
	if b.offsets, err = Resize(b.arena, b.offsets, first+v.Len); err != nil {
		return err
	}
	if v.Form == Packed && v.Rows == nil {
		if b.text, err = resizeText(b.arena, b.text, end+textSize(v, 0, v.Len)); err == nil {
			packVector(b.offsets[first:], b.text, end, v, b.scratch)
		}
		return err
	}
	strings := b.scratch.ReadStrings(v)
	if valid := b.scratch.Validity(v); valid != nil {
		strings = blankNulls(b.scratch.Strings(v.Len), strings, valid)
	}
	size := 0
	for _, s := range strings {
		size += len(s)
	}
	if b.text, err = resizeText(b.arena, b.text, end+size); err != nil {
		return err
	}
	pack(b.offsets[first:], b.text, end, strings)
	return nil
}

// blankNulls keeps whatever lies under a NULL from taking up room.
func blankNulls(dst, strings []string, valid Bitmap) []string {
	for i, s := range strings {
		if !valid.Get(i) {
			s = ""
		}
		dst[i] = s
	}
	return dst
}

// pack copies strings into text from position end on, noting where each one ends.
// It returns where the last ends.
func pack(ends []int32, text []byte, end int, strings []string) int {
	for i, s := range strings {
		ends[i] = int32(end)
		end += len(s)
	}
	kernel.Place(text, ends, strings)
	return end
}

// packVector is pack for the rows of v.
func packVector(ends []int32, text []byte, end int, v *Vector, scratch *Buffer) int {
	if v.Form != Packed || v.Rows != nil {
		return pack(ends, text, end, scratch.ReadStrings(v))
	}
	offsets, from := v.Packed()
	shift := int32(end) - offsets[0]
	for i, offset := range offsets[1 : v.Len+1] {
		ends[i] = offset + shift
	}
	return end + copy(text[end:], from[offsets[0]:offsets[v.Len]])
}

var errTooMuchText = sqlerr.New(sqlerr.OutOfMemory, "one task cannot hold more than 2 GiB of text in a column")

func resizeText(arena *Arena, text []byte, size int) ([]byte, error) {
	if size > math.MaxInt32 {
		return text, errTooMuchText
	}
	return Resize(arena, text, size)
}

// Vector returns a view of the rows so far, which lasts until the next change.
func (b *Builder) Vector() Vector {
	var v Vector
	switch {
	case b.form == Packed:
		v = OfPacked(b.offsets, b.text)
	case b.form == I128:
		v = OfWide(b.wide)
	case b.form == F64:
		v = OfFloats(Reinterpret[float64](b.words))
	case b.dict == nil:
		v = OfInts(b.words, min(b.lo, b.hi), b.hi)
	case b.len == 0:
		v = OfStrings(nil)
	default:
		v = OfCodes(b.words, &Dictionary{Entries: b.dict.Entries()})
	}
	if b.hasNulls {
		v.Valid = b.valid
	}
	return v
}
