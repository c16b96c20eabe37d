package eval_test

import (
	"math"
	"slices"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// table is a few distinct rows. Batches repeat them, so the reference runs once for each.
type table [][]vector.Value

func (g *generator) table() table {
	rows := make(table, 24)
	for i := range rows {
		rows[i] = make([]vector.Value, len(schema))
	}
	for c, t := range schema {
		nulls, extremes, constant := pick(g, 0, 0, 0, 20, 20, 100), pick(g, 0, 0, 10, 80), g.oneIn(10)
		for _, row := range rows {
			switch row[c] = g.value(t, g.IntN(100) < extremes); {
			case g.IntN(100) < nulls:
				row[c] = vector.NullValue
			case constant:
				row[c] = rows[0][c]
			}
		}
	}
	return rows
}

// draw returns row numbers for a batch, from among the given ones.
func (g *generator) draw(among []int) []int {
	n := pick(g, 1, 2, 63, 64, 65, 128, 1+g.IntN(200), 1+g.IntN(200), 1+g.IntN(200))
	if g.oneIn(25) {
		n = vector.BatchSize - g.IntN(2)
	}
	rows := make([]int, n)
	for i := range rows {
		rows[i] = pick(g, among...)
	}
	return rows
}

// batch lays out the given rows of a table, each column in some form. Lazy
// columns store the whole table, with the rows that were left out.
func (g *generator) batch(data table, rows []int) *vector.Batch {
	batch := &vector.Batch{Len: len(rows)}
	var selections [2][]uint32
	for _, row := range rows {
		selections[0] = append(selections[0], uint32(row))
		selections[1] = append(selections[1], uint32(row+len(data)))
	}
	for c, t := range schema {
		var values []vector.Value
		if g.oneIn(3) {
			for _, row := range slices.Concat(data, data) {
				values = append(values, row[c])
			}
			stored := g.store(t, values)
			batch.Cols = append(batch.Cols, stored.Pick(pick(g, selections[:]...)))
			continue
		}
		skipped := pick(g, 0, 0, 5, 64)
		values = slices.Repeat([]vector.Value{data[0][c]}, skipped)
		for _, row := range rows {
			values = append(values, data[row][c])
		}
		stored := g.store(t, append(values, data[0][c]))
		batch.Cols = append(batch.Cols, stored.Slice(skipped, len(values), new(vector.Mask)))
	}
	return batch
}

// store returns values in a random form, with something troublesome under the NULLs.
func (g *generator) store(t vector.Type, values []vector.Value) vector.Vector {
	valid := slices.Repeat(vector.Bitmap{math.MaxUint64}, vector.Words(len(values)))
	hidden, hasNulls := g.value(t, g.oneIn(2)), false
	for i := range values {
		if values[i].Null {
			values[i], hasNulls = hidden, true
			valid.Clear(i)
		}
	}
	var v vector.Vector
	switch t.Lane() {
	case vector.TextLane:
		v = g.storeText(values)
	case vector.FloatLane:
		v = vector.FromValues(t, values)
	case vector.IntLane:
		v = g.storeInts(t, values)
	}
	if hasNulls || g.oneIn(8) {
		v.Valid = valid
	}
	return v
}

func (g *generator) storeInts(t vector.Type, values []vector.Value) vector.Vector {
	if slices.ContainsFunc(values, func(v vector.Value) bool { return !v.Int.FitsInt64() }) || t.MayBeWide() && g.oneIn(4) {
		return vector.FromValues(t, values)
	}
	ints := make([]int64, len(values))
	for i, v := range values {
		ints[i] = v.Int.Int64()
	}
	return g.inSomeWidth(ints, g.oneIn(4))
}

// inSomeWidth stores ints in a width that holds them. Loose bounds are those of the width.
func (g *generator) inSomeWidth(ints []int64, loose bool) vector.Vector {
	lo, hi := slices.Min(ints), slices.Max(ints)
	for width, store := range []func([]int64, int64, int64) vector.Vector{narrowed[int8], narrowed[int16], narrowed[int32], narrowed[int64]} {
		least := int64(-1) << (8<<width - 1)
		if lo < least || hi > ^least || width < 3 && g.oneIn(3) {
			continue
		}
		if loose {
			lo, hi = least, ^least
		}
		return store(ints, lo, hi)
	}
	panic("64 bits hold every int64")
}

func narrowed[T kernel.Integer](ints []int64, lo, hi int64) vector.Vector {
	values := make([]T, len(ints))
	for i, n := range ints {
		values[i] = T(n)
	}
	return vector.OfInts(values, lo, hi)
}

func packed(strings []string) vector.Vector {
	offsets, bytes := []int32{0}, []byte{}
	for _, s := range strings {
		bytes = append(bytes, s...)
		offsets = append(offsets, int32(len(bytes)))
	}
	return vector.OfPacked(offsets, bytes)
}

// lastingDictionaries stay from batch to batch. Each repeats the vocabulary, and one is longer than a batch.
var lastingDictionaries = []*vector.Dictionary{
	{Entries: packed(vocabulary)},
	{Entries: vector.OfStrings(slices.Repeat(vocabulary, 2))},
	{Entries: packed(slices.Repeat(vocabulary, vector.BatchSize/len(vocabulary)+1))},
}

func (g *generator) storeText(values []vector.Value) vector.Vector {
	strings := make([]string, len(values))
	for i, v := range values {
		strings[i] = v.Text
	}
	dict, entries := pick(g, lastingDictionaries...), vocabulary
	switch g.IntN(6) {
	case 0:
		return vector.OfStrings(strings)
	case 1, 2:
		return packed(strings)
	case 3:
		entries = slices.Clone(vocabulary)
		g.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		dict = &vector.Dictionary{Entries: packed(entries)}
	}
	codes := make([]int64, len(strings))
	for i, s := range strings {
		codes[i] = int64(slices.Index(entries, s) + len(entries)*g.IntN(dict.Entries.Len/len(entries)))
	}
	v := g.inSomeWidth(codes, false)
	v.Dict = dict
	return v
}
