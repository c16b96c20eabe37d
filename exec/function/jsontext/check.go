package jsontext

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 500

// The ways in which text fails to be JSON.
var (
	ErrSyntax  = errors.New("malformed JSON")
	ErrTooDeep = fmt.Errorf("JSON may nest %d deep at most", MaxDepth)
)

// Check reports whether text is one JSON value, and whether it has spaces that AppendCompact would drop.
func Check(text string) (spaced bool, err error) {
	c := checker{text: text}
	ok := c.value(0) && c.peek() == 0 && c.at == len(text)
	switch {
	case c.tooDeep:
		return false, ErrTooDeep
	case !ok || !utf8.ValidString(text):
		return false, ErrSyntax
	}
	return c.spaced, nil
}

type checker struct {
	text            string
	at              int
	spaced, tooDeep bool
}

// peek skips spaces, and returns the next byte, or 0 at the end.
func (c *checker) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; !isSpace(b) {
			return b
		}
		c.spaced = true
	}
	return 0
}

func (c *checker) token(b byte) bool { return c.peek() == b && c.take(b) }

func (c *checker) take(b byte) bool {
	if c.at == len(c.text) || c.text[c.at] != b {
		return false
	}
	c.at++
	return true
}

func (c *checker) word(word string) bool {
	if !strings.HasPrefix(c.text[c.at:], word) {
		return false
	}
	c.at += len(word)
	return true
}

func (c *checker) value(depth int) bool {
	switch c.peek() {
	case '"':
		return c.quoted()
	case '[':
		return c.children(']', depth)
	case '{':
		return c.children('}', depth)
	case 't', 'f', 'n':
		return c.word("true") || c.word("false") || c.word(Null)
	}
	c.take('-')
	if !c.take('0') && !c.digits() || c.take('.') && !c.digits() {
		return false
	}
	if c.take('e') || c.take('E') {
		_ = c.take('+') || c.take('-')
		return c.digits()
	}
	return true
}

func (c *checker) digits() bool {
	start := c.at
	for c.at < len(c.text) && c.text[c.at]-'0' <= 9 {
		c.at++
	}
	return c.at > start
}

func (c *checker) children(closer byte, depth int) bool {
	if c.tooDeep = depth == MaxDepth; c.tooDeep {
		return false
	}
	if c.at++; c.token(closer) {
		return true
	}
	for {
		named := closer == ']' || c.peek() == '"' && c.quoted() && c.token(':')
		if !named || !c.value(depth+1) {
			return false
		}
		if !c.token(',') {
			return c.token(closer)
		}
	}
}

func (c *checker) quoted() bool {
	s := c.text
	for at := plainEnd(s, c.at+1); at < len(s) && s[at] >= ' '; at = plainEnd(s, at+1) {
		switch s[at] {
		case '"':
			c.at = at + 1
			return true
		case '\\':
			if _, ok := codeUnit(s[at:]); !ok && (at+1 == len(s) || strings.IndexByte(escapeLetters, s[at+1]) < 0) {
				return false
			}
			at++
		}
	}
	return false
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
