package volley

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/spill"
)

// useTempDir has databases that are opened from now on spill into dir.
func useTempDir(t *testing.T, dir string) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, dir)
	}
}

const (
	spillRows = 300_000
	// wideRows takes several times the memory that the tests below allow. Half its rows have the key 0.
	wideRows = `CREATE VIEW wide AS SELECT n, n * 7919 % 300000 AS scattered, CASE WHEN n % 2 = 0 THEN 0 ELSE n END AS skewed,
		NULLIF(n % 1000, 7) AS nullable, CAST(n * 7919 % 300000 + 1000000 AS VARCHAR) || ' and some forty more bytes of plain text' AS label FROM t`
)

func TestQueriesCompleteBeyondMemory(t *testing.T) {
	const n, half = spillRows, spillRows / 2
	cases := []struct{ name, query, want string }{
		{"group by text", "SELECT count(*), max(c) FROM (SELECT label, count(*) AS c FROM wide GROUP BY label) g", fmt.Sprint(n, "|1")},
		{"distinct", "SELECT count(DISTINCT label) FROM wide", fmt.Sprint(n)},
		{"except", "SELECT count(*) FROM (SELECT label FROM wide EXCEPT SELECT label FROM wide WHERE n >= 10) e", "10"},
		{"join", "SELECT count(*), sum(a.n - b.n) FROM wide a JOIN wide b ON a.label = b.label", fmt.Sprint(n, "|0")},
		{"left join", "SELECT count(*), count(b.label) FROM wide a LEFT JOIN wide b ON a.scattered = b.n + 100 AND a.label <> ''", fmt.Sprint(n, "|", n-100)},
		{
			"full join on a common key", "SELECT count(*), count(a.label), count(b.label) FROM wide a FULL JOIN wide b ON a.skewed = b.n",
			fmt.Sprint(n+half-1, "|", n, "|", n+half-1),
		},
		{
			"anti join on a common key", "SELECT count(*) FROM wide a WHERE NOT EXISTS (SELECT 1 FROM wide b WHERE b.skewed = a.n AND b.label <= a.label)",
			fmt.Sprint(half - 1),
		},
		// The rows with the key 0 have the even numbers for n, and for scattered.
		{
			"quantiles of a common key", "SELECT * FROM (SELECT skewed, median(n), substr(quantile_disc(label, 0.5), 1, 7), mode(nullable) FROM wide GROUP BY 1) g WHERE skewed + random() < 1",
			fmt.Sprint("0|", inexact, half-1, "|", 1000000+half-2, "|0"),
		},
		{"median of all", "SELECT median(scattered), substr(quantile_disc(label, 0.1), 1, 7) FROM wide", fmt.Sprint(inexact, half-0.5, "|", 1000000+n/10-1)},
		{
			"string_agg of a common key", "SELECT max(length(s)), max(substr(s, 3, 5)) FROM (SELECT string_agg(substr(label, 7, 1), '' ORDER BY label) AS s FROM wide GROUP BY skewed) g",
			fmt.Sprint(half, "|46802"),
		},
		{
			"arg_max", "SELECT count(*), sum(s) FROM (SELECT arg_max(scattered, label) AS s FROM wide GROUP BY skewed) g",
			fmt.Sprint(half+1, "|", half*half+n-2),
		},
		{
			"several DISTINCTs of a common key", "SELECT max(a), max(b), sum(c) FROM (SELECT count(DISTINCT label) a, count(DISTINCT nullable) b, count(*) c FROM wide GROUP BY skewed) g",
			fmt.Sprint(half, "|500|", n),
		},
		{
			"windows in many orders", `SELECT sum(a), sum(b), sum(c), sum(d), sum(e), sum(f) FROM (
				SELECT rank() OVER (ORDER BY n DESC) a, rank() OVER (ORDER BY label) b, rank() OVER (ORDER BY scattered DESC) c,
				rank() OVER (ORDER BY label DESC) d, row_number() OVER (ORDER BY n % 77) e, row_number() OVER (ORDER BY n % 99) f FROM wide WHERE n < 100000) w`,
			strings.Repeat("|5000050000", 6)[1:],
		},
		{
			"windows of a common key", `SELECT sum(tile), sum(share), sum(near), count(far), sum(CAST(substr(greatest, 1, 7) AS INT) - 1000000), min(last) FROM (
				SELECT ntile(10) OVER w AS tile, cume_dist() OVER w = 1 AS share, count(*) OVER (w RANGE BETWEEN 10 PRECEDING AND CURRENT ROW) AS near,
				lag(label, 100000) OVER w AS far, max(label) OVER (w ROWS 50000 PRECEDING) AS greatest,
				nth_value(scattered, 150000) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS last
				FROM wide WINDOW w AS (PARTITION BY skewed ORDER BY scattered)) w`,
			fmt.Sprint(half*55/10+half, "|", half+1, "|", 6*half-15+half, "|", half-100000, "|", n*(n-1)/2, "|", n-2),
		},
	}
	dir := t.TempDir()
	useTempDir(t, dir)
	for name, config := range map[string]Config{"direct": {}, "wire": {Executors: 2, variation: variation{backend: wire}}} {
		config.MemoryLimit = 16 << 20
		db := open(t, config)
		db.addNumbers("t", 3, n/3)
		db.do(wideRows)
		for _, c := range cases {
			t.Run(name+"/"+c.name, func(t *testing.T) {
				db.t = t
				db.expect(c.query, c.want)
				expectNoSpillFiles(t, dir)
			})
		}
		db.t = t
	}
}

