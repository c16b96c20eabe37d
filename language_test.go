package volley

import (
	"slices"
	"strings"
	"testing"

	dialect "github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
)

func TestAggregateAndWindowExamples(t *testing.T) {
	db := open(t, Config{})
	aggregates, windows := dialect.Help()
	for _, f := range slices.Concat(aggregates, windows) {
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			call := f.Example.SQL
			if name != f.Name {
				if !strings.Contains(call, f.Name+"(") {
					continue
				}
				call = strings.Replace(call, f.Name+"(", name+"(", 1)
			}
			query := "SELECT CAST(" + call + " AS VARCHAR) FROM " + dialect.ExampleRows
			if slices.Contains(windows, f) {
				query += " ORDER BY s"
			}
			if got, err := db.rows(query); strings.Join(got, " ") != f.Example.Want {
				t.Errorf("%s gave %q, %v; want %q", call, got, err, f.Example.Want)
			}
		}
	}
}

// These have no twin in DuckDB, or one that differs, so their answers are worked out from docs/sql.md.
func TestFormsOfOurOwn(t *testing.T) {
	db := open(t, Config{})
	db.do("CREATE TABLE t AS SELECT * FROM " + dialect.ExampleRows)
	db.expect("SELECT x, count(*) FROM t GROUP BY x WITH ROLLUP ORDER BY 1", "NULL|4", "1|1", "2|2", "7|1")
	db.expect("SELECT 'k' AS c, count(*) FROM t GROUP BY ROLLUP (c) ORDER BY 1", "NULL|4", "k|4")
	db.expect("SELECT count(DISTINCT x, s > 'a'), count(DISTINCT nullif(x, 2), s), bit_and(x) FILTER (WHERE false) FROM t", "3|2|-1")
	db.expect("SELECT lag(nullif(x, 2)) IGNORE NULLS OVER (ORDER BY s) FROM t ORDER BY s", "NULL", "1", "1", "1")
	db.expect("SELECT CAST(d AS VARCHAR) FROM generate_series(DATE '2024-01-31', DATE '2024-04-30', INTERVAL 1 MONTH) g (d)",
		"2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30")
	db.expect("SELECT generate_series(1, 2) * 10", "10", "20")
	db.expect(`SELECT j->>'$.a[1]', j->'b', j.c.d.e.f FROM (SELECT CAST('{"a": [1, "x"], "b": "y", "c": {"d": {"e": {"f": 5}}}}' AS JSON) AS j) u`, `x|"y"|5`)
	db.expect("SELECT v FROM unnest(CAST('[10, 9, null]' AS JSON)) u (v) ORDER BY v", "NULL", "9", "10")
	db.expect("SELECT if(x = 1, (SELECT s FROM t b WHERE b.x = a.x), '-'), coalesce(s, (SELECT s FROM t)) FROM t a ORDER BY s", "a|a", "-|b", "-|c", "-|d")
	db.expect("SUMMARIZE SELECT nullif(x, 7) AS x, s FROM t WHERE s <> 'b'", "x|INT|1|2|2|~1.5|~0.7071067811865476|~1.25|~1.5|~1.75|3|1", "s|VARCHAR|a|d|3|NULL|NULL|NULL|NULL|NULL|3|0")
	db.expectError("SELECT CAST(5000000000000000000 AS DECIMAL(38,10)) * CAST(x / 2 AS DECIMAL(38,10)) FROM t WHERE x = 1", sqlerr.OutOfRange)
	db.expectError("SELECT * FROM generate_series(1, 5, 0)", sqlerr.WrongArguments, "zero")
	db.expectError("SELECT ntile(0) OVER () FROM t", sqlerr.WrongArguments, "ntile")
}

func TestModesReadTextAsMySQLDoes(t *testing.T) {
	all := dialect.Mode{DoubleQuotedText: true, PipesAsOr: true, BackslashEscapes: true}
	for text, want := range map[string]string{
		`SELECT 'a\'; DROP', "b'""\n", x'27' || 1`: "SELECT 'a''; DROP', 'b''\"\n', x'27'  OR  1",
		`SELECT '\\' -- it's` + "\n, `'` /* \" */": `SELECT '\' -- it's` + "\n, `'` /* \" */",
		`SELECT 'open\'`: `SELECT 'open''`,
	} {
		if got := all.Normalize(text); got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
}
