package randomsql

import (
	"fmt"
	"slices"
)

// scope is what an expression may read.
type scope struct {
	own, outer []column
	// grouped is the scope of an aggregate's argument, where there may be one.
	grouped *scope
	// depth counts the subqueries round the expression.
	depth int
	// inOperand is set in an operand of a correlated set operation, where DuckDB can lose the row of an empty grouping set.
	inOperand bool
}

const mostDepth = 3

// inner returns the scope in which a subquery starts.
func (s scope) inner() scope { return scope{outer: slices.Concat(s.outer, s.own), depth: s.depth + 1} }

// flat returns s without subqueries.
func (s scope) flat() scope {
	s.depth = mostDepth
	return s
}

// column returns one of columns that has a kind, or else a constant.
func (g *Generator) column(columns []column, k kind) string {
	if fitting := ofKind(columns, k); len(fitting) > 0 {
		return pick(g, fitting...).sql
	}
	return g.literal(k)
}

func ofKind(columns []column, k kind) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.kind != k })
}

func (g *Generator) leaf(s scope, k kind) string {
	switch {
	case s.grouped != nil && g.chance(55):
		return g.aggregate(*s.grouped, k, true)
	case g.chance(2):
		return fmt.Sprintf("CAST(NULL AS %s)", k)
	case g.chance(10):
		return g.literal(k)
	case len(s.outer) > 0 && g.chance(20):
		return g.column(s.outer, k)
	}
	return g.column(s.own, k)
}

func (g *Generator) nests(s scope) bool { return g.fuel > 0 && s.depth < mostDepth }

// value returns an expression of at most some height.
func (g *Generator) value(s scope, k kind, height int) string {
	if k == boolean {
		return g.condition(s, height)
	}
	if g.nests(s) && g.chance(10) {
		return g.scalarSubquery(s.inner(), k)
	}
	if height == 0 || g.chance(60) {
		return g.leaf(s, k)
	}
	next := func(k kind) string { return g.value(s, k, height-1) }
	switch g.random.IntN(8) {
	case 0:
		return fmt.Sprintf("CASE WHEN %s THEN %s%s END", next(boolean), next(k), pick(g, "", " ELSE "+g.leaf(s, k)))
	case 1:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "coalesce", "coalesce", "greatest", "least"), next(k), next(k))
	case 2:
		return fmt.Sprintf("nullif(%s, %s)", g.leaf(s, k), g.leaf(s, k))
	}
	switch k {
	case text:
		return fmt.Sprintf(pick(g, "(%s || 'b')", "upper(%s)", "substr(%s, 2)", "substr(%s, 1, 1)"), next(text))
	case date:
		return fmt.Sprintf("(%s %s 1)", next(date), pick(g, "+", "-"))
	case integer:
		if g.chance(15) {
			from := pick(g, column{"length(%s)", text}, column{"month(%s)", date}, column{"CAST(%s AS INT)", boolean}, column{"(%s %% 3)", integer})
			return fmt.Sprintf(from.sql, next(from.kind))
		}
	}
	if g.chance(25) {
		return fmt.Sprintf(pick(g, "abs(%s)", "(%s * 2)"), next(k))
	}
	return fmt.Sprintf("(%s %s %s)", next(k), pick(g, "+", "-"), next(pick(g, k, integer)))
}

func (g *Generator) comparison() string { return pick(g, "=", "=", "<>", "<", "<=", ">", ">=") }

// comparable returns a kind that compares exactly with k.
func (g *Generator) comparable(k kind) kind {
	if k == integer && g.chance(10) {
		return pick(g, decimal, double)
	}
	return k
}

