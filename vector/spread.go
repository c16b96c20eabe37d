package vector

import (
	"math/bits"

	"github.com/volleysql/volley/vector/kernel"
)

// Spread returns a [Transient] column of n rows, in which the rows that places
// names take c's values in turn. The others hold some value of the type, or NULL.
// places has a set bit for each row of c, which is not empty.
func (c *Column) Spread(budget *Budget, places Bitmap, n int) (*Column, error) {
	grown := c.Vector
	grown.Len = n
	memory, err := budget.Alloc(storedSize(&grown, c.Form))
	if err != nil {
		return nil, err
	}
	l, src := &layout{free: memory}, &c.Vector
	out := newColumn(c.Type, budget, memory, byQuery)
	switch c.Form {
	case I8:
		out.Vector = spreadInts[int8](l, src, places, n)
	case I16:
		out.Vector = spreadInts[int16](l, src, places, n)
	case I32:
		out.Vector = spreadInts[int32](l, src, places, n)
	case I64, F64:
		out.Vector = spreadInts[int64](l, src, places, n)
		out.Form = c.Form
	case I128:
		out.Vector = OfWide(scatter(carve[Int128](l, n), Values[Int128](src), places))
	default:
		out.Vector = spreadText(l, src, places, n)
	}
	out.Summary = c.Summary
	out.Summary.Rows, out.Summary.Sorted, out.Summary.Unique = int64(n), false, false
	if c.Valid != nil {
		out.Valid = carve[uint64](l, Words(n))
		spreadBits(out.Valid, c.Valid, places)
		out.Summary.Nulls = int64(n - out.Valid.Count())
	}
	if c.Dict != nil {
		out.Dict = &Dictionary{Entries: l.storeText(&c.Dict.Entries)}
	}
	return out, nil
}

func spreadInts[T kernel.Integer](l *layout, src *Vector, places Bitmap, n int) Vector {
	return OfInts(scatter(carve[T](l, n), Values[T](src), places), src.Min, src.Max)
}

func scatter[T Plain](dst, src []T, places Bitmap) []T {
	const stretch = 4 * BatchSize // filled and then written while it is in cache
	var rows [stretch]uint32
	filler := src[0]
	for start := 0; start < len(dst); start += stretch {
		part := Fill(dst[start:min(start+stretch, len(dst))], filler)
		n := kernel.Select(rows[:], places[start/64:][:Words(len(part))], 0)
		for i, value := range src[:n] {
			part[rows[i]] = value
		}
		src = src[n:]
	}
	return dst
}

func spreadText(l *layout, src *Vector, places Bitmap, n int) Vector {
	srcOffsets, srcText := src.Packed()
	offsets, text := carve[int32](l, n+1), carve[byte](l, len(srcText))
	copy(text, srcText)
	offsets[0] = srcOffsets[0]
	taken := 0
	for w, word := range places {
		ends := offsets[1+64*w : 1+min(64*w+64, n)]
		if word == 0 {
			Fill(ends, srcOffsets[taken])
			continue
		}
		for i := range ends {
			taken += int(word >> (i & 63) & 1)
			ends[i] = srcOffsets[taken]
		}
	}
	return OfPacked(offsets, text)
}

func spreadBits(dst, src, places Bitmap) {
	taken := 0
	for w, word := range places {
		dst[w] = 0
		for ; word != 0; word, taken = word&(word-1), taken+1 {
			if src.Get(taken) {
				dst[w] |= 1 << bits.TrailingZeros64(word)
			}
		}
	}
}
