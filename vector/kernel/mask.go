package kernel

import "math/bits"

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// block returns the values that word w of a mask covers.
func block[T Integer](values []T, w int) []T { return values[w*64 : min(w*64+64, len(values))] }

// RangeMask keeps the values from lo to hi, where lo <= hi.
func RangeMask[T Integer](mask []uint64, values []T, lo, hi T) {
	span := uint64(int64(hi) - int64(lo))
	for w, word := range mask {
		if word == 0 {
			continue
		}
		var keep uint64
		for i, v := range block(values, w) {
			keep |= bit(uint64(int64(v)-int64(lo)) <= span) << (i & 63)
		}
		mask[w] = word & keep
	}
}

// LessMask keeps the rows where a < b, or where it is not so if negate is set.
func LessMask[T Integer](mask []uint64, a, b []T, negate bool) {
	for w, word := range mask {
		if word == 0 {
			continue
		}
		var keep uint64
		right := block(b, w)
		for i, v := range block(a, w) {
			keep |= bit(v < right[i]) << (i & 63)
		}
		mask[w] = word & (keep ^ -bit(negate))
	}
}

// EqualMask keeps the rows where a == b, or where it is not so if negate is set.
func EqualMask[T Integer](mask []uint64, a, b []T, negate bool) {
	for w, word := range mask {
		if word == 0 {
			continue
		}
		var keep uint64
		right := block(b, w)
		for i, v := range block(a, w) {
			keep |= bit(v == right[i]) << (i & 63)
		}
		mask[w] = word & (keep ^ -bit(negate))
	}
}

// MemberMask keeps each value v for which set has bit v-base. A value outside
// the set's bits is dropped. set is not empty, and has fewer than 2^31 bits.
func MemberMask[T Integer](mask []uint64, values []T, set []uint64, base int64) {
	for w, word := range mask {
		if word == 0 {
			continue
		}
		var keep uint64
		for i, v := range block(values, w) {
			if at := uint64(int64(v) - base); at>>6 < uint64(len(set)) {
				keep |= set[at>>6] >> (at & 63) & 1 << (i & 63)
			}
		}
		mask[w] = word & keep
	}
}

// BloomProbe returns the word of a Bloom filter with 2^(64-shift) words that
// key falls in, and the bits that it sets there.
func BloomProbe(key int64, shift uint) (word, pattern uint64) {
	hash := (uint64(key) ^ uint64(key)>>32) * multiplierA
	return hash >> (shift & 63), 1<<(hash>>20&63) | 1<<(hash>>26&63) | 1<<(hash>>32&63)
}

// BloomMask keeps the keys that filter may hold. Its length is a power of two, at least 2.
func BloomMask(mask []uint64, keys []int64, filter []uint64) {
	shift := uint(bits.LeadingZeros64(uint64(len(filter))) + 1)
	for w, word := range mask {
		if word == 0 {
			continue
		}
		var keep uint64
		for i, key := range block(keys, w) {
			at, pattern := BloomProbe(key, shift)
			keep |= bit(filter[at]&pattern == pattern) << (i & 63)
		}
		mask[w] = word & keep
	}
}

// Select writes base plus the position of each set bit, and returns how many
// there are. dst has room for them; the rest of it may be overwritten.
func Select(dst []uint32, mask []uint64, base uint32) int {
	n := 0
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			dst[n] = base + uint32(w*64+bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}
