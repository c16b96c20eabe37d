package kernel

import (
	"math"
	"math/bits"
	"unsafe"
)

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// block returns the values that word w of a mask covers.
func block[T Integer](values []T, w int) []T { return values[w*64 : min(w*64+64, len(values))] }

// within returns the words of mask that a twin may take for n values. A twin
// reads the values whose bits are set, so a stray bit must not reach it.
func within(mask []uint64, n int) []uint64 {
	words := n / 64
	if words < len(mask) && mask[words]>>(n&63) == 0 {
		words++
	}
	return mask[:min(words, len(mask))]
}

// RangeMask keeps the values from lo to hi, where lo <= hi.
func RangeMask[T Integer](mask []uint64, values []T, lo, hi T) {
	span := uint64(int64(hi) - int64(lo))
	done := rangeTwin(within(mask, len(values)), start(values), len(values), sizeOf[T](), int64(lo), int64(span))
	for w := done; w < len(mask); w++ {
		word := mask[w]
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
	n, flip := min(len(a), len(b)), -bit(negate)
	done := lessTwin(within(mask, n), start(a), start(b), n, sizeOf[T](), flip)
	for w := done; w < len(mask); w++ {
		word := mask[w]
		if word == 0 {
			continue
		}
		var keep uint64
		right := block(b, w)
		for i, v := range block(a, w) {
			keep |= bit(v < right[i]) << (i & 63)
		}
		mask[w] = word & (keep ^ flip)
	}
}

// EqualMask keeps the rows where a == b, or where it is not so if negate is set.
func EqualMask[T Integer](mask []uint64, a, b []T, negate bool) {
	n, flip := min(len(a), len(b)), -bit(negate)
	done := equalTwin(within(mask, n), start(a), start(b), n, sizeOf[T](), flip)
	for w := done; w < len(mask); w++ {
		word := mask[w]
		if word == 0 {
			continue
		}
		var keep uint64
		right := block(b, w)
		for i, v := range block(a, w) {
			keep |= bit(v == right[i]) << (i & 63)
		}
		mask[w] = word & (keep ^ flip)
	}
}

// MemberMask keeps each value v for which set has bit v-base. A value outside
// the set's bits is dropped. set is not empty, and has fewer than 2^31 bits.
func MemberMask[T Integer](mask []uint64, values []T, set []uint64, base int64) {
	done := memberWords(within(mask, len(values)), values, set, base)
	for w := done; w < len(mask); w++ {
		word := mask[w]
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

// memberWords puts the set in the shape that a twin needs, and returns the words that the twin did.
func memberWords[T Integer](mask []uint64, values []T, set []uint64, base int64) int {
	size, last := sizeOf[T](), int64(len(set))*64-1
	switch {
	case !Vectorized():
		return 0
	case size == 1:
		var byByte [4]uint64
		for i := range byByte {
			byByte[i] = bitsFrom(set, uint64(int64(int8(64*i))-base))
		}
		return memberByteTwin(mask, start(values), len(values), &byByte)
	case size < 8: // subtracted in 32 bits, where no value may wrap round into the set
		if base != int64(int32(base)) {
			return 0
		}
		last = min(last, math.MaxInt32-base)
	}
	var padded [16]uint64
	if len(set) < len(padded) {
		copy(padded[:], set)
		set = padded[:]
	}
	return memberTwin(mask, start(values), len(values), size, &set[0], base, last)
}

// bitsFrom returns the 64 bits of set that begin at a position, with zeros for those outside it.
func bitsFrom(set []uint64, at uint64) (word uint64) {
	if low := at >> 6; low < uint64(len(set)) {
		word = set[low] >> (at & 63)
	}
	if high := (at + 64) >> 6; high < uint64(len(set)) {
		word |= set[high] << (64 - at&63)
	}
	return word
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
	done := bloomTwin(within(mask, len(keys)), unsafe.SliceData(keys), len(keys), &filter[0], shift)
	for w := done; w < len(mask); w++ {
		word := mask[w]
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