func (g *Generator) condition(s scope, height int) string {
	if g.nests(s) && g.chance(30) {
		return g.subqueryTest(s)
	}
	k, below := g.anyKind(), max(height-1, 0)
	if height > 0 && g.chance(35) {
		if g.chance(20) {
			return fmt.Sprintf(pick(g, "(NOT %s)", "(NOT %s)", "(%s IS NULL)", "(%s IS NOT TRUE)"), g.condition(s, below))
		}
		return fmt.Sprintf("(%s %s %s)", g.condition(s, below), pick(g, "AND", "OR"), g.condition(s, below))
	}
	not := pick(g, "", "NOT ")
	switch g.random.IntN(14) {
	case 0, 1:
		return fmt.Sprintf("(%s IS %sNULL)", g.value(s, k, below), not)
	case 2:
		items := several(g, 3, func() string { return pick(g, g.literal(k), g.literal(k), g.leaf(s, k)) })
		return fmt.Sprintf("(%s %sIN (%s))", g.value(s, k, below), not, list(items))
	case 3:
		return fmt.Sprintf("(%s %sBETWEEN %s AND %s)", g.leaf(s, k), not, g.literal(k), g.leaf(s, k))
	case 4:
		return fmt.Sprintf("(%s IS %sDISTINCT FROM %s)", g.value(s, k, below), not, g.value(s, k, below))
	case 5:
		return fmt.Sprintf("(%s %sLIKE %s)", g.value(s, text, below), not, pick(g, "'a%'", "'%b'", "'_'", "'%t%'"))
	case 6:
		return g.leaf(s, boolean)
	case 7, 8, 9:
		return fmt.Sprintf("(%s %s %s)", g.value(s, k, below), g.comparison(), g.literal(g.comparable(k)))
	}
	return fmt.Sprintf("(%s %s %s)", g.value(s, k, below), g.comparison(), g.value(s, g.comparable(k), below))
}

// link compares a column of each of two sides, as a join or a correlated subquery does.
func (g *Generator) link(left, right []column) string {
	c := pick(g, left...)
	if g.chance(50) {
		c = column{g.column(left, integer), integer}
	}
	operator := pick(g, "=", "=", "=", "=", "IS NOT DISTINCT FROM", g.comparison())
	return fmt.Sprintf("(%s %s %s)", c.sql, operator, g.column(right, g.comparable(c.kind)))
}

func (g *Generator) subqueryTest(s scope) string {
	not, k := pick(g, "", "NOT "), g.anyKind()
	switch g.random.IntN(8) {
	case 0, 1, 2:
		return fmt.Sprintf("(%sEXISTS (%s))", not, g.query(s.inner(), []kind{k}))
	case 3, 4:
		return fmt.Sprintf("(%s %sIN (%s))", g.value(s, k, 1), not, g.query(s.inner(), []kind{g.comparable(k)}))
	case 5: // DuckDB cannot compare a row with a correlated subquery
		return fmt.Sprintf("((%s, %s) %sIN (%s))", g.leaf(s, k), g.leaf(s, integer), not, g.query(scope{depth: s.depth + 1}, []kind{k, integer}))
	}
	return fmt.Sprintf("(%s %s %s (%s))", g.value(s, k, 1), g.comparison(), pick(g, "ANY", "ALL"), g.query(s.inner(), []kind{k}))
}

// scalarSubquery returns one that has at most one row.
func (g *Generator) scalarSubquery(s scope, k kind) string {
	switch g.random.IntN(5) {
	case 0:
		return fmt.Sprintf("(%s%s LIMIT 1%s)", g.body(s, []kind{k}), g.orderByAll(1), pick(g, "", "", " OFFSET 1"))
	case 1:
		from, columns := g.table()
		s.own = columns
		return fmt.Sprintf("(SELECT %s FROM %s WHERE %s = %s)", g.value(s, k, 1), from, columns[0].sql, pick(g, g.literal(integer), g.column(s.outer, integer)))
	}
	from, rows := g.source(s)
	s.grouped = &rows
	result := g.aggregate(rows, k, true)
	if g.chance(20) {
		result = fmt.Sprintf("coalesce(%s, %s)", result, g.value(s, k, 1))
	}
	if g.chance(10) {
		from += fmt.Sprintf(" HAVING count(*) %s %s", g.comparison(), g.leaf(s, integer))
	}
	return fmt.Sprintf("(SELECT %s%s)", result, from)
}

