package text

import (
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/volleysql/volley/vector/kernel"
)

// maxDepth is how deep JSON values may lie within a column.
const maxDepth = 256

// The functions that skip JSON take text with zeros in its padding, which stop
// every loop. They return the end of what they skip, or ^i if byte i is wrong.

func skipSpace(data []byte, i int) int {
	for data[i] <= ' ' && (data[i] == ' ' || data[i] == '\n' || data[i] == '\r' || data[i] == '\t') {
		i++
	}
	return i
}

func skipValue(data []byte, i, depth int) int {
	switch c := data[i]; {
	case c == '"':
		return skipString(data, i)
	case isDigit(c) || c == '-' && data[i+1] != 'I':
		return skipNumber(data, i)
	case c == '{' || c == '[':
		if depth == maxDepth {
			return ^i
		}
		return eachItem(data, i, func(_ []byte, at int) int { return skipValue(data, at, depth+1) })
	}
	// Python writes the last three, though JSON has no such words.
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if hasPrefix(data[i:], word) && (depth == 0 || word[0] >= 'a') {
			return i + len(word)
		}
	}
	return ^i
}

// eachItem has skip go over each value of the object or array at i. It is given the key in its quotes, or nil.
func eachItem(data []byte, i int, skip func(key []byte, at int) int) int {
	closer := data[i] + 2 // as ASCII has it, for both brackets
	if i = skipSpace(data, i+1); data[i] == closer {
		return i + 1
	}
	for {
		var key []byte
		if closer == '}' {
			if key, i = skipKey(data, i); i < 0 {
				return i
			}
		}
		if i = skip(key, i); i < 0 {
			return i
		}
		switch i = skipSpace(data, i); data[i] {
		case closer:
			return i + 1
		case ',':
			i = skipSpace(data, i+1)
		default:
			return ^i
		}
	}
}

// skipKey returns the key at i in its quotes, and where its value starts.
func skipKey(data []byte, i int) (key []byte, value int) {
	if data[i] != '"' {
		return nil, ^i
	}
	end := skipString(data, i)
	if end < 0 {
		return nil, end
	}
	colon := skipSpace(data, end)
	if data[colon] != ':' {
		return nil, ^colon
	}
	return data[i:end], skipSpace(data, colon+1)
}

// stringStops flags the bytes of a word that are quotes, backslashes or controls. Only its lowest flag is exact.
func stringStops(word uint64) uint64 {
	quotes, slashes := word^'"'*eachByte, word^'\\'*eachByte
	return ((quotes - eachByte) | (slashes - eachByte) | (word - ' '*eachByte)) &^ word & (0x80 * eachByte)
}

func skipString(data []byte, i int) int {
	for i++; ; {
		stops := stringStops(load(data, i))
		if stops == 0 {
			i += 8
			continue
		}
		if i += bits.TrailingZeros64(stops) / 8; data[i] == '"' {
			return i + 1
		} else if data[i] != '\\' {
			return ^i
		}
		switch data[i+1] {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			i += 2
		case 'u':
			if _, ok := codeUnit(data[i:]); !ok {
				return ^i
			}
			i += 6
		default:
			return ^i
		}
	}
}

func skipDigits(data []byte, i int) int {
	for {
		n := bits.TrailingZeros64(kernel.NotDigits(load(data, i)^'0'*eachByte)) / 8
		if i += n; n < 8 {
			return i
		}
	}
}

func skipNumber(data []byte, i int) int {
	if data[i] == '-' {
		i++
	}
	end := skipDigits(data, i)
	if end == i || data[i] == '0' && end > i+1 {
		return ^i
	}
	if data[end] == '.' {
		if i, end = end+1, skipDigits(data, end+1); end == i {
			return ^i
		}
	}
	if data[end]|0x20 == 'e' {
		if i = end + 1; data[i] == '+' || data[i] == '-' {
			i++
		}
		if end = skipDigits(data, i); end == i {
			return ^i
		}
	}
	return end
}

// codeUnit reads \uXXXX.
func codeUnit(text []byte) (rune, bool) {
	if len(text) < 6 || !hasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit), err == nil
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescaped appends the inside of a valid string. Half a surrogate pair becomes U+FFFD.
func appendUnescaped(dst, inside []byte) []byte {
	for i := 0; i < len(inside); i++ {
		if inside[i] != '\\' || i+1 == len(inside) {
			dst = append(dst, inside[i])
			continue
		}
		r, ok := codeUnit(inside[i:])
		if !ok {
			i++
			dst = append(dst, escapes[inside[i]])
			continue
		}
		i += 5
		if low, ok := codeUnit(inside[i+1:]); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, i = utf16.DecodeRune(r, low), i+6
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}

// keyName returns what a key in quotes says.
func keyName(key []byte) string { return string(appendUnescaped(nil, key[1:len(key)-1])) }

// appendCompact appends a valid value without the spaces between its tokens.
func appendCompact(dst, value []byte) []byte {
	for i, inString := 0, false; i < len(value); i++ {
		c := value[i]
		if c > ' ' || inString {
			dst = append(dst, c)
		}
		if c == '\\' && i+1 < len(value) {
			i++
			dst = append(dst, value[i])
		} else if c == '"' {
			inString = !inString
		}
	}
	return dst
}

func opensNested(c byte) bool { return c == '{' || c == '[' }
