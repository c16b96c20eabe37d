package kernel

import (
	"encoding/binary"
	"math/bits"
)

// MostNumbers is how many cells [Numbers.Read] takes at a time.
const MostNumbers = 512

// Numbers holds what was read from cells of text. A cell is plain if it has an optional minus, and then up
// to 18 bytes of digits with no needless leading zero, perhaps with a point between two of them. -0 is not plain.
type Numbers struct {
	// Values has each number without its point, and Scales its digits after the point, or -1 if it is not plain.
	// Wholes has its digits before the point, but for a lone zero.
	Values, Scales, Wholes [MostNumbers]int64
}

// Read takes cells that have their start in data in the low half, and their end in the high one. Eight bytes follow the last.
func (n *Numbers) Read(data []byte, cells []uint64, point byte) {
	// The twin reads cells of up to eight bytes, and takes any other for one that is not plain.
	done := numbersTwin(&n.Values[0], data, cells[:min(len(cells), MostNumbers)], uint64(point))
	if lowest, _ := MinMax(n.Scales[:done]); lowest < 0 {
		for i, scale := range n.Scales[:done] {
			if start, end := uint32(cells[i]), uint32(cells[i]>>32); scale < 0 && end-start > 8 {
				n.read(i, data, start, end, point)
			}
		}
	}
	for i := done; i < len(cells); i++ {
		n.read(i, data, uint32(cells[i]), uint32(cells[i]>>32), point)
	}
}

func (n *Numbers) read(i int, data []byte, start, end uint32, point byte) {
	negative := end > start && data[start] == '-'
	if negative {
		start++
	}
	var value uint64
	var scale int
	if size := end - start; size-1 < 8 {
		value, scale = shortNumber(binary.LittleEndian.Uint64(data[start:start+8:start+8]), size, point)
	} else {
		value, scale = longNumber(data[start:end], point)
	}
	if negative {
		if value = -value; value == 0 {
			scale = -1
		}
	}
	n.Values[i], n.Scales[i], n.Wholes[i] = int64(value), int64(scale), 0
	if scale >= 0 && data[start] != '0' {
		n.Wholes[i] = int64(int(end-start) - scale - min(scale, 1))
	}
}

// NotDigits flags the bytes of a word that are above 9. After a byte past ASCII it may flag one too many.
func NotDigits(word uint64) uint64 { return (word + 0x76*eachByte | word) & highBits }

// eightDigits returns the number whose digits are the bytes of word, the lowest byte first.
func eightDigits(word uint64) uint64 {
	word = (word * (1 + 10<<8) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (1 + 100<<16) >> 16) & 0x0000ffff0000ffff
	return word * (1 + 10000<<32) >> 32
}

func shortNumber(word uint64, size uint32, point byte) (value uint64, scale int) {
	word ^= '0' * eachByte
	zeroLeads := word&0xff == 0 && size > 1 && byte(word>>8) < 10
	word <<= (64 - 8*size) & 63
	others := NotDigits(word)
	switch {
	case zeroLeads:
		return 0, -1
	case others == 0:
		return eightDigits(word), 0
	}
	at := uint(bits.TrailingZeros64(others)-7) & 63
	if scale = 7 - int(at/8); others&(others-1) != 0 || byte(word>>at) != point^'0' || scale == 0 || scale == int(size)-1 {
		return 0, -1
	}
	below := uint64(1)<<at - 1
	return eightDigits(word&below<<8 | word&^(below<<8|0xff)), scale
}

func longNumber(text []byte, point byte) (value uint64, scale int) {
	if len(text) == 0 || len(text) > 18 || text[0] == '0' && text[1] != point {
		return 0, -1
	}
	for i, c := range text {
		switch {
		case c-'0' < 10:
			value = value*10 + uint64(c-'0')
		case c != point || scale != 0 || i == 0 || i == len(text)-1:
			return 0, -1
		default:
			scale = len(text) - 1 - i
		}
	}
	return value, scale
}
