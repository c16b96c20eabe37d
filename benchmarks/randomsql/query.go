package randomsql

import (
	"fmt"
	"slices"
	"strings"
)

// Query returns the next query. If it has an ORDER BY at its end, that lists every column by position.
func (g *Generator) Query() string {
	g.names, g.ctes, g.fuel = 0, nil, pick(g, 1, 2, 2, 3, 3, 4, 4, 5, 6, 8)
	var definitions []string
	with := "WITH "
	for len(definitions) < 2 && g.chance(15) {
		name, kinds := g.name("w"), g.kinds()
		body := g.query(scope{}, kinds)
		if g.chance(15) {
			with, kinds = "WITH RECURSIVE ", []kind{integer, integer}
			body = fmt.Sprintf("SELECT CAST(a AS BIGINT) AS c1, 0 AS c2 FROM %s %s SELECT t.b, r.c2 + 1 FROM %s r JOIN %s t ON t.%s = r.c1 WHERE r.c2 < 2",
				g.tableName(), pick(g, "UNION", "UNION ALL"), name, g.tableName(), pick(g, "k", "a"))
		}
		definitions = append(definitions, fmt.Sprintf("%s AS (%s)", name, body))
		g.ctes, g.fuel = append(g.ctes, relation{name, results(kinds)}), max(g.fuel, 3)
	}
	if definitions == nil {
		return g.query(scope{}, g.kinds())
	}
	return with + list(definitions) + " " + g.query(scope{}, g.kinds())
}

func (g *Generator) kinds() []kind {
	kinds := append([]kind{integer}, several(g, 3, g.anyKind)...)
	if g.chance(20) {
		kinds[1] = boolean
	}
	return kinds
}

// results returns the columns of a query.
func results(kinds []kind) (columns []column) {
	for i, k := range kinds {
		columns = append(columns, column{fmt.Sprint("c", i+1), k})
	}
	return columns
}

func (g *Generator) query(s scope, kinds []kind) string {
	query := g.body(s, kinds)
	if g.chance(15) {
		query += g.orderByAll(len(kinds)) + pick(g, "", " LIMIT 1", " LIMIT 3", " LIMIT 5", " LIMIT 2 OFFSET 1", pick(g, " LIMIT 0", " LIMIT 100"))
	}
	return query
}

func (g *Generator) orderByAll(columns int) string {
	var terms []string
	for _, i := range g.random.Perm(columns) {
		terms = append(terms, fmt.Sprint(i+1)+g.direction())
	}
	return " ORDER BY " + list(terms)
}

func (g *Generator) body(s scope, kinds []kind) string {
	if g.fuel < 2 || !g.chance(12) {
		return g.selection(s, kinds)
	}
	s.inOperand = len(s.outer) > 0
	operand := func() string {
		if g.chance(25) {
			return "(" + g.query(s, kinds) + ")"
		}
		return g.selection(s, kinds)
	}
	// The first operand is bare, so that no subquery starts with two parentheses.
	return fmt.Sprintf("%s %s%s %s", g.selection(s, kinds), pick(g, "UNION", "UNION", "INTERSECT", "EXCEPT"), pick(g, "", " ALL"), operand())
}

func (g *Generator) selection(s scope, kinds []kind) string {
	clauses, rows := g.source(s)
	distinctRows := true // whether rows that agree in the scope's own columns are the same
	if s = rows; g.chance(30) {
		var groupBy string
		groupBy, s.own, distinctRows = g.groupBy(rows)
		s.grouped, clauses = &rows, clauses+groupBy
		if groupBy == "" {
			clauses += fmt.Sprintf(" HAVING count(*) %s", pick(g, ">= 0", ">= 0", "> 1"))
		} else if g.chance(30) {
			clauses += " HAVING " + g.condition(s, 1)
		}
	}
	items := make([]string, len(kinds))
	for i, c := range results(kinds) {
		if len(s.own) > 0 && g.chance(6) {
			// Two windows could each break a tie their own way.
			items[i], distinctRows = g.window(s, c.kind, distinctRows), false
		} else {
			items[i] = g.value(s, c.kind, 2)
		}
		items[i] += " AS " + c.sql
	}
	if g.chance(12) {
		return "SELECT DISTINCT " + list(items) + clauses
	}
	return "SELECT " + list(items) + clauses
}

