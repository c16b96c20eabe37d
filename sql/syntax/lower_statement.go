package syntax

import (
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// lowerCreate takes off what TiDB accepts on only one of CREATE TABLE and CREATE VIEW.
func lowerCreate(l *lowering, i int) {
	if i != 0 {
		return
	}
	s := l.items
	i++
	if s.reads(i, "OR", "REPLACE") {
		l.OrReplace = true
		l.replaceRange(i, i+2, "")
		i += 2
	}
	if s.is(i, "TEMP", "TEMPORARY", "EXTERNAL", "MATERIALIZED") {
		l.refuse(i, "CREATE %s is not supported", s[i].key)
	}
	if !s.is(i, "TABLE", "VIEW") {
		return
	}
	view := s.is(i, "VIEW")
	i++
	if s.reads(i, "IF", "NOT", "EXISTS") {
		if l.OrReplace {
			l.fail(i, sqlerr.Syntax, "OR REPLACE and IF NOT EXISTS contradict each other")
		}
		l.IfNotExists = true
		l.replaceRange(i, i+3, "")
		i += 3
	}
	for i++; s.is(i, "."); {
		i += 2
	}
	if s.is(i, "(") && !s.startsQuery(i+1) {
		if !view {
			lowerColumnDefinitions(l, i)
		}
		i = s.after(i)
	}
	if view && s.is(i, "AS") {
		l.ViewQuery = l.script[s.at(i+1).Start:s.at(-1).End]
	}
}

// lowerColumnDefinitions reads the type of each column, so that columns and
// casts know the same types. TiDB is shown TEXT.
func lowerColumnDefinitions(l *lowering, open int) {
	s := l.items
	for i := open + 1; i < int(s[open].partner); i = s.after(i) {
		if i > open+1 && !s.is(i-1, ",") || !s.isName(i) || l.startsConstraint(i) {
			continue
		}
		t, end := l.readType(i + 1)
		l.ColumnTypes = append(l.ColumnTypes, t)
		l.quote(i)
		l.replaceRange(i+1, end, "TEXT")
	}
}

func (l *lowering) startsConstraint(i int) bool {
	s := l.items
	if !s.is(i, "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "CONSTRAINT", "KEY", "INDEX", "FULLTEXT", "LIKE") {
		return false
	}
	// KEY date (a) is an index, and key DATE or key CHAR(3) a column.
	_, typed := typesByName[s.at(i+1).key]
	if constraint := !typed || s.is(i+2, "(") && s.at(i+3).Kind != token.Number; !constraint {
		return false
	}
	l.replace(i, l.text(i)) // keeps quotePlainWord off it
	return true
}

// lowerCache turns [UN]CACHE TABLE t into ALTER TABLE t [NO]CACHE.
func lowerCache(l *lowering, i int) {
	if i != 0 || !l.items.is(1, "TABLE") {
		return
	}
	l.replace(0, "ALTER")
	if l.items.is(0, "CACHE") {
		l.insertBefore(-1, "CACHE")
	} else {
		l.insertBefore(-1, "NOCACHE")
	}
}

// lowerDescribe leaves the query of DESCRIBE query, and makes TABLE t of DESCRIBE t.
func lowerDescribe(l *lowering, i int) {
	if i != 0 {
		return
	}
	l.Describe = true
	if l.items.describesTable(0) {
		l.replace(0, "TABLE")
	} else {
		l.replace(0, "")
	}
}

// lowerExplainOptions takes the parentheses off EXPLAIN (ANALYZE).
func lowerExplainOptions(l *lowering, i int) {
	if i == 0 && l.items.reads(1, "(", "ANALYZE", ")") {
		l.replaceRange(1, 4, "ANALYZE")
	}
}
