// Package token cuts SQL text into tokens. It never fails: what is not SQL
// becomes a token of a kind that says so, and every byte outside white space
// and comments belongs to exactly one token.
package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a class of tokens.
type Kind uint8

// The kinds.
const (
	End      Kind = iota
	Word          // a keyword or a bare name
	Quoted        // "name" or `name`
	String        // 'text', with any one-letter prefix, as in x'ff'
	Number        // with any letters stuck to it
	Symbol        // an operator or punctuation, or a character that SQL has no use for
	Unclosed      // a quote or a comment that runs to the end of the text
)

// Token is the bytes [Start, End) of the text.
type Token struct {
	Kind       Kind
	Start, End int
}

// Next returns the first token that starts at or after offset.
func Next(text string, offset int) Token {
	start := skipBlanks(text, offset)
	rest := text[start:]
	kind, size := Symbol, 0
	switch {
	case rest == "":
		kind = End
	case rest[0] == '\'':
		kind, size = quoted(rest, 0, String)
	case rest[0] == '"' || rest[0] == '`':
		kind, size = quoted(rest, 0, Quoted)
	case isDigit(rest, 0) || rest[0] == '.' && isDigit(rest, 1):
		kind, size = Number, numberSize(rest)
	case strings.HasPrefix(rest, "/*"):
		kind, size = Unclosed, len(rest)
	default:
		switch size = wordSize(rest); {
		case size == 0:
			size = symbolSize(rest)
		case size == 1 && strings.HasPrefix(rest[1:], "'"):
			kind, size = quoted(rest, 1, String)
		default:
			kind = Word
		}
	}
	return Token{Kind: kind, Start: start, End: start + size}
}

// Unquote returns what a String or Quoted token with no prefix stands for.
func Unquote(text string) string {
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

const byteOrderMark = '\uFEFF'

// skipBlanks passes white space and comments. It stops at a comment that is never closed.
func skipBlanks(text string, i int) int {
	for i < len(text) {
		switch c := text[i]; {
		case c == ' ' || c >= '\t' && c <= '\r':
			i++
		case c == '#' || strings.HasPrefix(text[i:], "--"):
			size := strings.IndexAny(text[i:], "\r\n")
			if size < 0 {
				return len(text)
			}
			i += size
		case strings.HasPrefix(text[i:], "/*"):
			size := strings.Index(text[i+2:], "*/")
			if size < 0 {
				return i
			}
			i += size + len("/**/")
		case c < utf8.RuneSelf:
			return i
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if !unicode.IsSpace(r) && r != byteOrderMark {
				return i
			}
			i += size
		}
	}
	return i
}

// quoted measures text up to the partner of the quote at open. A doubled quote stands for itself.
func quoted(text string, open int, kind Kind) (Kind, int) {
	for i := open + 1; ; i++ {
		size := strings.IndexByte(text[i:], text[open])
		if size < 0 {
			return Unclosed, len(text)
		}
		if i += size + 1; i == len(text) || text[i] != text[open] {
			return kind, i
		}
	}
}

func isDigit(text string, i int) bool { return i < len(text) && text[i] >= '0' && text[i] <= '9' }

func numberSize(text string) int {
	digitsFrom := func(i int) int {
		for isDigit(text, i) || isDigit(text, i+1) && text[i] == '_' {
			i++
		}
		return i
	}
	i := digitsFrom(0)
	if strings.HasPrefix(text[i:], ".") {
		i = digitsFrom(i + 1)
	}
	if isDigit(text, i+2) && text[i]|0x20 == 'e' && (text[i+1] == '+' || text[i+1] == '-') {
		i += 2
	}
	return i + wordSize(text[i:])
}

func wordSize(text string) int {
	for i, r := range text {
		if r < utf8.RuneSelf {
			if lower := r | 0x20; (lower < 'a' || lower > 'z') && (r < '0' || r > '9') && r != '_' && r != '$' {
				return i
			}
		} else if !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) {
			return i
		}
	}
	return len(text)
}

func symbolSize(text string) int {
	if strings.HasPrefix(text, "<=>") || strings.HasPrefix(text, "->>") {
		return 3
	}
	switch text[:min(2, len(text))] {
	case "<=", ">=", "<>", "!=", "==", "||", "&&", "::", "<<", ">>", "->", ":=":
		return 2
	}
	_, size := utf8.DecodeRuneInString(text)
	return size
}
