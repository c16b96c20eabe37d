// Package order sorts rows, within memory or beyond it, and divides them into
// ranges. It orders them by one 64-bit word at a time, with a radix sort, and
// goes on to the next word only among ties. Rows that tie on every key keep their order.
package order

import (
	"encoding/binary"
	"math"

	"github.com/volleysql/volley/vector"
)

// Key is one term of an ordering.
type Key struct {
	Column     int
	Descending bool
	NullsFirst bool
}

const signBit = 1 << 63

// textPerWord bytes of a string go into each word, above a byte that says how many were left.
const textPerWord = 7

// Reversed returns the term that gives the opposite order.
func (k Key) Reversed() Key {
	return Key{Column: k.Column, Descending: !k.Descending, NullsFirst: !k.NullsFirst}
}

func (k Key) flip() uint64 {
	if k.Descending {
		return math.MaxUint64
	}
	return 0
}

// words writes word number depth of each row of v, such that rows whose earlier
// words are equal compare as their words do. It ignores NULLs.
func (k Key) words(dst []uint64, v *vector.Vector, depth int, buf *vector.Buffer) {
	flip := k.flip()
	switch {
	case v.Lane() == vector.TextLane:
		for i, s := range buf.ReadStrings(v) {
			dst[i] = textWord(s[min(depth*textPerWord, len(s)):]) ^ flip
		}
	case v.Form == vector.I128:
		// The first word is the one that a narrower form would give, or else at the limit.
		for i, wide := range buf.ReadWide(v) {
			dst[i] = [...]uint64{uint64(wide.Clamp()) ^ signBit, uint64(wide.Hi) ^ signBit, wide.Lo}[depth] ^ flip
		}
	default:
		for i, key := range buf.ReadKeys(v) {
			dst[i] = uint64(key) ^ signBit ^ flip
		}
	}
}

func textWord(s string) (word uint64) {
	if len(s) > textPerWord {
		return binary.BigEndian.Uint64([]byte(s[:8]))&^math.MaxUint8 | (textPerWord + 1)
	}
	for i := range len(s) {
		word |= uint64(s[i]) << (56 - 8*i)
	}
	return word | uint64(len(s))
}

// continues reports whether rows that tie on a word may differ in the next one.
func (k Key) continues(v *vector.Vector, word uint64, depth int) bool {
	if word ^= k.flip(); v.Lane() == vector.TextLane {
		return byte(word) > textPerWord
	}
	return v.Form == vector.I128 && (depth == 1 || depth == 0 && (word == 0 || word == math.MaxUint64))
}

// Prefixes returns a word for each row of v that follows from its value alone,
// and never descends along the ordering. The result lives in out.
func (k Key) Prefixes(v *vector.Vector, out, scratch *vector.Buffer) []uint64 {
	prefixes := out.Hashes(v.Len)
	k.words(prefixes, v, 0, scratch)
	if valid := scratch.Validity(v); valid != nil {
		for i := range prefixes {
			switch {
			case valid.Get(i):
			case k.NullsFirst:
				prefixes[i] = 0
			default:
				prefixes[i] = math.MaxUint64
			}
		}
	}
	return prefixes
}

// Compare orders two values.
func (k Key) Compare(x, y vector.Value) int {
	order := x.Compare(y)
	if x.Null != y.Null && !k.NullsFirst || x.Null == y.Null && k.Descending {
		return -order
	}
	return order
}

// compareRows orders row i of a against row j of b. It is for a few rows only.
func compareRows(keys []Key, a []vector.Vector, i int, b []vector.Vector, j int) int {
	for _, key := range keys {
		if order := key.Compare(a[key.Column].Value(i), b[key.Column].Value(j)); order != 0 {
			return order
		}
	}
	return 0
}
