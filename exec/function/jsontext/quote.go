package jsontext

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// After a backslash, each of escapeLetters stands for the byte at its position in escapedBytes.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

// plainEnd returns the position of the first byte from at on that a JSON string must escape, or len(s).
func plainEnd(s string, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(s); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(s[at : at+8]))
		// Subtracting borrows from a byte that is zero, or below a space.
		if found := (((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones) | (word - ' '*ones)) &^ word & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(s) && s[at] >= ' ' && s[at] != '"' && s[at] != '\\' {
		at++
	}
	return at
}

var isPlain = func() (plain [256]bool) {
	for b := range plain {
		plain[b] = b >= ' ' && b != '"' && b != '\\'
	}
	return plain
}()

// shortEnd is plainEnd for the first few bytes. Names are short and alike from row to row, so
// the processor guesses where this loop ends, and goes on without waiting as it must for a word's result.
func shortEnd(s string, at int) int {
	for end := min(at+12, len(s)); at < end && isPlain[s[at]]; {
		at++
	}
	return at
}

// IsPlain reports whether text needs no escapes within a JSON string.
func IsPlain(text string) bool { return plainEnd(text, 0) == len(text) }

// AppendQuoted appends text as a JSON string.
func AppendQuoted(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := plainEnd(text, 0); i < len(text); i = plainEnd(text, start) {
		b := text[i]
		dst, start = append(append(dst, text[start:i]...), '\\'), i+1
		if at := strings.IndexByte(escapedBytes, b); at >= 0 {
			dst = append(dst, escapeLetters[at])
		} else {
			dst = append(dst, 'u', '0', '0', hex[b>>4], hex[b&15])
		}
	}
	return append(append(dst, text[start:]...), '"')
}

// Unquote returns the text of a JSON string, and any other value as it is.
// It allocates only if the string has escapes.
func Unquote(value string) string {
	if len(value) < 2 || value[0] != '"' {
		return value
	}
	s := value[1 : len(value)-1]
	if IsPlain(s) {
		return s
	}
	text := make([]byte, 0, len(s))
	for {
		at := strings.IndexByte(s, '\\')
		if at < 0 || at == len(s)-1 {
			return string(append(text, s...))
		}
		text, s = append(text, s[:at]...), s[at:]
		r, ok := codeUnit(s)
		if !ok {
			text, s = append(text, escapedBytes[max(strings.IndexByte(escapeLetters, s[1]), 0)]), s[2:]
			continue
		}
		s = s[6:]
		if low, ok := codeUnit(s); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, s = utf16.DecodeRune(r, low), s[6:]
		}
		text = utf8.AppendRune(text, r)
	}
}

// Close ends an array or object in which a comma was written after each child.
func Close(dst []byte, closer byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, closer)
}