// aggregate returns a call on some rows. Only a plain one, which no OVER will follow, has DISTINCT or FILTER.
func (g *Generator) aggregate(rows scope, k kind, plain bool) string {
	// An aggregate that read only outer columns would belong to the outer query.
	argument := func(k kind) string {
		if rows.outer == nil {
			return g.value(rows, k, 1)
		}
		if len(ofKind(rows.own, k)) > 0 && g.chance(15) {
			return fmt.Sprintf("coalesce(%s, %s)", g.column(rows.own, k), g.value(rows, k, 1))
		}
		return g.column(rows.own, k)
	}
	distinct, filter := "", ""
	if plain && g.chance(15) {
		distinct = "DISTINCT "
	}
	if plain && g.chance(10) {
		filter = fmt.Sprintf(" FILTER (WHERE %s)", g.condition(scope{own: rows.own}.flat(), 0))
	}
	switch {
	case k == integer && g.chance(25):
		return "count(*)" + filter
	case k == integer && g.chance(30):
		return fmt.Sprintf("count(%s%s)%s", distinct, argument(g.anyKind()), filter)
	case k == integer && plain && g.chance(10):
		return fmt.Sprintf("CAST(floor(avg(%s%s)%s) AS BIGINT)", distinct, argument(k), filter)
	case (k == integer || k == decimal || k == double) && g.chance(60):
		return fmt.Sprintf("sum(%s%s)%s", distinct, argument(k), filter)
	case k == boolean:
		return fmt.Sprintf("%s(%s)%s", pick(g, "bool_and", "bool_or"), argument(k), filter)
	}
	return fmt.Sprintf("%s(%s)%s", pick(g, "min", "max"), argument(k), filter)
}

// window returns a call of a window function. With total, it may sort by every column and tell tied rows apart.
func (g *Generator) window(s scope, k kind, total bool) string {
	s = scope{own: s.own}.flat()
	over := ""
	if g.chance(60) {
		over = "PARTITION BY " + list(several(g, 2, func() string { return pick(g, s.own...).sql })) + " "
	}
	keys := several(g, 2, func() string { return pick(g, s.own...).sql + g.direction() })
	bounds := pick(g, "1 PRECEDING AND CURRENT ROW", "UNBOUNDED PRECEDING AND 1 PRECEDING", "1 PRECEDING AND 2 FOLLOWING",
		"CURRENT ROW AND UNBOUNDED FOLLOWING", "1 FOLLOWING AND 2 FOLLOWING")
	call, frame := g.aggregate(s, k, false), pick(g, "", " GROUPS BETWEEN "+bounds)
	switch {
	case total && g.chance(40):
		keys, frame = append(keys, sqlOf(s.own)...), " ROWS BETWEEN "+bounds
		if value := g.column(s.own, k); k == integer && g.chance(50) {
			call, frame = pick(g, "row_number()", "row_number()", "ntile(3)"), ""
		} else if g.chance(30) {
			call, frame = fmt.Sprintf(pick(g, "lag(%s)", "lead(%s, 2)"), value), ""
		} else if g.chance(40) {
			call = fmt.Sprintf(pick(g, "first_value(%s)", "last_value(%s)", "nth_value(%s, 2)"), value)
		}
	case k == integer && g.chance(40):
		call, frame = pick(g, "rank()", "dense_rank()"), ""
	case g.chance(30):
		return fmt.Sprintf("%s OVER (%s)", call, over)
	case len(ofKind(s.own, integer)) > 0 && g.chance(30):
		keys, frame = []string{g.column(s.own, integer) + g.direction()}, " RANGE BETWEEN "+bounds
	}
	return fmt.Sprintf("%s OVER (%sORDER BY %s%s)", call, over, list(keys), frame)
}

func (g *Generator) direction() string {
	return pick(g, "", "", " DESC", " NULLS LAST", " DESC NULLS FIRST")
}
