package order

import (
	"math"
	"math/bits"

	"github.com/volleysql/volley/vector"
)

// term is one step of a sort: a key, or some neighbouring keys whose ranges fit in one word together.
type term struct {
	Key
	fields []field
}

// field is a key whose values are the numbers from 0 to most, in their order.
type field struct {
	Key
	values vector.Vector // integers, or codes
	ranks  []uint32      // by code
	lo     int64
	most   uint64
}

func termsOf(arena *vector.Arena, cols []vector.Vector, n int, keys []Key) (terms []term, _ error) {
	free := 0 // bits of the last term's word
	for _, key := range keys {
		v := &cols[key.Column]
		f := field{Key: key, values: v.Codes(), lo: v.Min, most: uint64(v.Max - v.Min)}
		if v.Form > vector.I64 || f.most == math.MaxUint64 || v.Dict != nil && v.Dict.Entries.Len > n/2 {
			terms, free = append(terms, term{Key: key}), 0
			continue
		}
		if v.Dict != nil {
			if err := f.rank(arena, &v.Dict.Entries); err != nil {
				return nil, err
			}
		}
		if f.width() > free || len(terms) == 0 || terms[len(terms)-1].fields == nil {
			terms, free = append(terms, term{Key: key}), 64
		}
		last := &terms[len(terms)-1]
		last.fields, free = append(last.fields, f), free-f.width()
	}
	return terms, nil
}

// rank numbers a dictionary's entries in their order, equal ones alike.
func (f *field) rank(arena *vector.Arena, entries *vector.Vector) error {
	sorted, err := Sort(arena, []vector.Vector{*entries}, entries.Len, []Key{{}}, entries.Len, func() error { return nil })
	if err != nil {
		return err
	}
	if f.ranks, err = vector.Make[uint32](arena, entries.Len); err != nil {
		return err
	}
	f.lo, f.most = 0, 0
	for i, code := range sorted {
		if i > 0 && entries.StoredText(int(code)) != entries.StoredText(int(sorted[i-1])) {
			f.most++
		}
		f.ranks[code] = uint32(f.most)
	}
	return nil
}

func (f *field) width() int {
	if f.values.Valid != nil {
		return bits.Len64(f.most + 1)
	}
	return bits.Len64(f.most)
}

// appendTo shifts each word up, and puts the field of its row in the low bits.
func (f *field) appendTo(words []uint64, rows []uint32, buf *vector.Buffer) {
	picked := f.values.Pick(rows)
	values := buf.Ints(len(words))
	picked.CopyInts(values)
	if f.ranks != nil {
		for i, code := range values {
			values[i] = int64(f.ranks[code])
		}
	}
	flip, width := f.flip(), uint(f.width())
	offset := -(uint64(f.lo) ^ flip) + f.most&flip
	null := f.most + 1
	if f.values.Valid != nil && f.NullsFirst {
		offset, null = offset+1, 0
	}
	for i, value := range values {
		words[i] = words[i]<<width | (uint64(value) ^ flip + offset)
	}
	for i := 0; f.values.Valid != nil && i < len(rows); i++ {
		if !f.values.Valid.Get(int(rows[i])) {
			words[i] = words[i]>>width<<width | null
		}
	}
}
