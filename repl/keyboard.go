package repl

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const (
	escape   = 0x1b
	controlD = 0x04
)

// keyboard cuts a terminal's bytes into the pieces that go-prompt understands:
// it takes each read for one key, or else for text to insert as it is.
type keyboard struct {
	pending []byte
	afterCR bool
}

// add takes the bytes of one burst of input. A tab is the key for completion
// only when it comes alone: among other text it was pasted.
func (k *keyboard) add(burst []byte) {
	pasted := len(bytes.Trim(burst, "\t")) > 0
	for _, b := range burst {
		switch {
		case b == '\n' && k.afterCR:
		case b == '\n':
			k.pending = append(k.pending, '\r')
		case b == '\t' && pasted:
			k.pending = append(k.pending, tabMark...)
		default:
			k.pending = append(k.pending, b)
		}
		k.afterCR = b == '\r'
	}
}

// next returns one key or a run of text, or nothing if neither is complete.
func (k *keyboard) next() []byte {
	size := k.textLength()
	switch {
	case size > 0 || len(k.pending) == 0:
	case k.pending[0] == escape:
		size = sequenceLength(k.pending)
	case k.pending[0] < utf8.RuneSelf:
		size = 1
	}
	piece := k.pending[:size]
	k.pending = k.pending[size:]
	return piece
}

// line returns the next line if all of it has arrived, and it holds no editing key.
func (k *keyboard) line() (string, bool) {
	size := k.textLength()
	if size == len(k.pending) || k.pending[size] != '\r' {
		return "", false
	}
	line := string(k.pending[:size])
	k.pending = k.pending[size+1:]
	return line, true
}

// textLength measures the whole characters before the first control key.
func (k *keyboard) textLength() (size int) {
	for utf8.FullRune(k.pending[size:]) {
		r, width := utf8.DecodeRune(k.pending[size:])
		if r < ' ' || r == 0x7f {
			break
		}
		size += width
	}
	return size
}

// sequenceLength measures the escape sequence that starts keys. It is 0 if the end is still to come.
func sequenceLength(keys []byte) int {
	switch {
	case len(keys) == 1 || keys[1] < ' ':
		return 1
	case keys[1] != '[' && keys[1] != 'O':
		_, width := utf8.DecodeRune(keys[1:])
		return 1 + width
	}
	for i := 2; i < len(keys); i++ {
		if keys[i] < ' ' {
			return i
		}
		if keys[i] >= '@' {
			return i + 1
		}
	}
	return 0
}

// go-prompt edits one line of characters that each have a width. So while text
// is edited, Unicode's noncharacters stand in for its tabs and line breaks.
const (
	tabMark   = "\ufdd0"
	breakMark = "\ufdd1"
)

var (
	toMarks   = strings.NewReplacer("\t", tabMark, "\n", breakMark)
	fromMarks = strings.NewReplacer(tabMark, "\t", breakMark, "\n")
	showMarks = strings.NewReplacer(tabMark, " ", breakMark, "↵")
)
