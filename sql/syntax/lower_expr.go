package syntax

import (
	"strconv"
	"strings"

	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// Two tricks let a rule add an operator without knowing where its operands end.
// TiDB's || binds tighter than any other binary operator, so x || marker(...)
// is a postfix operator. And a OP marker OP b is an infix one, as tight as OP.

// lowerCast turns CAST(x AS type), TRY_CAST and CONVERT(x, type) into marker(x, index of the type).
func lowerCast(l *lowering, i int) {
	s := l.items
	if !s.is(i+1, "(") {
		return
	}
	separator, m := "AS", castMarker
	if s.is(i, "CONVERT") {
		separator = ","
	} else if s.is(i, "TRY_CAST") {
		m = tryCastMarker
	}
	at, closing := i+2, int(s[i+1].partner)
	for at < closing && !s.is(at, "AS", ",", "USING") {
		at = s.after(at)
	}
	if s.is(at, "USING") {
		l.refuse(at, "CONVERT ... USING is not supported: all text is UTF-8")
	}
	if !s.is(at, separator) {
		l.unexpected(at)
		return
	}
	index, end := l.noteType(at + 1)
	if end != closing {
		l.unexpected(end)
	}
	l.replace(i, l.plant(m))
	l.replaceRange(at, closing, ", "+index)
}

// lowerPostfixCast carries x::type as a postfix marker.
func lowerPostfixCast(l *lowering, i int) {
	index, end := l.noteType(i + 1)
	l.replaceRange(i, end, "|| "+l.plant(postfixCastMarker)+"("+index+")")
}

// lowerTypedLiteral makes a cast of type 'text'. TiDB reads DATE, TIME and TIMESTAMP itself.
func lowerTypedLiteral(l *lowering, i int) {
	s := l.items
	if !s.wantsOperand(i) || s.is(i-1, "AS") || s.is(i, "TIMESTAMP") && !s.is(i+1, "WITH", "WITHOUT") {
		return
	}
	if end := s.typeEnd(i); s.at(end).Kind == token.String {
		index, _ := l.noteType(i)
		l.replaceRange(i, end, l.plant(castMarker)+"(")
		l.insertAfter(end, ", "+index+")")
	}
}

// noteType reads the type at i, and returns its index for a marker to carry.
func (l *lowering) noteType(i int) (index string, end int) {
	t, end := l.readType(i)
	l.types = append(l.types, t)
	return strconv.Itoa(len(l.types) - 1), end
}

// lowerConcat gives || the precedence of |, which is between arithmetic and comparison.
func lowerConcat(l *lowering, i int) { l.replace(i, "| "+l.plant(concatMarker)+" |") }

// enclosePattern lets a pattern be joined from parts, as in x LIKE '%' || y || '%'.
func enclosePattern(l *lowering, i int) {
	s := l.items
	end := s.operandEnd(i + 1)
	if !s.is(end, "||") {
		return
	}
	for s.is(end, "||", "+", "-", "*", "/", "%") {
		end = s.operandEnd(end + 1)
	}
	l.insertAfter(i, "(")
	l.insertBefore(end, ")")
}

// operandEnd returns the item after the name, literal, call or group that starts at i.
func (s items) operandEnd(i int) int {
	for s.is(i, "-", "+") {
		i++
	}
	for s.is(i+1, ".") {
		i += 2
	}
	if s.isName(i) && !s.is(i, "CASE") && s.is(i+1, "(") || s.is(i, "DATE", "TIME", "TIMESTAMP") && s.at(i+1).Kind == token.String {
		i++
	}
	for i = s.after(i); ; {
		switch {
		case s.is(i, "::"):
			i = s.typeEnd(i + 1)
		case s.reads(i, "FILTER", "(") || s.is(i, "OVER", "->", "->>"):
			i = s.after(i + 1)
		default:
			return i
		}
	}
}

func lowerDoubleEquals(l *lowering, i int) { l.replace(i, "=") }

// lowerDistinctFrom carries IS [NOT] DISTINCT FROM as an infix marker.
func lowerDistinctFrom(l *lowering, i int) {
	if l.items.reads(i+1, "DISTINCT", "FROM") {
		l.replaceRange(i, i+3, "<=> "+l.plant(distinctMarker)+" <=>")
	} else if l.items.reads(i+1, "NOT", "DISTINCT", "FROM") {
		l.replaceRange(i, i+4, "<=> "+l.plant(notDistinctMarker)+" <=>")
	}
}

// lowerPostfixNullTest keeps x ISNULL from being read as x with an alias.
func lowerPostfixNullTest(l *lowering, i int) {
	switch s := l.items; {
	case s.wantsOperand(i) || s.is(i+1, "(") || s[i].clause == fromClause:
	case s.is(i, "ISNULL"):
		l.replace(i, "IS NULL")
	default:
		l.replace(i, "IS NOT NULL")
	}
}

// lowerFilter carries FILTER (WHERE c) as a postfix marker.
func lowerFilter(l *lowering, i int) {
	if l.items.reads(i-1, ")", "FILTER", "(", "WHERE") {
		l.replace(i, "|| "+l.plant(filterMarker))
		l.replace(i+2, "(")
		l.insertAfter(int(l.items[i+1].partner), ")")
	}
}

// ExtractUnits are the units of EXTRACT. Each is also the name of the function that extracts it.
var ExtractUnits = strings.Fields(`year quarter month week day hour minute second microsecond
	dayofweek dayofmonth dayofyear dow isodow doy isoyear epoch millisecond decade century millennium yearweek`)

// lowerExtract turns EXTRACT(unit FROM x) into unit(x).
func lowerExtract(l *lowering, i int) {
	if s := l.items; !s.is(i+1, "(") || !s.is(i+3, "FROM") {
		return
	}
	typed := strings.ToLower(l.value(i + 2))
	for _, unit := range ExtractUnits {
		if typed == unit || typed == unit+"s" {
			l.replace(i, "`"+unit+"`")
			l.replaceRange(i+2, i+4, "")
			return
		}
	}
	l.refuse(i+2, "EXTRACT of %s is not supported%s", l.text(i+2), spelling.Hint(typed, ExtractUnits))
}

// lowerDateAdd renames DATE_ADD and DATE_SUB to their twins, which also take a count of days.
func lowerDateAdd(l *lowering, i int) {
	if l.items.is(i+1, "(") {
		l.replace(i, strings.TrimPrefix(l.items[i].key, "DATE_")+"DATE")
	}
}

// lowerCommaForm makes an ordinary call of a function that TiDB knows only with FROM or IN between its arguments.
func lowerCommaForm(l *lowering, i int) {
	s := l.items
	for at := i + 2; s.is(i+1, "(") && at < int(s[i+1].partner); at = s.after(at) {
		if s.is(at, ",") {
			l.quote(i)
		}
	}
}

// quoteFunction makes an ordinary call of a function that TiDB takes for a keyword, or renames.
func quoteFunction(l *lowering, i int) {
	if l.items.is(i+1, "(") && l.items.wantsOperand(i) {
		l.quote(i)
	}
}

// quotePlainWord lets a word such as rank or key be a name, where nothing else would parse.
func quotePlainWord(l *lowering, i int) {
	s := l.items
	alias := s[i].clause == selectList && s.is(i+1, ",", "FROM", ")")
	if (alias || s.wantsOperand(i)) && (!s.is(i+1, "(") || s.is(i-1, "INTO", "TABLE", "VIEW", "EXISTS")) {
		l.quote(i)
	}
}

// quoteName quotes the words that can only be names, and those that TiDB may
// take for a character set, as in _utf8'text'.
func quoteName(l *lowering, i int) {
	s := l.items
	if s[i].key == "" && s.is(i-1, "AS") || l.text(i)[0] == '_' {
		if l.isPlainString(i+1) && s[i].End == s[i+1].Start {
			l.refuse(i, "a character set before a string is not supported: all text is UTF-8")
		}
		l.quote(i)
	}
}

func (l *lowering) unexpected(i int) {
	l.fail(i, sqlerr.Syntax, "%s", l.syntaxErrorAt(i))
}
