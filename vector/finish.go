package vector

import (
	"math"
	"math/bits"

	"github.com/volleysql/volley/vector/kernel"
)

// Finish returns the rows so far as a column in the narrowest form that holds
// them, and resets the builder. order, if not nil, is the permutation to store
// them in.
func (b *Builder) Finish(order []uint32) (*Column, error) {
	defer b.Reset()
	nulls := b.settleNulls()
	if b.dict != nil && b.form != Packed && !b.keepsDictionary() {
		if err := b.dropDictionary(); err != nil {
			return nil, err
		}
	}
	src := b.Vector()
	form := src.Form
	if form == I64 {
		if src.Dict == nil {
			src.Min, src.Max = kernel.MinMax(b.words)
		}
		form = narrowestForm(src.Min, src.Max)
		form += Form(wobble(src.Max+int64(b.len), int(I64-form)+1))
	}
	memory, err := b.arena.budget.Alloc(storedSize(&src, form))
	if err != nil {
		return nil, err
	}
	if order != nil {
		src = src.Pick(order)
	}
	col := newColumn(b.typ, b.arena.budget, memory, [...]holder{Transient: byQuery, Lasting: byTable}[b.use])
	col.Vector = (&layout{free: memory, scratch: b.scratch}).store(&src, form)
	col.Summary = summarize(&col.Vector, nulls, b.use, b.scratch)
	return col, nil
}

func (b *Builder) keepsDictionary() bool {
	const alwaysWorthIt = 256
	distinct := b.dict.Len()
	return distinct > 0 && (distinct <= alwaysWorthIt || distinct <= b.len/2) && wobble(int64(b.len+distinct), 3) == 0
}

// settleNulls counts the NULLs, and puts a real value under each so that it widens no range.
func (b *Builder) settleNulls() int {
	if !b.hasNulls {
		return 0
	}
	if tail := b.len % 64; tail != 0 {
		b.valid[b.len/64] &= 1<<tail - 1
	}
	nulls := b.len - b.valid.Count()
	b.hasNulls = nulls > 0
	if b.form != I64 {
		return nulls
	}
	var filler int64
	for w, word := range b.valid {
		if word != 0 {
			filler = b.words[w*64+bits.TrailingZeros64(word)]
			break
		}
	}
	for w, word := range b.valid {
		for missing := ^word; missing != 0; missing &= missing - 1 {
			if row := w*64 + bits.TrailingZeros64(missing); row < b.len {
				b.words[row] = filler
			}
		}
	}
	return nulls
}

func narrowestForm(lo, hi int64) Form {
	switch {
	case lo >= math.MinInt8 && hi <= math.MaxInt8:
		return I8
	case lo >= math.MinInt16 && hi <= math.MaxInt16:
		return I16
	case lo >= math.MinInt32 && hi <= math.MaxInt32:
		return I32
	}
	return I64
}

const alignment = 64 // of each of a column's buffers, as Arrow recommends

func storedSize(v *Vector, form Form) int {
	size := roundUp(v.Len*formSizes[form], alignment)
	if form == Packed {
		_, text := v.Packed()
		size = roundUp((v.Len+1)*formSizes[form], alignment) + roundUp(len(text), alignment)
	}
	if v.Valid != nil {
		size += roundUp(8*Words(v.Len), alignment)
	}
	if v.Dict != nil {
		size += storedSize(&v.Dict.Entries, Packed)
	}
	return size
}

// layout writes a column's buffers one after another into its memory.
type layout struct {
	free    []byte
	scratch *Buffer
}

func carve[T Plain](l *layout, n int) []T {
	size := n * sizeOf[T]()
	part := l.free[:size:size]
	l.free = l.free[roundUp(size, alignment):]
	return Reinterpret[T](part)
}

func (l *layout) store(src *Vector, form Form) Vector {
	var out Vector
	switch form {
	case I8:
		out = storeInts[int8](l, src)
	case I16:
		out = storeInts[int16](l, src)
	case I32:
		out = storeInts[int32](l, src)
	case I64, F64:
		out = storeInts[int64](l, src)
		out.Form = form
	case I128:
		values := carve[Int128](l, src.Len)
		src.eachBatch(func(start int, part *Vector) { copy(values[start:], l.scratch.ReadWide(part)) })
		out = OfWide(values)
	default:
		out = l.storeText(src)
	}
	if src.Valid != nil {
		out.Valid = carve[uint64](l, Words(src.Len))
		src.eachBatch(func(start int, part *Vector) { copy(out.Valid[start/64:], l.scratch.Validity(part)) })
	}
	if src.Dict != nil {
		out.Dict = &Dictionary{Entries: l.storeText(&src.Dict.Entries)}
	}
	return out
}

func storeInts[T kernel.Integer](l *layout, src *Vector) Vector {
	values := carve[T](l, src.Len)
	if src.Rows == nil {
		kernel.Narrow(values, Values[int64](src))
	} else {
		src.eachBatch(func(start int, part *Vector) {
			kernel.Narrow(values[start:start+part.Len], l.scratch.ReadInts(part))
		})
	}
	return OfInts(values, src.Min, src.Max)
}

func (l *layout) storeText(src *Vector) Vector {
	srcOffsets, srcText := src.Packed()
	offsets, text := carve[int32](l, src.Len+1), carve[byte](l, len(srcText))
	if src.Rows == nil {
		copy(offsets, srcOffsets)
		copy(text, srcText)
		return OfPacked(offsets, text)
	}
	offsets[0] = 0
	src.eachBatch(func(start int, part *Vector) {
		pack(offsets[start+1:], text, int(offsets[start]), l.scratch.ReadStrings(part))
	})
	return OfPacked(offsets, text)
}

func (v *Vector) eachBatch(visit func(start int, part *Vector)) {
	var part Vector
	for start := 0; start < v.Len; start += BatchSize {
		part = v.Slice(start, min(start+BatchSize, v.Len), nil) // aligned, so validity is never shifted
		visit(start, &part)
	}
}
