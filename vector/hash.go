package vector

import (
	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/vector/kernel"
)

// nullKey stands for NULL when hashing.
const nullKey = 0x2545F4914F6CDD1D

// Hash writes a hash of each row of v. It follows from the logical value alone,
// whatever the form, and is the same in every process.
func Hash(dst []uint64, v *Vector, scratch *Buffer) {
	kernel.Hash(dst, HashKeys(v, scratch))
}

// HashRows writes a hash of the given columns of each row of b.
func HashRows(dst []uint64, b *Batch, cols []int, scratch *Buffer) {
	if len(cols) == 0 {
		clear(dst)
		return
	}
	Hash(dst, &b.Cols[cols[0]], scratch)
	for _, col := range cols[1:] {
		kernel.HashMore(dst, HashKeys(&b.Cols[col], scratch))
	}
}

// HashKeys returns an integer for each row of v, equal for equal values. A value
// in the integer lane that fits an int64 is its own key.
func HashKeys(v *Vector, scratch *Buffer) []int64 {
	var keys []int64
	switch {
	case v.Lane() == TextLane:
		strings := scratch.ReadStrings(v)
		keys = scratch.Ints(v.Len)
		for i, s := range strings {
			keys[i] = int64(xxh3.HashString(s))
		}
	case v.Form == I128:
		keys = scratch.Ints(v.Len)
		for i, wide := range scratch.ReadWide(v) {
			keys[i] = wide.Int64() + (wide.Hi-wide.Int64()>>63)*nullKey
		}
	default:
		keys = scratch.ReadKeys(v)
	}
	valid := scratch.Validity(v)
	if valid == nil {
		return keys
	}
	patched := scratch.Ints(v.Len)
	for i, key := range keys {
		if !valid.Get(i) {
			key = nullKey
		}
		patched[i] = key
	}
	return patched
}
