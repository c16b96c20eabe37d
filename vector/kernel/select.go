package kernel

import "math/bits"

// Tables for the twins of Select: the positions of the set bits of each byte, and the numbers below 64.
var bytePositions, ascending = func() (positions [256][8]uint8, numbers [64]uint8) {
	for b := range positions {
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			positions[b][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	for i := range numbers {
		numbers[i] = uint8(i)
	}
	return positions, numbers
}()

// Select writes base plus the position of each set bit, and returns how many
// there are. dst has room for them; the rest of it may be overwritten.
func Select(dst []uint32, mask []uint64, base uint32) int {
	w, n := selectTwin(dst, mask, int(base), &bytePositions, &ascending)
	for ; w < len(mask); w++ {
		for word := mask[w]; word != 0; word &= word - 1 {
			dst[n] = base + uint32(w*64+bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}
