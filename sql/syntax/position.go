package syntax

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"golang.org/x/text/width"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// Position is a token of a Tree. The zero Position is the statement's first.
type Position int

// itemAt returns the item that an offset in the lowered text falls in.
func (t *Tree) itemAt(lowered int) int {
	return max(0, sort.Search(len(t.items), func(i int) bool { return int(t.items[i].lowered) > lowered })-1)
}

// Start returns where an expression starts.
func (t *Tree) Start(n ast.ExprNode) Position { return Position(t.itemAt(n.OriginTextPosition())) }

// FieldStart returns where a field of a select list starts.
func (t *Tree) FieldStart(f *ast.SelectField) Position { return Position(t.itemAt(f.Offset)) }

// Find returns where the last of words is, each being the first of its spelling
// after the one before. It places what TiDB keeps no position for.
func (t *Tree) Find(words ...string) (found Position) {
	for i := 0; i < len(t.items) && len(words) > 0; i++ {
		if strings.EqualFold(t.value(i), words[0]) {
			found, words = Position(i), words[1:]
		}
	}
	return found
}

// FindTable returns where a table of the given name is first read.
func (t *Tree) FindTable(name string) Position {
	for i := range t.items {
		if t.items[i].table && t.value(i) == name {
			return Position(i)
		}
	}
	return t.Find(name)
}

// Reads reports whether the SELECT that p is directly in reads a table of the given name.
func (t *Tree) Reads(p Position, name string) bool {
	s := t.items
	for i := int(p); s.at(i).Kind != token.End && !s.is(i, ")", "UNION", "INTERSECT", "EXCEPT"); {
		for end := s.after(i); i < end; i++ {
			if s[i].table && strings.EqualFold(t.value(i), name) && !s.is(i+1, ".") {
				return true
			}
		}
	}
	return false
}

// Mentions returns how often the statement may read a table of the given name.
func (t *Tree) Mentions(name string) (n int) {
	for i := range t.items {
		if t.items[i].table && strings.EqualFold(t.value(i), name) {
			n++
		}
	}
	if t.Summarize {
		n++
	}
	return n
}

// TextAt returns the token at p as it was typed.
func (t *Tree) TextAt(p Position) string { return t.text(int(p)) }

// Size returns the number of tokens.
func (t *Tree) Size() int { return len(t.items) }

// Word returns the token at p in upper case, if it is a keyword or a bare name.
func (t *Tree) Word(p Position) string {
	if it := t.items.at(int(p)); it.Kind == token.Word {
		return it.key
	}
	return ""
}

// IsQuoted reports whether the token at p is a name in quotes.
func (t *Tree) IsQuoted(p Position) bool { return t.items.at(int(p)).Kind == token.Quoted }

// Heading returns the text of a field that has no alias, as it was typed.
func (t *Tree) Heading(f *ast.SelectField) string {
	s := t.items
	first := t.itemAt(f.Offset)
	end := s.after(first)
	for s[end].clause == selectList && !s.is(end, ",", ")") {
		end = s.after(end)
	}
	return t.script[s[first].Start:s[end-1].End]
}

// Place returns a copy of err that points at p.
func (t *Tree) Place(err *sqlerr.Error, p Position) *sqlerr.Error {
	offset := t.items.at(int(p)).Start
	before, after := t.script[:offset], t.script[offset:]
	placed := *err
	placed.Line = 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	before = strings.TrimPrefix(before[strings.LastIndexAny(before, "\r\n")+1:], "\uFEFF")
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	placed.Column = 1 + utf8.RuneCountInString(before)
	placed.Excerpt = excerpt([]rune(before), []rune(after))
	return &placed
}

// excerpt shows a line, shortened if need be, with a caret under the start of after.
func excerpt(before, after []rune) string {
	const lead, whole = 70, 110
	if len(before)+len(after) > whole && len(before) > lead {
		before = append([]rune("..."), before[len(before)-lead:]...)
	}
	if room := whole - len(before); len(after) > room {
		after = append(after[:room], []rune("...")...)
	}
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(before)+string(after))
	indent := 0
	for _, r := range before {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			indent += 2
		} else if !unicode.Is(unicode.Mn, r) {
			indent++
		}
	}
	return line + "\n" + strings.Repeat(" ", indent) + "^"
}
