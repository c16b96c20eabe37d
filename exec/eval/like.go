package eval

import (
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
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

// needle returns the longest run of text that every match contains.
func (p pattern) needle() (longest string) {
	for _, piece := range p {
		for _, literal := range piece {
			if len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

func (s *scope) like(e *expr.Expr, want bool) test {
	text, patterns := e.Args[0], e.Args[1]
	matches := s.likeEachPattern(text, patterns, e.Name)
	if patterns.Op == expr.Constant {
		matches = s.likePattern(text, parsePattern(patterns.Value.Text, e.Name))
	}
	return all([]test{s.isNull(text, false), s.isNull(patterns, false), whether(matches, want)})
}

func (s *scope) likePattern(text *expr.Expr, p pattern) test {
	input, needle, buf := s.value(text), p.needle(), s.arena.Buffer()
	return func(mask vector.Bitmap) error {
		v, err := input.get()
		if err != nil {
			return err
		}
		if v.Form == vector.Packed && v.Rows == nil {
			if len(needle) > 1 && mask.Count() > v.Len/8 {
				mask.And(rowsContaining(v, needle, &buf.Mask))
			}
			keepWhere(mask, func(i int) bool { return p.matches(v.StoredText(i)) })
			return nil
		}
		texts := buf.ReadStrings(v)
		keepWhere(mask, func(i int) bool { return p.matches(texts[i]) })
		return nil
	}
}

// rowsContaining searches a whole buffer at once, and returns the rows in which a needle begins.
func rowsContaining(v *vector.Vector, needle string, space *vector.Mask) vector.Bitmap {
	found := space.Empty(v.Len)
	offsets, bytes := v.Packed()
	text := vector.View(bytes[:offsets[v.Len]])
	for row := 0; row < v.Len; row++ {
		at := kernel.Index(text[offsets[row]:], needle)
		if at < 0 {
			break
		}
		for start := offsets[row] + int32(at); offsets[row+1] <= start; {
			row++
		}
		found.Set(row)
	}
	return found
}

func (s *scope) likeEachPattern(text, patterns *expr.Expr, escape string) test {
	left, right := s.flat(text), s.flat(patterns)
	source, parsed := "", parsePattern("", escape)
	return func(mask vector.Bitmap) error {
		a, b, err := getBoth(left, right)
		if err != nil {
			return err
		}
		texts, sources := vector.Values[string](a), vector.Values[string](b)
		keepWhere(mask, func(i int) bool {
			if sources[i] != source {
				source, parsed = strings.Clone(sources[i]), parsePattern(sources[i], escape)
			}
			return parsed.matches(texts[i])
		})
		return nil
	}
}
