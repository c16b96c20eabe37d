package group

import (
	"math"

	"github.com/volleysql/volley/vector"
)

// word is one int64 of every group's key. A key column takes one word, one more
// if it may be wide, and one more once it has held a NULL.
type word struct {
	stored []int64 // by group
	lo, hi int64   // bound stored and input
	input  []int64 // by row of the current batch
	buf    *vector.Buffer

	base, span int64 // the values that the direct index has room for
}

func newWord(arena *vector.Arena) *word {
	return &word{lo: math.MaxInt64, hi: math.MinInt64, buf: arena.Buffer()}
}

func (w *word) set(input []int64, lo, hi int64) {
	w.input, w.lo, w.hi = input, min(w.lo, lo), max(w.hi, hi)
}

// keyColumn turns one key column into words and back.
type keyColumn struct {
	typ               vector.Type
	value, high, null *word
	texts             *vector.Interner
	filler            int64 // the value word of a NULL
	out               *vector.Buffer
}

func (t *Table) newKeyColumn(typ vector.Type) *keyColumn {
	k := &keyColumn{typ: typ, value: t.addWord(), out: t.arena.Buffer()}
	if typ.MayBeWide() {
		k.high = t.addWord()
	}
	if typ.Lane() == vector.TextLane {
		k.texts = vector.NewInterner(t.arena)
	}
	return k
}

func (k *keyColumn) encode(t *Table, v *vector.Vector) error {
	buf := k.value.buf
	switch {
	case k.texts != nil:
		ids := buf.Ints(v.Len)
		if err := k.texts.Intern(ids, v); err != nil {
			return err
		}
		k.value.set(ids, 0, int64(k.texts.Len()-1))
	case v.Form == vector.I128:
		k.encodeWide(buf.ReadWide(v))
	case v.Form == vector.F64:
		k.value.set(buf.ReadKeys(v), math.MinInt64, math.MaxInt64)
	default:
		k.value.set(buf.ReadInts(v), v.Min, v.Max)
		if k.high != nil {
			k.high.set(vector.Fill(k.high.buf.Ints(v.Len), 0), 0, 0)
		}
	}
	if v.Valid == nil && k.null == nil {
		return nil
	}
	return k.encodeNulls(t, buf.Validity(v))
}

// encodeWide leaves the high word zero for any value that fits the low one.
func (k *keyColumn) encodeWide(values []vector.Int128) {
	low, high := k.value.buf.Ints(len(values)), k.high.buf.Ints(len(values))
	for i, value := range values {
		low[i], high[i] = value.Int64(), value.Hi^value.Int64()>>63
	}
	k.value.set(low, math.MinInt64, math.MaxInt64)
	k.high.set(high, math.MinInt64, math.MaxInt64)
}

func (k *keyColumn) encodeNulls(t *Table, valid vector.Bitmap) (err error) {
	n := len(k.value.input)
	if k.null == nil {
		k.null, k.filler = t.addWord(), k.value.input[0]
		if k.null.stored, err = vector.MakeZeroed[int64](t.arena, t.groups); err != nil {
			return err
		}
		t.stale = true
	}
	flags := vector.Fill(k.null.buf.Ints(n), 0)
	k.null.set(flags, 0, 1)
	if valid == nil {
		return nil
	}
	values := k.value.buf.Ints(n)
	copy(values, k.value.input)
	k.value.set(values, k.filler, k.filler)
	for i := range flags {
		if !valid.Get(i) {
			flags[i], values[i] = 1, k.filler
			if k.high != nil {
				k.high.input[i] = 0
			}
		}
	}
	return nil
}

// decode returns the keys of groups start to end.
func (k *keyColumn) decode(start, end int) vector.Vector {
	values := k.value.stored[start:end]
	var v vector.Vector
	switch {
	case k.texts != nil:
		entries, rows := k.texts.Entries(), k.value.buf.Rows(len(values))
		for i, id := range values {
			rows[i] = uint32(id)
		}
		if entries.Len <= len(values)/2 {
			v = vector.OfCodes(values, &vector.Dictionary{Entries: entries})
		} else {
			picked := entries.Pick(rows)
			v = vector.OfStrings(k.out.ReadStrings(&picked))
		}
	case k.high != nil && k.high.lo != k.high.hi:
		wide := k.out.Wide(len(values))
		for i, low := range values {
			wide[i] = vector.Int128{Lo: uint64(low), Hi: k.high.stored[start+i] ^ low>>63}
		}
		v = vector.OfWide(wide)
	case k.typ.Lane() == vector.FloatLane:
		v = floatsFromKeys(k.out, values)
	default:
		v = vector.OfInts(values, k.value.lo, k.value.hi)
	}
	if k.null != nil {
		v.Valid = k.out.Mask.Empty(len(values))
		for i, flag := range k.null.stored[start:end] {
			v.Valid[i>>6] |= uint64(1-flag) << (i & 63)
		}
	}
	return v
}

func floatsFromKeys(buf *vector.Buffer, keys []int64) vector.Vector {
	floats := buf.Floats(len(keys))
	for i, key := range keys {
		floats[i] = vector.FloatFromKey(key)
	}
	return vector.OfFloats(floats)
}

func (k *keyColumn) reset() {
	if k.texts != nil {
		k.texts.Reset()
		k.filler = 0
	}
}
