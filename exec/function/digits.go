package function

import (
	"encoding/binary"
	"math/bits"
)

// eightDigits returns the decimal digits of x, which is below 1e8, one in each byte, the first lowest.
// Each step halves every group at once, dividing by a multiplication.
func eightDigits(x uint64) uint64 {
	fours := x/1e4 | x%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return tens | (twos-10*tens)<<8
}

// appendScaled appends x/10^scale as Int128.AppendDecimal does, eight digits at a time. scale is at most 18.
func appendScaled(dst []byte, x int64, scale int) []byte {
	const zeros = 0x3030303030303030
	var digits [24]byte
	magnitude, first := uint64(max(x, -x)), len(digits)
	for at := 16; at >= 0; at -= 8 {
		var word uint64
		if magnitude != 0 {
			word, magnitude = eightDigits(magnitude%1e8), magnitude/1e8
			first = at + bits.TrailingZeros64(word)/8
		}
		binary.LittleEndian.PutUint64(digits[at:], word|zeros)
	}
	if x < 0 {
		dst = append(dst, '-')
	}
	point := len(digits) - scale
	if dst = append(dst, digits[min(first, point-1):point]...); scale > 0 {
		dst = append(append(dst, '.'), digits[point:]...)
	}
	return dst
}
