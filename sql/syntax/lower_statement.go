package syntax

import (
	"strings"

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
	if s.is(i, "TEMP", "TEMPORARY") && s.is(i+1, "TABLE", "VIEW") {
		l.replace(i, "")
		i++
	}
	if s.is(i, "EXTERNAL", "MATERIALIZED", "GLOBAL") {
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
			lowerColumnDefinitions(l, 0)
		}
		i = s.after(i)
	}
	if view && s.is(i, "AS") {
		l.ViewQuery = l.script[s.at(i+1).Start:s.at(-1).End]
	}
}

// Temporary reports whether the statement is a CREATE TEMP or a DROP TEMP.
func (t *Tree) Temporary() bool {
	return t.items.is(1, "TEMP", "TEMPORARY") || t.OrReplace && t.items.is(3, "TEMP", "TEMPORARY")
}

// AnyTable stands for the table in a DROP INDEX that names none.
const AnyTable = "\x02any"

func lowerDrop(l *lowering, i int) {
	switch s := l.items; {
	case i != 0:
	case s.is(1, "TEMP", "TEMPORARY"):
		l.replace(1, "")
	case s.is(1, "INDEX") && (len(s) == 4 || len(s) == 6 && s.is(2, "IF")):
		l.insertBefore(-1, "ON `"+AnyTable+"`")
	}
}

// lowerReplace lets the rules for INSERT apply to REPLACE.
func lowerReplace(l *lowering, i int) {
	if i == 0 {
		l.items[0].key = "INSERT"
	}
}

func lowerInsertOr(l *lowering, i int) {
	switch s := l.items; {
	case i != 0:
	case s.reads(1, "OR", "REPLACE"):
		l.replaceRange(0, 3, "REPLACE")
	case s.reads(1, "OR", "IGNORE"):
		l.replace(1, "")
	}
}

// NewRow is the table whose columns, after ON DUPLICATE KEY UPDATE, are those of the row that was to be inserted.
const NewRow = "\x02new"

// lowerOnDuplicate writes VALUES(x), and alias.x after VALUES (...) AS alias, as NewRow.x.
func lowerOnDuplicate(l *lowering, i int) {
	s := l.items
	if !s.is(0, "INSERT") || !s.reads(i-1, "ON", "DUPLICATE", "KEY", "UPDATE") {
		return
	}
	l.replace(i+1, "KEY")
	alias := ""
	if s.is(i-3, "AS") && s[i-3].clause == noClause {
		alias = l.value(i - 2)
		l.replaceRange(i-3, i-1, "")
	}
	for at := i + 3; at < len(s)-1; at++ {
		s[at].clause, s[at].table = laterClause, false
		if s.reads(at, "VALUES", "(") && s.isName(at+2) && s.is(at+3, ")") {
			l.replaceRange(at, at+4, "`"+NewRow+"`.`"+strings.ReplaceAll(l.value(at+2), "`", "``")+"`")
		} else if s.isName(at) && s.is(at+1, ".") && strings.EqualFold(l.value(at), alias) {
			l.replace(at, "`"+NewRow+"`")
		}
	}
}

// quoteAssigned lets a word that MySQL reserves be the column in SET column = value.
func quoteAssigned(l *lowering, i int) {
	if s := l.items; s.is(0, "UPDATE", "INSERT") && s.is(i+2, "=") && isPlainWord[s.at(i+1).key] {
		l.quote(i + 1)
	}
}

// quoteAltered does the same for the columns that an ALTER TABLE names.
func quoteAltered(l *lowering, i int) {
	s := l.items
	if last := s.is(i+2, ",", "TO") || s.at(i+2).Kind == token.End; s.is(0, "ALTER") && isPlainWord[s.at(i+1).key] && last {
		l.quote(i + 1)
	}
}

// lowerTransaction drops the second word of BEGIN TRANSACTION and COMMIT WORK.
func lowerTransaction(l *lowering, i int) {
	if i == 0 && l.items.is(1, "TRANSACTION", "WORK") {
		l.replace(1, "")
	}
}

// lowerSet reads SET TIME ZONE x and SET name TO x.
func lowerSet(l *lowering, i int) {
	switch s := l.items; {
	case i != 0:
	case s.reads(1, "TIME", "ZONE"):
		l.replaceRange(1, 3, "time_zone =")
	case s.is(2, "TO"):
		l.replace(2, "=")
	}
}

// lowerShowExecutors shows TiDB a SHOW that it knows. The binder goes by the word that was typed.
func lowerShowExecutors(l *lowering, i int) {
	if i == 1 && l.items.is(0, "SHOW") {
		l.replace(1, "ENGINES")
	}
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
