package eval

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/vector/kernel"
)

// pattern is a LIKE pattern cut at each %. It has at least one piece.
type pattern []piece

// piece is literal runs of text with one _ between each two.
type piece []string

func parsePattern(text, escape string) pattern {
	var p pattern
	var current piece
	var literal strings.Builder
	endLiteral := func() {
		current = append(current, literal.String())
		literal.Reset()
	}
	for text != "" {
		rest, escaped := strings.CutPrefix(text, escape)
		switch {
		case escaped && escape != "" && rest != "":
			text = rest
			literal.WriteByte(text[0])
		case text[0] == '_':
			endLiteral()
		case text[0] == '%':
			endLiteral()
			p, current = append(p, current), nil
		default:
			literal.WriteByte(text[0])
		}
		text = text[1:]
	}
	endLiteral()
	return append(p, current)
}

func (p piece) isEmpty() bool { return len(p) == 1 && p[0] == "" }

// cutPrefix returns what follows the piece, if s begins with it.
func (p piece) cutPrefix(s string) (rest string, ok bool) {
	s, ok = strings.CutPrefix(s, p[0])
	for i := 1; ok && i < len(p); i++ {
		_, size := utf8.DecodeRuneInString(s)
		s, ok = strings.CutPrefix(s[size:], p[i])
		ok = ok && size > 0
	}
	return s, ok
}

// cutSuffix returns what precedes the piece, if s ends with it.
func (p piece) cutSuffix(s string) (rest string, ok bool) {
	s, ok = strings.CutSuffix(s, p[len(p)-1])
	for i := len(p) - 2; ok && i >= 0; i-- {
		_, size := utf8.DecodeLastRuneInString(s)
		s, ok = strings.CutSuffix(s[:len(s)-size], p[i])
		ok = ok && size > 0
	}
	return s, ok
}

// cutFirst returns what follows the first place where the piece occurs in s.
func (p piece) cutFirst(s string) (rest string, ok bool) {
	for {
		at := kernel.Index(s, p[0])
		if at < 0 {
			return "", false
		}
		if rest, ok = p.cutPrefix(s[at:]); ok || at == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		s = s[at+size:]
	}
}

func (p pattern) matches(s string) bool {
	s, ok := p[0].cutPrefix(s)
	if !ok || len(p) == 1 {
		return ok && s == ""
	}
	s, ok = p[len(p)-1].cutSuffix(s)
	for i := 1; ok && i < len(p)-1; i++ {
		s, ok = p[i].cutFirst(s)
	}
	return ok
}

// matcher returns matches, or a quicker equal if the pattern has no _.
func (p pattern) matcher() func(string) bool {
	if slices.ContainsFunc(p, func(p piece) bool { return len(p) > 1 }) {
		return p.matches
	}
	prefix, suffix := p[0][0], p[len(p)-1][0]
	if len(p) == 1 {
		return func(s string) bool { return s == prefix }
	}
	inner := slices.Concat(p[1 : len(p)-1]...)
	return func(s string) bool {
		end := len(s) - len(suffix)
		if end < len(prefix) || !sameText(s[:len(prefix)], prefix) || !sameText(s[end:], suffix) {
			return false
		}
		s = s[len(prefix):end]
		for _, literal := range inner {
			at := kernel.Index(s, literal)
			if at < 0 {
				return false
			}
			s = s[at+len(literal):]
		}
		return true
	}
}

// sameText compares strings of one length, and settles most pairs without a call.
func sameText(a, b string) bool { return a == "" || a[0] == b[0] && a == b }

// needles returns the runs of text that lie at no fixed end of a match, if they are long enough to search for.
func (p pattern) needles() []string {
	if len(p) < 3 {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(p[1:len(p)-1]...), func(literal string) bool { return len(literal) < 2 })
}
