package syntax

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/token"
)

// TiDB has a grammar of its own for each aggregate that it knows, and none for
// the rest. So a call with any modifier is made an ordinary call, and each
// modifier a marker among its arguments:
//
//	f(DISTINCT a ORDER BY b DESC)  =>  `f`(distinct, a, order, b, desc)

// lowerCall is set off by the parenthesis of a call.
func lowerCall(l *lowering, open int) {
	s := l.items
	name, closing := s.at(open-1), int(s[open].partner)
	if name.Kind != token.Word || name.table || s.is(open-1, "FILTER") && s.is(open-2, ")") || reserved[name.key] && !isPlainWord[name.key] {
		return
	}
	if s.startsQuery(open+1) && !s.is(open+1, "(") || s.is(open-2, "AS", "INTO", "TABLE", "VIEW", "EXISTS") && s[open].clause == noClause {
		return
	}
	modified := l.lowerArguments(open, closing)
	next := closing + 1
	switch {
	case s.is(next, "IGNORE", "RESPECT") && s.is(next+1, "NULLS"):
		l.replaceRange(closing, next+2, l.nullsMarker(next)+")")
		next, modified = next+2, true
	case s.reads(next, "WITHIN", "GROUP", "(", "ORDER", "BY"):
		l.replaceRange(closing, next+5, ", "+l.plant(withinMarker)+",")
		l.lowerSortTerms(next+5, int(s[next+2].partner))
		next, modified = s.after(next+2), true
	}
	if s.reads(next, "FILTER", "(") {
		next = s.after(next + 1)
	}
	if s.is(next, "OVER") {
		l.insertBefore(next, "|| MAX("+l.plant(overMarker)+")")
		l.keepWindowSpec(next + 1)
		modified = true
	}
	empty := closing == open+1 || closing == open+2 && s.is(open+1, "*")
	if modified || name.key == "COUNT" && empty && closing == open+1 || alwaysPlainCalls[name.key] {
		if l.quote(open - 1); empty && name.key == "COUNT" {
			l.replaceRange(open, closing, "(1")
		}
	}
}

var (
	isPlainWord = setOf(plainWords + " NTH_VALUE")
	// alwaysPlainCalls are those that TiDB renames, reserves, or holds to arguments of its own.
	alwaysPlainCalls = setOf(`GROUP_CONCAT STD STDDEV VARIANCE APPROX_PERCENTILE JSON_OBJECTAGG RANK DENSE_RANK ROW_NUMBER NTILE LAG LEAD
		FIRST_VALUE LAST_VALUE NTH_VALUE PERCENT_RANK CUME_DIST`)
)

func (l *lowering) nullsMarker(i int) string {
	if l.items.is(i, "IGNORE") {
		return ", " + l.plant(ignoreNullsMarker)
	}
	return ""
}

func (l *lowering) lowerArguments(open, closing int) (modified bool) {
	s := l.items
	if s.is(open+1, "DISTINCT") {
		l.replace(open+1, l.plant(distinctMarker)+",")
		modified = true
	} else if s.is(open+1, "ALL") {
		l.replace(open+1, "")
	}
	for i := open + 1; i < closing; i = s.after(i) {
		switch {
		case s.reads(i, "ORDER", "BY"):
			l.replaceRange(i, i+2, ", "+l.plant(orderMarker)+",")
			l.lowerSortTerms(i+2, closing)
		case s.is(i, "SEPARATOR") && !s.wantsOperand(i):
			l.replace(i, ", "+l.plant(separatorMarker)+",")
		case s.is(i, "IGNORE", "RESPECT") && s.is(i+1, "NULLS"):
			l.replaceRange(i, i+2, l.nullsMarker(i))
		default:
			continue
		}
		modified = true
	}
	return modified
}

func (l *lowering) lowerSortTerms(start, end int) {
	s := l.items
	for i := start; i < end; i = s.after(i) {
		switch {
		case s.is(i, "ASC"):
			l.replace(i, "")
		case s.is(i, "DESC"):
			l.replace(i, ", "+l.plant(descendingMarker))
		case s.reads(i, "NULLS", "FIRST"):
			l.replaceRange(i, i+2, ", "+l.plant(nullsFirstMarker))
		case s.reads(i, "NULLS", "LAST"):
			l.replaceRange(i, i+2, ", "+l.plant(nullsLastMarker))
		}
	}
}

