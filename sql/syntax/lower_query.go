package syntax

import (
	"math"
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/token"
)

// dropMaterialized drops a CTE's hint, which changes no result.
func dropMaterialized(l *lowering, i int) {
	if l.items.reads(i-1, "AS", "MATERIALIZED", "(") {
		l.replace(i, "")
	} else if l.items.reads(i-2, "AS", "NOT", "MATERIALIZED", "(") {
		l.replaceRange(i-1, i+1, "")
	}
}

// lowerJoin carries FULL, SEMI and ANTI as a marker table that is joined to the left side:
//
//	a FULL JOIN b  =>  a STRAIGHT_JOIN `full` LEFT JOIN b
func lowerJoin(l *lowering, i int) {
	s := l.items
	kind := i - 1
	if s.is(kind, "OUTER", "INNER") {
		kind--
	}
	first := kind
	if s.is(kind, "SEMI", "ANTI") && s.is(first-1, "LEFT") {
		first--
	}
	natural := s.is(first-1, "NATURAL")
	if natural {
		first--
	}
	m, special := joinMarkers[s.at(kind).key]
	switch {
	case special && s.is(first-1, "RIGHT", "FULL"):
		l.refuse(first-1, "%s %s JOIN is not supported; swap the sides", s[first-1].key, s[kind].key)
	case special && !s.wantsOperand(first) && !s.is(i-1, "INNER"):
		join := "LEFT"
		if natural {
			join = "NATURAL LEFT"
		}
		l.replaceRange(first, i, "STRAIGHT_JOIN "+l.plant(m)+" "+join)
	case s.is(kind, "LEFT", "RIGHT", "NATURAL"):
		if s.reads(kind, "NATURAL", "INNER") {
			l.replace(i-1, "")
		}
	case !s.joinHasCondition(i):
		// TiDB regroups what follows a JOIN that has no condition, even across
		// parentheses, which changes the meaning of outer joins there.
		if s.is(i-1, "CROSS", "INNER") {
			l.replace(i-1, "")
		}
		l.replace(i, "STRAIGHT_JOIN")
	}
}

var joinMarkers = map[string]marker{"FULL": fullMarker, "SEMI": semiMarker, "ANTI": antiMarker}

// joinHasCondition reports whether an ON or USING belongs to the JOIN at i.
func (s items) joinHasCondition(i int) bool {
	open := 1
	for i++; s.at(i).clause == fromClause || s.at(i).clause == joinCondition; i = s.after(i) {
		switch s[i].key {
		case ",", ")":
			return false
		case "JOIN":
			open++
		case "ON", "USING":
			if open--; open == 0 {
				return true
			}
		}
	}
	return false
}

// lowerColumnAliases puts a marker in the place of the alias t (a, b), whose list opens at i.
func lowerColumnAliases(l *lowering, i int) {
	s := l.items
	name := s.at(i - 1)
	if s[i].clause != fromClause || s[i].table || !s.isName(i-1) || name.table || reserved[name.key] || s.is(i-2, ".") {
		return
	}
	alias := tableAlias{name: ast.NewCIStr(l.value(i - 1))}
	for column := i + 1; ; column += 2 {
		if !s.isName(column) || !s.is(column+1, ",", ")") {
			return
		}
		if alias.columns = append(alias.columns, ast.NewCIStr(l.value(column))); s.is(column+1, ")") {
			l.replaceRange(i-1, column+2, l.plantAlias(alias))
			return
		}
	}
}

// nameLateral gives a LATERAL subquery the alias that TiDB demands.
func nameLateral(l *lowering, i int) {
	s := l.items
	next := s.after(i + 1)
	if s.is(i+1, "(") && !s.is(next, "AS") && (!s.isName(next) || reserved[s[next].key]) {
		l.insertAfter(next-1, l.plantAlias(tableAlias{}))
	}
}

func (l *lowering) plantAlias(alias tableAlias) string {
	l.aliases = append(l.aliases, alias)
	return l.plant(aliasMarker + marker(strconv.Itoa(len(l.aliases)-1)))
}