func TestUpdatesBeyondMemory(t *testing.T) {
	const n = spillRows
	db := open(t, Config{MemoryLimit: 64 << 20})
	db.addNumbers("t", 3, n/3)
	db.do(wideRows)
	db.do("CREATE TABLE kept (n BIGINT, label TEXT NOT NULL, other TEXT)")
	db.do("INSERT INTO kept SELECT n, reverse(label), repeat(label, 4) FROM wide")
	const matching = "SELECT count(*) FROM kept k JOIN wide w ON k.label = w.label AND "
	for _, c := range []struct{ statement, check string }{
		{"UPDATE kept SET label = CAST(n * 7919 % 300000 + 1000000 AS VARCHAR) || ' and some forty more bytes of plain text', other = upper(other)", "k.n = w.n AND other = upper(repeat(w.label, 4))"},
		{"UPDATE kept k JOIN wide w ON k.n = w.scattered SET k.label = w.label", "k.n = w.scattered"},
	} {
		db.do(c.statement)
		db.expect(matching+c.check, fmt.Sprint(n))
	}
	db.expectError("UPDATE kept SET label = CASE WHEN n < 299999 THEN label || '!' END", sqlerr.NullNotAllowed)
	db.expect(matching+"k.n = w.scattered", fmt.Sprint(n))
}

func TestComputedTextCountsAgainstTheLimit(t *testing.T) {
	db := open(t, Config{MemoryLimit: 32 << 20})
	db.addNumbers("t", 1, 2000)
	idle := db.engine.budget.Used()
	db.expectError("SELECT sum(length(repeat('x', 100000 + n))) FROM t", sqlerr.OutOfMemory, "memory_limit")
	db.expectMemory(idle, "the refusal")
	db.expect("SELECT sum(length(repeat('x', 1000 + n))) FROM t", fmt.Sprint(2000*1000+2000*1999/2))
	db.expectMemory(idle, "the query")
}

func expectNoSpillFiles(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 || spill.OpenFiles() != 0 {
		t.Errorf("left behind: %v, and %d open files (%v)", entries, spill.OpenFiles(), err)
	}
}

func TestSortsBeyondMemory(t *testing.T) {
	type row struct {
		flag, scattered int
		label           string
	}
	dir := t.TempDir()
	useTempDir(t, dir)
	db := open(t, Config{MemoryLimit: 16 << 20})
	db.addNumbers("t", 3, spillRows/3)
	db.do(wideRows)
	// Ranges of the first key divide the first sort. They cannot divide the second, which has to merge runs.
	for order, flagOf := range map[string]func(n int) int{"0 * n": func(int) int { return 0 }, "n % 2": func(n int) int { return n % 2 }} {
		want := make([]row, spillRows)
		for n := range want {
			scattered := n * 7919 % spillRows
			want[n] = row{flagOf(n), scattered, fmt.Sprint(scattered+1000000, " and some forty more bytes of plain text")}
		}
		slices.SortFunc(want, func(a, b row) int { return (a.flag-b.flag)*spillRows + b.scattered - a.scattered })
		keys := "1, label DESC"
		if order == "0 * n" {
			keys = "scattered DESC"
		}
		rows, err := db.Query("SELECT " + order + ", scattered, label FROM wide ORDER BY " + keys)
		if err != nil {
			t.Fatal(err)
		}
		if spill.OpenFiles() == 0 {
			t.Errorf("ORDER BY %s did not spill", keys)
		}
		var got []row
		for rows.Next() {
			var r row
			if err := rows.Scan(&r.flag, &r.scattered, &r.label); err != nil {
				t.Fatal(err)
			}
			got = append(got, r)
		}
		if err := rows.Err(); err != nil || !slices.Equal(got, want) {
			t.Errorf("ORDER BY %s gave %d rows, not in the expected order (%v)", keys, len(got), err)
		}
		expectNoSpillFiles(t, dir)
	}
}

func TestNowhereToSpillFailsOnlyThatQuery(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "absent")
	useTempDir(t, dir)
	db := open(t, Config{MemoryLimit: 16 << 20})
	db.addNumbers("t", 2, 50_000)
	idle := db.engine.budget.Used()
	for _, statement := range []string{
		"SELECT a.n, b.n FROM t a, t b ORDER BY a.n * b.n",
		"SELECT max(c) FROM (SELECT count(*) AS c FROM t a, t b GROUP BY a.n * 1000003 + b.n) g",
	} {
		db.expectError(statement, sqlerr.Other, "memory_limit", "temp_dir", "absent")
		db.expectMemory(idle, statement)
	}
	db.expect("SELECT count(DISTINCT n % 1000) FROM t", "1000")
}