// keepWindowSpec keeps the first word of a window's definition from being taken for a name.
func (l *lowering) keepWindowSpec(open int) {
	s := l.items
	if !s.is(open, "(") {
		return
	}
	if s.is(open+1, "PARTITION", "ROWS", "RANGE", "GROUPS") {
		l.replace(open+1, l.text(open+1))
	}
	for i := open + 1; i < int(s[open].partner); i = s.after(i) {
		if s.is(i, "EXCLUDE") && s.is(i+1, "CURRENT", "GROUP", "TIES", "NO") {
			l.refuse(i, "EXCLUDE in a window's frame is not supported")
		}
	}
}

// lowerWindowClause is set off by WINDOW.
func lowerWindowClause(l *lowering, i int) {
	s := l.items
	for ; s.startsWindowClause(i) || s.is(i, ",") && s.isName(i+1) && s.reads(i+2, "AS", "("); i = s.after(i + 3) {
		l.keepWindowSpec(i + 3)
	}
}

func (s items) startsWindowClause(i int) bool {
	return s.is(i, "WINDOW") && s.isName(i+1) && s.reads(i+2, "AS", "(")
}

func (s items) startsQualify(i int) bool {
	ends := s.is(i+1, ",", ")", "WHERE", "FROM", "ON", "JOIN", "GROUP", "ORDER", "LIMIT", "UNION", "USING") || s.at(i+1).Kind == token.End
	return s.is(i, "QUALIFY") && !s.wantsOperand(i) && !ends
}

// lowerQualify carries QUALIFY c as one more named window, ordered by c.
func lowerQualify(l *lowering, i int) {
	s := l.items
	if !s.startsQualify(i) {
		return
	}
	lead := "WINDOW "
	if open := int(s.at(i - 1).partner); s.is(i-1, ")") && s.is(open-1, "AS") {
		lead = ", "
	}
	end := i + 1
	for s[end].Kind != token.End && !s.is(end, ")", "ORDER", "LIMIT", "FETCH", "UNION", "INTERSECT", "EXCEPT", "WINDOW") && !s.startsOffset(end) {
		end = s.after(end)
	}
	l.replace(i, lead+l.plant(qualifyMarker)+" AS (ORDER BY (")
	if l.insertAfter(end-1, "))"); s.is(end, "WINDOW") {
		l.keepWindowSpec(end + 3)
		l.replace(end, ",")
	}
}

// Qualify returns the condition of QUALIFY, if w carries that.
func Qualify(w *ast.WindowSpec) ast.ExprNode {
	if markerNamed(w.Name) != qualifyMarker {
		return nil
	}
	return w.OrderBy.Items[0].Expr
}

// decodeModifiers returns a Call if n has markers among its arguments.
func decodeModifiers(n *ast.FuncCallExpr) ast.ExprNode {
	call := &Call{ExprNode: n, Name: n.FnName.L}
	section, modified := marker(""), false
	for _, arg := range n.Args {
		m := markerOf(arg)
		switch last := len(call.Order) - 1; {
		case m == distinctMarker:
			call.Distinct = true
		case m == ignoreNullsMarker:
			call.IgnoreNulls = true
		case m == orderMarker || m == withinMarker || m == separatorMarker:
			section, call.Within = m, call.Within || m == withinMarker
		case m == descendingMarker && last >= 0:
			call.Order[last].Desc = true
		case (m == nullsFirstMarker || m == nullsLastMarker) && last >= 0:
			call.Order[last].Expr = &NullsOrder{call.Order[last].Expr, m == nullsFirstMarker}
		case section == separatorMarker:
			call.Separator = arg
		case section != "":
			call.Order = append(call.Order, &ast.ByItem{Expr: arg})
		default:
			call.Args = append(call.Args, arg)
			continue
		}
		modified = true
	}
	if !modified {
		return n
	}
	return call
}

// AsCall returns n as a Call, or nil if it is not the call of a function.
func AsCall(n ast.ExprNode) *Call {
	switch n := n.(type) {
	case *Call:
		return new(*n)
	case *ast.FuncCallExpr:
		return &Call{ExprNode: n, Name: n.FnName.L, Args: n.Args}
	case *ast.AggregateFuncExpr:
		return &Call{ExprNode: n, Name: ast.NewCIStr(n.F).L, Args: n.Args, Distinct: n.Distinct}
	}
	return nil
}
