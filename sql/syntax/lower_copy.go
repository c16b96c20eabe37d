package syntax

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// lowerCopy leaves the query of COPY source TO 'path' (name value, ...), and keeps the rest aside.
func lowerCopy(l *lowering, i int) {
	if i != 0 {
		return
	}
	s := l.items
	to := s.after(1)
	for s.is(to, ".") {
		to += 2
	}
	switch {
	case s.is(to, "FROM"):
		l.refuse(to, "COPY ... FROM is not supported; write INSERT INTO %s SELECT * FROM 'path'", l.text(to-1))
	case !s.is(to, "TO") || !l.isPlainString(to+1) && !s.is(to+1, "?"):
		l.fail(to, sqlerr.Syntax, "COPY takes a table or a query in parentheses, then TO and a path in single quotes")
	case s.is(1, "("):
		l.replace(0, "")
	case l.isPlainString(1):
		l.replace(0, "TABLE")
		lowerFile(l, 1)
	default:
		l.replace(0, "TABLE")
	}
	l.target = &fileSource{paths: []int{to + 1}}
	open := to + 2
	if s.is(open, "WITH") {
		open++
	}
	if s.at(open).Kind != token.End && (!s.is(open, "(") || s.at(s.after(open)).Kind != token.End) {
		l.fail(open, sqlerr.Syntax, "the options of COPY go in parentheses, as in (FORMAT csv, OVERWRITE)")
	}
	for at := open + 1; at < len(s)-2 && l.failure == nil; at++ {
		name, value := at, at
		if at++; s.is(at, "=") {
			at++
		}
		if !s.is(at, ",", ")") {
			value, at = at, s.after(at)
		}
		if l.listedItems(value); !s.isName(name) || !s.is(at, ",", ")") {
			l.unexpected(at)
		}
		l.target.options = append(l.target.options, [2]int{name, value})
	}
	l.replaceRange(to, len(s)-1, "")
}

// decodeTarget takes an option that has only a name for TRUE.
func (d decoder) decodeTarget() *File {
	target := d.file(nil, *d.target)
	for i, option := range d.target.options {
		if option[0] == option[1] {
			target.Options[i].Values = []ast.ExprNode{&Literal{Value: true}}
		}
	}
	return target
}