// groupBy returns a clause, the columns that it leaves, and whether those tell its rows apart.
func (g *Generator) groupBy(rows scope) (clause string, keys []column, distinct bool) {
	for _, i := range g.random.Perm(len(rows.own))[:min(pick(g, 0, 1, 1, 1, 2, 2, 3), len(rows.own))] {
		keys = append(keys, rows.own[i])
	}
	names := sqlOf(keys)
	switch {
	case keys == nil:
		return "", nil, true
	case !g.chance(15) || rows.inOperand:
		return " GROUP BY " + list(names), keys, true
	case g.chance(30):
		return fmt.Sprintf(" GROUP BY GROUPING SETS ((%s), (%s), (%s))", list(names), list(names[1:]), names[0]), keys, false
	}
	return fmt.Sprintf(" GROUP BY %s (%s)", pick(g, "ROLLUP", "CUBE"), list(names)), keys, false
}

// source returns FROM and WHERE, and the scope of their rows.
func (g *Generator) source(s scope) (string, scope) {
	var from string
	from, s.own = g.joins(s)
	var terms []string
	if len(s.outer) > 0 && g.chance(70) {
		terms = append(terms, g.link(s.own, s.outer))
	}
	if g.chance(5) { // as after an outer join
		terms = append(terms, g.column(s.own[len(s.own)/2:], integer)+" IS NULL")
	}
	for len(terms) < 2 && g.chance(45) {
		terms = append(terms, g.condition(s, 2))
	}
	if terms != nil {
		from += " WHERE " + strings.Join(terms, " AND ")
	}
	return " FROM " + from, s
}

func (g *Generator) joins(s scope) (from string, columns []column) {
	from, columns = g.relation(s)
	for joined := 0; joined < 3 && g.fuel > 0 && g.chance(40); joined++ {
		how := pick(g, "JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN", "SEMI JOIN", "ANTI JOIN")
		var right string
		var more []column
		switch s.own = columns; {
		case (how == "JOIN" || how == "LEFT JOIN") && g.nests(s) && g.chance(15):
			right, more = g.derived(s.inner())
			from, columns = fmt.Sprintf("%s %s LATERAL %s ON TRUE", from, how, right), slices.Concat(columns, more)
			continue
		case g.fuel > 1 && g.chance(10):
			if right, more = g.joins(s); strings.HasSuffix(right, ")") { // it ends in an ON
				right = "(" + right + ")"
				break
			}
			fallthrough
		default:
			right, more = g.relation(s)
		}
		from += " " + how + " " + right
		if s.own = slices.Concat(columns, more); how != "CROSS JOIN" {
			from += " ON " + g.joinCondition(s, columns, more, how == "JOIN" || how == "LEFT JOIN")
		}
		if how != "SEMI JOIN" && how != "ANTI JOIN" {
			columns = s.own
		}
	}
	return from, columns
}

func (g *Generator) joinCondition(s scope, left, right []column, nests bool) string {
	if !nests {
		s = s.flat()
	}
	switch link := g.link(left, right); g.random.IntN(10) {
	case 0:
		return "(" + g.condition(s, 1) + ")"
	case 1:
		return fmt.Sprintf("(%s %s %s)", link, pick(g, "AND", "AND", "OR"), g.link(left, right))
	case 2, 3:
		return fmt.Sprintf("(%s AND %s)", link, g.condition(s, 1))
	default:
		return link
	}
}

func (g *Generator) relation(s scope) (string, []column) {
	switch {
	case g.ctes != nil && g.chance(60):
		return g.aliased(pick(g, g.ctes...))
	case g.fuel > 0 && g.chance(22):
		s.own = nil
		return g.derived(s)
	}
	return g.table()
}

func (g *Generator) derived(s scope) (string, []column) {
	kinds := g.kinds()
	query := "(" + g.query(s, kinds) + ")"
	g.fuel++ // only the tables inside count
	return g.aliased(relation{query, results(kinds)})
}

func (g *Generator) tableName() string {
	if g.chance(8) {
		return pick(g, "t0", "t1")
	}
	return fmt.Sprint("t", 2+g.random.IntN(len(tableRows)-2))
}

func (g *Generator) table() (string, []column) {
	return g.aliased(relation{g.tableName(), tableColumns})
}

func (g *Generator) aliased(r relation) (_ string, columns []column) {
	g.fuel--
	alias := g.name("r")
	for _, c := range r.columns {
		columns = append(columns, column{alias + "." + c.sql, c.kind})
	}
	return r.name + " " + alias, columns
}
