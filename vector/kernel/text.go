package kernel

import "encoding/binary"

// Place copies each string into dst at its position, and moves the position past it.
func Place(dst []byte, at []int32, strings []string) {
	at = at[:len(strings)]
	for i := placeTwin(dst, at, strings); i < len(strings); i++ {
		at[i] += int32(copy(dst[at[i]:], strings[i]))
	}
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// SwapCase changes the case of the 26 ASCII letters that begin at first, and reports whether all of text is ASCII.
func SwapCase(text []byte, first byte) (isASCII bool) {
	// Adding sets the high bit of a byte that has reached the first letter, or passed the last.
	reach, pass := uint64(0x80-first)*eachByte, uint64(0x80-first-26)*eachByte
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word &^ highBits
		binary.LittleEndian.PutUint64(text, word^((low+reach)&^(low+pass)&^word&highBits)>>2)
		seen |= word
	}
	for i, b := range text {
		if seen |= uint64(b); b-first < 26 {
			text[i] ^= 'a' - 'A'
		}
	}
	return seen&highBits == 0
}

// CountStops counts the bytes that a JSON string has to escape: quotes, backslashes and control characters.
func CountStops(text []byte) int {
	done, count := countStopsTwin(text)
	for _, b := range text[done:] {
		if b < ' ' || b == '"' || b == '\\' {
			count++
		}
	}
	return count
}
