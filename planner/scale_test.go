package planner_test

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"
)

func repeat(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// each repeats a format in which # stands for a number from 0, and @ for the next.
func each(n int, separator, format string) string {
	return repeat(n, separator, func(i int) string {
		return strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format)
	})
}

// largeQueries have n parts, and read t, whose columns k and v count from 0 to 9. Each returns rows(n) rows.
var largeQueries = []struct {
	name  string
	n     int
	query func(n int) string
	rows  func(n int) int
}{
	{"chain", 64, func(n int) string {
		return "SELECT t0.v FROM " + each(n, ", ", "t t#") + " WHERE " + each(n-1, " AND ", "t#.v = t@.k")
	}, ten},
	{"star", 64, func(n int) string {
		return "SELECT t0.v FROM " + each(n, ", ", "t t#") + " WHERE " + each(n-1, " AND ", "t0.v = t@.k")
	}, ten},
	{"left_joins", 64, func(n int) string {
		return "SELECT " + each(n, ", ", "t#.v") + " FROM t t0 " + each(n-1, " ", "LEFT JOIN t t@ ON t#.v = t@.k")
	}, ten},
	{"subqueries", 200, func(n int) string {
		return "SELECT " + each(n, ", ", "(SELECT max(v) + # FROM t u WHERE u.k = t.v)") + " FROM t"
	}, ten},
	{"union", 5000, func(n int) string { return each(n, " UNION ALL ", "SELECT v + # FROM t WHERE k = 1") }, func(n int) int { return n }},
	{"union_of_groups", 2000, func(n int) string {
		return each(n, " UNION ALL ", "SELECT max(a.v) FROM t a JOIN t b ON a.k = b.v WHERE b.k < @")
	}, func(n int) int { return n }},
	{"columns", 5000, func(n int) string {
		return "SELECT * FROM (SELECT " + each(n, ", ", "v + # AS c#") + " FROM t) w JOIN t ON c0 = k ORDER BY c1"
	}, ten},
	{"aggregates", 5000, func(n int) string { return "SELECT " + each(n, ", ", "sum(v + #)") + " FROM t GROUP BY k % 10" }, ten},
	{"in_list", 100_000, func(n int) string { return "SELECT v FROM t WHERE k IN (" + each(n, ", ", "#") + ")" }, ten},
	{"values", 100_000, func(n int) string {
		return "SELECT v FROM t JOIN (VALUES " + each(n, ", ", "(#, 'row #')") + ") AS given(k, label) USING (k)"
	}, ten},
	{"table_columns", 10_000, func(n int) string {
		return "CREATE OR REPLACE TABLE w AS SELECT " + each(n, ", ", "v + # AS c#") + " FROM t; SELECT * FROM w"
	}, ten},
	{"or_chain", 5000, func(n int) string { return "SELECT v FROM t WHERE " + each(n, " OR ", "(k = # AND v < @)") }, ten},
	{"or_across_join", 5000, func(n int) string {
		return "SELECT a.v FROM t a, t b WHERE " + each(n, " OR ", "(a.k = b.k AND a.v = # AND b.v < @)")
	}, ten},
	{"and_chain", 5000, func(n int) string { return "SELECT v FROM t WHERE " + each(n, " AND ", "k <> -@") }, ten},
}

func ten(int) int { return 10 }

func openTen(t testing.TB) *sql.DB {
	return open(t, "CREATE TABLE t (k INT, v INT)", "INSERT INTO t VALUES "+each(10, ", ", "(#, #)"))
}

func TestLargeQueries(t *testing.T) {
	db := openTen(t)
	for _, c := range largeQueries {
		n := max(c.n/10, 70) // past the most relations of one graph
		if got := len(ask(t, db, c.query(n)).Rows); got != c.rows(n) {
			t.Errorf("%s: got %d rows, want %d", c.name, got, c.rows(n))
		}
	}
}

func BenchmarkLargeFolders(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.Chdir(b.TempDir())
			for i := range n {
				if err := os.WriteFile(fmt.Sprint(i, ".csv"), fmt.Append(nil, "k\n", i), 0o600); err != nil {
					b.Fatal(err)
				}
			}
			for b.Loop() {
				ask(b, open(b), "SELECT sum(k) FROM '*.csv'")
			}
		})
	}
}

// BenchmarkLargeQueries times each query whole, and at a quarter of its size.
func BenchmarkLargeQueries(b *testing.B) {
	db := openTen(b)
	for _, c := range largeQueries {
		for _, n := range []int{c.n / 4, c.n} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				query := c.query(n)
				for b.Loop() {
					ask(b, db, query)
				}
			})
		}
	}
}
