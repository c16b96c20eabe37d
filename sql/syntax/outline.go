package syntax

import (
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// clause is the part of a query that an item is directly in. Parentheses and CASE start afresh.
type clause uint8

const (
	noClause clause = iota
	selectList
	fromClause
	joinCondition
	laterClause // WHERE, and all that may follow it
)

// TiDB walks its tree recursively, and a stack overflow cannot be recovered from.
const (
	maxNesting = 500
	// maxHeight bounds the tree's height, by counting every token of an operator chain as a level.
	maxHeight = 500_000
	// TiDB may give the WITH of a query in parentheses two parents, so each level doubles a walk.
	maxWithNesting = 12
	// Finding a join's condition means reading past the joins after it.
	maxJoins = 2000
)

// group is a parenthesis or a CASE that is still open.
type group struct {
	open   int
	clause clause
	// The current list element has run tokens, and its tallest inner group is inner high.
	run, inner int
	height     int
	// withs counts the groups, from this one outward, that start with WITH.
	withs int
	joins int
	// rows is set within the list after VALUES, whose commas come before no table.
	rows bool
}

// outline pairs the parentheses, and finds each item's clause.
func (l *lowering) outline() {
	s := l.items
	stack := append(make([]group, 0, 8), group{open: -1})
	for i := 0; i < len(s)-1 && l.failure == nil; i++ {
		it := &s[i]
		if it.Kind == token.Word && l.mustBeName(i) {
			it.key = ""
		}
		if it.key == ")" || it.key == "END" && s.is(stack[len(stack)-1].open, "CASE") && !s.wantsOperand(i) {
			stack = l.closeGroup(stack, i)
		}
		top := &stack[len(stack)-1]
		top.rows = it.key == "VALUES" || top.rows && s.is(i, "(", ")", ",", "ROW")
		it.table = top.clause == fromClause && s.precedesTable(i-1) && (!top.rows || it.key == "VALUES")
		top.clause = s.clauseFrom(i, top.clause)
		it.clause = top.clause

		if it.key == "SELECT" {
			top.joins = 0
		}
		top.run++
		top.height = max(top.height, top.run+top.inner)
		switch {
		case top.height > maxHeight:
			l.fail(i, sqlerr.TooLong, "the expression is too long")
		case it.key == "UNION" || it.key == "," && top.clause != fromClause:
			top.run, top.inner = 0, 0
		case it.key == "(" && it.table:
			stack = append(stack, group{open: i, clause: fromClause, withs: top.withs})
		case it.key == "(" || it.key == "CASE":
			stack = append(stack, group{open: i, withs: top.withs})
		case it.key == "JOIN":
			if top.joins++; top.joins > maxJoins {
				l.fail(i, sqlerr.TooLong, "the query has more than %d joins", maxJoins)
			}
		case it.key == "WITH" && top.open == i-1:
			if top.withs++; top.withs > maxWithNesting {
				l.fail(i, sqlerr.TooLong, "WITH is nested more than %d deep", maxWithNesting)
			}
		}
		if len(stack) > maxNesting {
			l.fail(i, sqlerr.TooLong, "the statement is nested more than %d deep", maxNesting)
		}
	}
	for _, g := range stack {
		if s.is(g.open, "(") {
			l.fail(g.open, sqlerr.Syntax, "this parenthesis is never closed")
		}
	}
}

func (l *lowering) closeGroup(stack []group, i int) []group {
	for len(stack) > 1 {
		closed := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		stack[len(stack)-1].inner = max(stack[len(stack)-1].inner, closed.height)
		// A CASE with no END is left for the parser to report.
		if l.items.is(closed.open, "(") == l.items.is(i, ")") {
			if pair := l.text(closed.open) + l.text(i); l.items.is(i, ")") && pair != "()" && pair != "[]" && pair != "{}" {
				l.unexpected(i)
			}
			l.items[closed.open].partner, l.items[i].partner = int32(i), int32(closed.open)
			return stack
		}
	}
	l.fail(i, sqlerr.Syntax, "this parenthesis closes nothing")
	return stack
}

// mustBeName reports whether the word at i is part of a qualified name, or an alias after AS.
func (l *lowering) mustBeName(i int) bool {
	s := l.items
	if before := s.at(i - 1); before.key == "AS" {
		return (before.clause == selectList || before.clause == fromClause) && !s.is(i, "FROM", "WHERE", "ON", "JOIN", "OF")
	}
	return s.is(i-1, ".") || s.is(i+1, ".")
}

func (s items) precedesTable(i int) bool {
	return s.is(i, "FROM", "JOIN", "STRAIGHT_JOIN", ",", "(", "LATERAL") || s.describesTable(i)
}

// describesTable reports whether i is the last word of a DESCRIBE [TABLE] that is followed by no query.
func (s items) describesTable(i int) bool {
	return s.is(0, "DESCRIBE", "DESC", "SUMMARIZE") && (i == 0 && !s.startsQuery(1) || i == 1 && s.is(1, "TABLE"))
}

// clauseFrom returns the clause that holds from item i on.
func (s items) clauseFrom(i int, current clause) clause {
	if i <= 1 && s.describesTable(i) {
		return fromClause
	}
	switch s[i].key {
	case "SELECT":
		return selectList
	case "FROM":
		if comparison := s.is(i-1, "DISTINCT") && s.is(i-2, "IS", "NOT"); current == selectList && !comparison {
			return fromClause
		}
	case "ON", "USING":
		if current == fromClause {
			return joinCondition
		}
	case ",", "JOIN", "STRAIGHT_JOIN":
		if current == joinCondition {
			return fromClause
		}
	case "VALUES", "WITH":
		if current == fromClause && s.is(i-1, "(") {
			return noClause
		}
	case "OFFSET":
		if s.startsOffset(i) {
			return laterClause
		}
	case "WINDOW", "QUALIFY":
		if s.startsWindowClause(i) || s.startsQualify(i) {
			return laterClause
		}
	case "EXCEPT":
		if !s.is(i-1, "*") {
			return laterClause
		}
	case "INTO":
		if current != noClause {
			return laterClause
		}
	case "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "FETCH", "UNION", "INTERSECT", "FOR":
		return laterClause
	}
	return current
}

// startsOffset tells the clause from a column named offset.
func (s items) startsOffset(i int) bool {
	return s.is(i, "OFFSET") && (s.at(i+1).Kind == token.Number || s.is(i+1, "?"))
}
