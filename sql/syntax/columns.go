package syntax

import (
	"strconv"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/vector"
)

// ColumnDetail is what a column's definition says that TiDB is not shown.
type ColumnDetail struct {
	Type vector.Type
	// Length is the number in parentheses after the type, or 0.
	Length int
	// Default is the text of the DEFAULT's expression, or empty.
	Default string
	Name    Position
}

// ColumnDetails returns the details of each column that a CREATE TABLE or an ALTER TABLE defines, in order.
func (t *Tree) ColumnDetails() []ColumnDetail {
	details := make([]ColumnDetail, len(t.ColumnTypes))
	for n, name := range t.items.definedColumns()[:len(details)] {
		detail := ColumnDetail{Type: t.ColumnTypes[n], Name: Position(name)}
		for i := name + 1; i < t.items.typeEnd(name+1); i++ {
			if t.items.is(i, "(") {
				detail.Length, _ = strconv.Atoi(t.text(i + 1))
			}
		}
		if start, end := t.items.defaultOf(name); start < end {
			detail.Default = t.script[t.items[start].Start:t.items[end-1].End]
		}
		details[n] = detail
	}
	return details
}

// lowerColumnDefinitions reads the type of each column, so that columns and casts know the same
// types. TiDB is shown TEXT, and NULL for each default, of which it knows only the simplest.
func lowerColumnDefinitions(l *lowering, i int) {
	if i != 0 {
		return
	}
	s := l.items
	for _, name := range s.definedColumns() {
		t, end := l.readType(name + 1)
		if t.Lane() == vector.TextLane && s.is(end-1, ")") && l.text(end-2) == "0" {
			l.refuse(end-2, "a length of 0 is not supported")
		}
		l.ColumnTypes = append(l.ColumnTypes, t)
		l.quote(name)
		l.replaceRange(name+1, end, "TEXT")
		start, end := s.defaultOf(name)
		l.replaceRange(start, end, "NULL")
	}
	// These keep quotePlainWord off the word that starts a change or a constraint.
	for i := 0; i < len(s) && s.is(0, "ALTER"); i = s.after(i) {
		if s.is(i-1, ",") && s.is(i, "ADD", "CHANGE", "LOCK") {
			l.replace(i, l.text(i))
		}
	}
	for i := range s {
		if s.is(i-1, ",", "(", "ADD") && s.startsConstraint(i) && !l.replaced(i) && !s.is(i+1, ",", ")") {
			l.replace(i, l.text(i))
		}
	}
}

// definedColumns returns the name of each column that the statement defines.
func (s items) definedColumns() (names []int) {
	if s.is(0, "CREATE") {
		open := 0
		for open < len(s) && !s.is(open, "(") {
			open++
		}
		return s.listedColumns(open)
	}
	for i := 3; i < len(s); i = s.after(i) {
		if !s.is(i, "ADD", "MODIFY", "CHANGE") || !s.is(i-1, ",") && i != 3 && (i != 5 || !s.is(3, ".")) {
			continue
		}
		name := i + 1
		if s.is(name, "COLUMN") {
			name++
		} else if s.is(i, "ADD") && (s.startsConstraint(name) || s.is(name, "PARTITION")) {
			continue
		}
		if s.reads(name, "IF", "NOT", "EXISTS") {
			name += 3
		} else if s.reads(name, "IF", "EXISTS") {
			name += 2
		}
		if s.is(i, "CHANGE") {
			name++
		}
		if s.is(name, "(") {
			names = append(names, s.listedColumns(name)...)
		} else if s.isName(name) {
			names = append(names, name)
		}
	}
	return names
}

func (s items) listedColumns(open int) (names []int) {
	for i := open + 1; i < int(s.at(open).partner); i = s.after(i) {
		if (i == open+1 || s.is(i-1, ",")) && s.isName(i) && !s.startsConstraint(i) {
			names = append(names, i)
		}
	}
	return names
}

func (s items) startsConstraint(i int) bool {
	if !s.is(i, "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "CONSTRAINT", "KEY", "INDEX", "FULLTEXT", "LIKE") {
		return false
	}
	// KEY date (a) is an index, and key DATE or key CHAR(3) a column.
	_, typed := typesByName[s.at(i+1).key]
	return !typed || s.is(i+2, "(") && s.at(i+3).Kind != token.Number
}

// defaultOf returns the items of the expression after DEFAULT in a column's definition.
func (s items) defaultOf(name int) (start, end int) {
	ends := func(i int) bool { return s.at(i).Kind == token.End || s.is(i, ",", ")") }
	for start = name + 1; !s.is(start, "DEFAULT"); start = s.after(start) {
		if ends(start) {
			return 0, 0
		}
	}
	start++
	for end = start; !ends(end); end = s.after(end) {
		if end > start && s.is(end, "NOT", "NULL", "PRIMARY", "UNIQUE", "KEY", "COMMENT", "AUTO_INCREMENT", "ON", "CHECK",
			"REFERENCES", "COLLATE", "CONSTRAINT", "FIRST", "AFTER", "DEFAULT") {
			break
		}
	}
	return start, end
}
