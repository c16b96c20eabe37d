package jsontext

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 500

// The ways in which text fails to be JSON.
var (
	ErrSyntax  = errors.New("malformed JSON")
	ErrTooDeep = fmt.Errorf("JSON may nest %d deep at most", MaxDepth)
)

// Check reports whether text, which is UTF-8, is one JSON value, and whether it has spaces that AppendCompact would drop.
func Check(text string) (spaced bool, err error) {
	var closers [MaxDepth]byte
	depth, at := 0, 0
	// next skips spaces, and returns the byte that follows, or 0 at the end.
	next := func() byte {
		for ; at < len(text); at, spaced = at+1, true {
			if b := text[at]; !isSpace(b) {
				return b
			}
		}
		return 0
	}
	for {
		if depth > 0 && closers[depth-1] == '}' {
			if next() != '"' {
				return false, ErrSyntax
			}
			if at = checkString(text, at); next() != ':' {
				return false, ErrSyntax
			}
			at++
		}
		switch b := next(); b {
		case '"':
			at = checkString(text, at)
		case '[', '{':
			if depth == MaxDepth {
				return false, ErrTooDeep
			}
			closers[depth], depth, at = b+2, depth+1, at+1 // each bracket's mate is two on in ASCII
			if next() != b+2 {
				continue
			}
		default:
			at = checkScalar(text, at)
		}
		b := next()
		for ; depth > 0 && b == closers[depth-1]; b = next() {
			depth, at = depth-1, at+1
		}
		if depth == 0 && at == len(text) {
			return spaced, nil
		}
		if at++; depth == 0 || b != ',' {
			return false, ErrSyntax
		}
	}
}

// malformed is the position after a token that is wrong. It is past the end of any text.
const malformed = math.MaxInt / 2

// checkScalar returns the position after the number, true, false or null that is at s[at].
func checkScalar(s string, at int) int {
	is := func(b byte) bool { return at < len(s) && s[at] == b }
	digits := func() {
		start := at
		for at < len(s) && s[at]-'0' <= 9 {
			at++
		}
		if at == start {
			at = malformed
		}
	}
	if is('t') || is('f') || is('n') {
		for _, word := range [...]string{"true", "false", Null} {
			if strings.HasPrefix(s[at:], word) {
				return at + len(word)
			}
		}
	}
	if is('-') {
		at++
	}
	if is('0') {
		at++
	} else {
		digits()
	}
	if is('.') {
		at++
		digits()
	}
	if is('e') || is('E') {
		if at++; is('+') || is('-') {
			at++
		}
		digits()
	}
	return at
}

// checkString returns the position after the string that opens at s[at].
func checkString(s string, at int) int {
	if at = shortEnd(s, at+1); at < len(s) && s[at] == '"' {
		return at + 1
	}
	for at = plainEnd(s, at); at < len(s) && s[at] >= ' '; at = plainEnd(s, at+2) {
		if s[at] == '"' {
			return at + 1
		}
		if _, ok := codeUnit(s[at:]); !ok && (at+1 == len(s) || strings.IndexByte(escapeLetters, s[at+1]) < 0) {
			break
		}
	}
	return malformed
}

// codeUnit reads the escape \uXXXX, if s begins with one.
func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

// AppendCompact appends a value without the spaces between its tokens.
func AppendCompact(dst []byte, value string) []byte {
	for at := 0; at < len(value); at++ {
		if b := value[at]; b == '"' {
			end := stringEnd(value, at)
			dst, at = append(dst, value[at:end]...), end-1
		} else if b > ' ' {
			dst = append(dst, b)
		}
	}
	return dst
}
