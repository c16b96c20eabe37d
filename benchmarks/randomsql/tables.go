package randomsql

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// kind is a type, named as a CAST names it.
type kind string

const (
	integer kind = "BIGINT"
	decimal kind = "DECIMAL(12,2)"
	double  kind = "DOUBLE"
	text    kind = "VARCHAR"
	date    kind = "DATE"
	boolean kind = "BOOLEAN"
)

type column struct {
	sql  string
	kind kind
}

// relation is a table or a CTE.
type relation struct {
	name    string
	columns []column
}

// In every table k is unique and never NULL.
var tableColumns = []column{{"k", integer}, {"a", integer}, {"b", integer}, {"d", decimal}, {"f", double}, {"s", text}, {"e", date}}

// tableRows has the size of each table.
var tableRows = []int{0, 1, 4, 6, 7, 9, 12}

// Generator makes queries on one set of tables.
type Generator struct {
	random *rand.Rand
	names  int // how many the query has used
	// fuel is how many more tables the query may read. With none left, every choice is the simplest.
	fuel int
	ctes []relation
}

// New returns the generator for a seed.
func New(seed uint64) *Generator { return &Generator{random: rand.New(rand.NewPCG(seed, 0))} }

// Tables returns the statements that make and fill the tables. They have NULLs and repeated values, and one has no rows.
func (g *Generator) Tables() (statements []string) {
	for number, size := range tableRows {
		statements = append(statements, fmt.Sprintf(
			"CREATE TABLE t%d (k INT NOT NULL, a INT, b BIGINT, d DECIMAL(12,2), f DOUBLE, s VARCHAR, e DATE)", number))
		nulls, keys := pick(g, 0, 15, 15, 40), g.random.Perm(size)
		rows, rest := make([]string, size), ""
		for i := range rows {
			if i == 0 || !g.chance(15) {
				rest = ""
				for _, c := range tableColumns[1:] {
					if g.chance(nulls) {
						rest += ", NULL"
					} else {
						rest += ", " + g.literal(c.kind)
					}
				}
			}
			if number%2 == 0 {
				keys[i] = i
			}
			rows[i] = fmt.Sprintf("(%d%s)", keys[i], rest)
		}
		if size > 0 {
			statements = append(statements, fmt.Sprintf("INSERT INTO t%d VALUES %s", number, strings.Join(rows, ", ")))
		}
	}
	return statements
}

func (g *Generator) literal(k kind) string {
	switch k {
	case integer:
		return pick(g, "0", "1", "1", "2", "2", "3", "4", "7", "-1")
	case decimal:
		return pick(g, "0.00", "1.00", "1.25", "2.00", "3.10", "-0.75")
	case double:
		return pick(g, "0e0", "0.5e0", "1e0", "2e0", "-1.5e0")
	case text:
		return pick(g, "''", "'a'", "'ab'", "'b'", "'B'", "'été'", "'a text too long to lie inline'")
	case date:
		return "DATE " + pick(g, "'1999-12-31'", "'2024-02-28'", "'2024-02-29'", "'2024-03-01'")
	default:
		return pick(g, "TRUE", "FALSE")
	}
}

func (g *Generator) anyKind() kind {
	return pick(g, integer, integer, integer, integer, integer, integer, decimal, double, text, text, date)
}

func (g *Generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func pick[T any](g *Generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

// several returns from one to most results of next.
func several[T any](g *Generator, most int, next func() T) []T {
	items := make([]T, 1+g.random.IntN(most))
	for i := range items {
		items[i] = next()
	}
	return items
}

func (g *Generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func list(items []string) string { return strings.Join(items, ", ") }

func sqlOf(columns []column) (texts []string) {
	for _, c := range columns {
		texts = append(texts, c.sql)
	}
	return texts
}