// lowerValues writes ROW before each row of a VALUES that is a query, and before none in INSERT.
func lowerValues(l *lowering, i int) {
	s := l.items
	inInsert := s.is(0, "INSERT") && s[i].clause == noClause && !s.is(i-1, "(")
	end := i
	for ; end == i || s.is(end, ","); end = s.after(end) {
		end++
		switch {
		case s.reads(end, "ROW", "("):
			if inInsert {
				l.replace(end, "")
			}
			end++
		case !s.is(end, "("):
			return
		case !inInsert:
			l.insertBefore(end, "ROW")
		}
		if next := s.after(end); s.is(next, ",") && !s.is(next+1, "(", "ROW") {
			end = next
			break
		}
	}
	if s[i].clause == fromClause {
		l.insertBefore(i, "(")
		l.insertAfter(end-1, ")")
	}
}

func dropTrailingComma(l *lowering, i int) {
	if s := l.items; s[i].clause == selectList && (s.is(i+1, "FROM", ")") || s[i+1].Kind == token.End) && !s.wantsOperand(i) {
		l.replace(i, "")
	}
}

// lowerExclude makes a field of its own of the list in * EXCLUDE (a, b).
func lowerExclude(l *lowering, i int) {
	s := l.items
	if s[i].clause != selectList || !s.wantsOperand(i) || !s.is(i+1, "EXCLUDE", "EXCEPT") {
		return
	}
	switch {
	case s.is(i+2, "(") && !s.startsQuery(i+3):
		l.replace(i+1, ", "+l.plant(excludeMarker))
	case s.is(i+1, "EXCLUDE") && s.isName(i+2) && !s.is(i+2, "FROM"):
		l.replace(i+1, ", "+l.plant(excludeMarker)+" (")
		l.insertAfter(i+2, ")")
	}
}

// lowerByAll makes a marker column of the ALL in GROUP BY ALL and ORDER BY ALL.
func lowerByAll(l *lowering, i int) {
	if l.items.is(i-1, "BY") && !l.items.is(i+1, "(") {
		l.replace(i, l.plant(allMarker))
	}
}

// lowerNullsOrder makes a term of its own of NULLS FIRST or NULLS LAST. ASC keeps anything from joining it.
func lowerNullsOrder(l *lowering, i int) {
	s := l.items
	if s[i].clause != laterClause || s.wantsOperand(i) {
		return
	}
	if s.is(i+1, "FIRST") {
		l.replaceRange(i, i+2, ", "+l.plant(nullsFirstMarker)+" ASC")
	} else if s.is(i+1, "LAST") {
		l.replaceRange(i, i+2, ", "+l.plant(nullsLastMarker)+" ASC")
	}
}

// everyRow is MySQL's way to ask for no limit.
var everyRow = strconv.FormatUint(math.MaxUint64, 10)

// lowerOffset turns an OFFSET that follows no LIMIT into LIMIT offset, count.
func lowerOffset(l *lowering, i int) {
	s := l.items
	if !s.startsOffset(i) {
		return
	}
	next := i + 2
	if s.is(next, "ROW", "ROWS") {
		l.replace(next, "")
		next++
	}
	if s.is(i-2, "LIMIT") {
		return
	}
	l.replace(i, "LIMIT")
	l.insertAfter(i+1, ",")
	fetch := s.is(next, "FETCH") && s.is(next+1, "FIRST", "NEXT")
	switch {
	case s.reads(next, "LIMIT", "ALL"):
		l.replaceRange(next, next+2, everyRow)
	case s.is(next, "LIMIT"):
		l.replace(next, "")
	case fetch && s.is(next+2, "ROW", "ROWS") && s.is(next+3, "ONLY"):
		l.replaceRange(next, next+4, "1")
	case fetch && s.is(next+3, "ROW", "ROWS") && s.is(next+4, "ONLY"):
		l.replaceRange(next, next+2, "")
		l.replaceRange(next+3, next+5, "")
	default:
		l.insertAfter(i+1, everyRow)
	}
}

func lowerLimitAll(l *lowering, i int) {
	if l.items.is(i+1, "ALL") {
		l.replace(i+1, everyRow)
	}
}
