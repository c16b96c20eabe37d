package syntax

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// maxStatementBytes bounds the memory that parsing takes.
const maxStatementBytes = 64 << 20

// item is a token, with its place in the statement's structure.
type item struct {
	token.Token
	// key is what rules match: a symbol, or a word in upper case. It is empty
	// for other tokens, and for a word that can only be a name.
	key string
	// partner is the other end of a pair of parentheses or a CASE, or else the item itself.
	partner int32
	// lowered is where the item starts in the text that TiDB parses.
	lowered int32
	// edit counts from 1 in lowering.edits.
	edit   int32
	clause clause
	// table is set on the first item of a table in FROM.
	table bool
}

// items is a statement. The last one is of kind End.
type items []item

// at is items[i], or the End item for an i that is out of range.
func (s items) at(i int) *item {
	if i < 0 || i >= len(s) {
		i = len(s) - 1
	}
	return &s[i]
}

// is reports whether the key at i is one of keys.
func (s items) is(i int, keys ...string) bool { return slices.Contains(keys, s.at(i).key) }

// reads reports whether the keys from i on are keys.
func (s items) reads(i int, keys ...string) bool {
	for n, key := range keys {
		if s.at(i+n).key != key {
			return false
		}
	}
	return true
}

// after returns the item that follows i, or the whole group that i opens.
func (s items) after(i int) int { return max(i, int(s.at(i).partner)) + 1 }

func (s items) isName(i int) bool { return s.at(i).Kind == token.Word || s.at(i).Kind == token.Quoted }

func (s items) startsQuery(i int) bool { return s.is(i, "SELECT", "WITH", "VALUES", "TABLE", "(") }

// wantsOperand reports whether what comes before i must be followed by a value or a name.
func (s items) wantsOperand(i int) bool {
	before := s.at(i - 1)
	if before.Kind == token.Symbol {
		return before.key != ")" && before.key != "?"
	}
	return operandLeaders[before.key]
}

// text returns item i as it was typed.
func (t *Tree) text(i int) string {
	it := t.items.at(i)
	return t.script[it.Start:it.End]
}

// value returns item i without its quotes.
func (t *Tree) value(i int) string {
	if it := t.items.at(i); it.Kind == token.Quoted || t.isPlainString(i) {
		return token.Unquote(t.text(i))
	}
	return t.text(i)
}

func (t *Tree) isPlainString(i int) bool {
	return t.items.at(i).Kind == token.String && t.text(i)[0] == '\''
}

// scan fills in the items, and refuses the tokens that TiDB would misread.
func (l *lowering) scan(start, end int) {
	if end-start > maxStatementBytes {
		l.items = items{{Token: token.Token{Start: start, End: start}}}
		l.fail(0, sqlerr.TooLong, "the statement is longer than %d MiB", maxStatementBytes>>20)
		return
	}
	upper := upperASCII(l.script[start:end])
	l.items = make(items, 0, min((end-start)/5+4, 1024))
	last, closed := start, false
	for tok := token.Next(l.script[:end], start); tok.Kind != token.End && l.failure == nil; tok = token.Next(l.script[:end], tok.End) {
		key := ""
		if tok.Kind == token.Word || tok.Kind == token.Symbol {
			key = upper[tok.Start-start : tok.End-start]
		}
		switch key {
		case "[", "{": // they pair as parentheses do
			key = "("
		case "]", "}":
			key = ")"
		case ":", "@":
			if next := token.Next(l.script[:end], tok.End); l.startsNamedParam(tok, next) {
				key, tok.End = "?", next.End
			}
		}
		if key == ";" {
			closed = len(l.items) > 0
			continue
		}
		i := len(l.items)
		l.items, last = append(l.items, item{Token: tok, key: key, partner: int32(i)}), tok.End
		if closed {
			l.fail(i, sqlerr.Syntax, "expected one statement, but another starts here")
		}
		l.checkToken(i)
	}
	l.items = append(l.items, item{Token: token.Token{Start: last, End: last}, partner: int32(len(l.items))})
	if len(l.items) == 1 {
		l.fail(0, sqlerr.Syntax, "the statement is empty")
	}
}

// startsNamedParam tells :name and @name from the colon in {a: b}, from @@name, and from the variable in SET @name.
func (l *lowering) startsNamedParam(mark, name token.Token) bool {
	s := l.items
	last := len(s) - 1
	if name.Kind != token.Word || name.Start != mark.End || last < 0 || s.is(last, "@", "SET") {
		return false
	}
	return s.wantsOperand(len(s)) || s[last].End < mark.Start && s.is(last, "LIMIT", "OFFSET", "FIRST", "NEXT", "ROWS", "RANGE", "GROUPS", "QUALIFY")
}

// upperASCII differs from strings.ToUpper in that every byte keeps its offset.
func upperASCII(text string) string {
	upper := []byte(text)
	for i, c := range upper {
		if c >= 'a' && c <= 'z' {
			upper[i] = c - 'a' + 'A'
		}
	}
	return string(upper)
}

func (l *lowering) checkToken(i int) {
	text := l.text(i)
	if l.items[i].Kind == token.String && l.items.is(i-1, "_BINARY") {
		// MySQL's clients send bytes this way.
		if l.replace(i-1, ""); l.isPlainString(i) {
			l.replace(i, "x'"+hex.EncodeToString([]byte(l.value(i)))+"'")
		}
		return
	}
	if !utf8.ValidString(text) {
		l.fail(i, sqlerr.Syntax, "this text is not valid UTF-8")
		return
	}
	switch l.items[i].Kind {
	case token.Unclosed:
		if text[0] == '/' {
			l.fail(i, sqlerr.Syntax, "this comment is never closed")
		} else {
			l.fail(i, sqlerr.Syntax, "this quote is never closed")
		}
	case token.Word:
		if text[0] == '$' {
			l.refuse(i, "a parameter written %s is not supported; write ?", text)
		}
	case token.Quoted:
		if len(text) == 2 {
			l.fail(i, sqlerr.Syntax, "a name cannot be empty; text goes in single quotes")
		} else if strings.Contains(text, markerPrefix) {
			l.fail(i, sqlerr.Syntax, "a name cannot hold the character %q", markerPrefix)
		}
	case token.String:
		if !strings.ContainsAny(text[:1], "'xXnN") {
			l.refuse(i, "a string with the prefix %s is not supported", text[:1])
		}
	case token.Number:
		l.checkNumber(i)
	case token.Symbol:
		if l.items[i].key == "?" {
			l.params, l.ParamNames = append(l.params, i), append(l.ParamNames, text[1:])
			l.replace(i, "?")
		} else if text[0] >= utf8.RuneSelf || text[0] < ' ' || text == `\` {
			l.fail(i, sqlerr.Syntax, "unexpected character %q", text)
		}
	}
}

func (l *lowering) checkNumber(i int) {
	text := l.text(i)
	if strings.Trim(text, "0123456789.") == "" {
		return
	}
	if len(text) > 2 && text[0] == '0' && strings.ContainsAny(text[1:2], "xXb") {
		l.refuse(i, "%s is a number in some dialects and bytes in others; write a decimal number, or x'...' for bytes", text)
	} else if _, err := strconv.ParseFloat(text, 64); err != nil {
		l.fail(i, sqlerr.Syntax, "%s is not a valid number; a name that starts with a digit goes in double quotes", text)
	} else {
		l.replace(i, strings.ReplaceAll(text, "_", ""))
	}
}
