package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/benchmarks/tpch"
)

func TestCommand(t *testing.T) {
	folder := t.TempDir()
	script, profile := filepath.Join(folder, "script.sql"), filepath.Join(folder, "cpu.prof")
	// The engines agree on the first query, but DuckDB makes the second one's 2.5 into 2.
	check(t, os.WriteFile(script, []byte("\ufeffSELECT count(*) FROM Nation;\r\nSELECT CAST(2.5e0 AS INTEGER);\r\n"), 0o644))
	for _, c := range []struct {
		args        []string
		output, err string
	}{
		{args: []string{"--generate"}, output: `^Data: .*sf0.01\n$`},
		{args: []string{"--check"}, output: "All 22 answers agree"},
		{args: []string{"--check", "--shuffle", "--sparse", "--seed=7", "--executors=3"}, output: "All 22 answers agree"},
		{args: []string{"--check", "--text-keys"}, output: "All 22 answers agree"},
		{args: []string{"--suite=large", "--cold", "--parquet", "--volley-memory=64MB"}, output: "All 5 answers agree"},
		{args: []string{"--suite=wide", "--check", "--sf=0.003"}, output: `All \d+ answers agree`},
		{args: []string{"--check", "--parquet", "--cache=off"}, output: "All 22 answers agree"},
		{args: []string{"--queries=6,14"}, output: `loaded 2 of 8 (?s:.*)\nQ6( +[\d.]+){3}\nQ14( +[\d.]+){3}\nGeometric mean( +[\d.]+){3}\n`},
		{args: []string{"--queries=6", "--only=duckdb"}, output: `\nQuery +DuckDB ms\nQ6 +[\d.]+\n`},
		{args: []string{"--queries=6", "--cpuprofile", profile}, output: `\nQuery +Volley ms\n`},
		{args: []string{"--queries=6", "--check", "--explain"}, output: `\nQ6\n(?s:.*)lineitem`},
		{args: []string{"--sql", script}, output: "#2 FAILED: the rows differ", err: "1 of 2 queries failed: #2"},
		{args: []string{"--suite=tpcds", "--check"}, output: "All 99 answers agree"},
		{args: []string{"--suite=h2o", "--check", "--sf=0.03", "--groups=10", "--nulls=5", "--skew"}, output: "All 15 answers agree"},
		{args: []string{"--suite=h2o", "--queries=16"}, err: "there is no query 16"},
		{args: []string{"--suite=h2o", "--sparse"}, err: "apply only to tpch"},
		{args: []string{"--queries=23"}, err: "there is no query 23"},
		{args: []string{"--check", "--only=volley"}, err: "--check needs both engines"},
		{args: []string{"--runs=0"}, err: "at least 1"},
	} {
		t.Run(strings.ReplaceAll(strings.Join(c.args, " "), folder, ""), func(t *testing.T) {
			var out strings.Builder
			err := run(t.Context(), append([]string{"--sf=0.01", "--runs=1", "--dir", folder}, c.args...), &out)
			if (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("got the error %v, want %q", err, c.err)
			}
			if !regexp.MustCompile(c.output).MatchString(out.String()) {
				t.Errorf("want output that matches %q, got:\n%s", c.output, &out)
			}
		})
	}
	if info, err := os.Stat(profile); err != nil || info.Size() == 0 {
		t.Errorf("no profile was written: %v", err)
	}
}

func TestChartKeepsOneBarForEachLabel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.svg")
	for _, b := range []bar{{`<a> & "b"`, 2}, {"c", 3}, {`<a> & "b"`, 4}} {
		check(t, addToChart(path, b))
	}
	svg, err := os.ReadFile(path)
	check(t, err)
	if text := string(svg); strings.Count(text, "<g ") != 2 || strings.Contains(text, "<a>") || !regexp.MustCompile(`(?s)4\.0×.*3\.0×`).MatchString(text) {
		t.Errorf("got\n%s", text)
	}
	check(t, os.WriteFile(path, []byte("<svg><g/></svg>"), 0o644))
	if err := addToChart(path, bar{"c", 1}); err == nil {
		t.Error("some other picture was overwritten")
	}
}

func TestNeededTables(t *testing.T) {
	queries, err := tpch.Queries(1, 0, 13)
	check(t, err)
	data := dataset{root: t.TempDir(), suite: "tpch", sf: 0.01}
	check(t, data.ensure(t.Context()))
	tables, err := data.tables(t.Context())
	check(t, err)
	want := []selection{{"customer", "c_custkey"}, {"orders", "o_orderkey, o_custkey, o_comment"}}
	if got := neededTables(tables, queries, true); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	want = []selection{{"customer", "*"}, {"orders", "*"}}
	if got := neededTables(tables, queries, false); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShuffledSparseData(t *testing.T) {
	root := t.TempDir()
	open := func(d dataset) func(query string) string {
		check(t, d.ensure(t.Context()))
		db := openDuckDB(t)
		for _, table := range tpch.Tables {
			check(t, execAll(t.Context(), db, fmt.Sprintf("CREATE TABLE %s AS FROM %s", table.Name, d.file(table.Name))))
		}
		return func(query string) string { return ask(t, db, query).String() }
	}
	derived, plain := open(dataset{root: root, suite: "tpch", sf: 0.01, shuffled: true, sparse: true}), open(dataset{root: root, suite: "tpch", sf: 0.01})

	// Between them these join on every key, and show none.
	queries, err := tpch.Queries(0.01, 0, 5, 8, 9, 13, 16, 21)
	check(t, err)
	for _, q := range queries {
		if got, want := derived(q.SQL), plain(q.SQL); got != want {
			t.Errorf("%s gives\n%swant\n%s", q.Name, got, want)
		}
	}
	const spread = `
		SELECT count(DISTINCT l_orderkey), min(l_orderkey) >= 0, max(l_orderkey) - min(l_orderkey) > 9e18,
			avg((l_orderkey = next)::INT) < 0.01, avg((l_orderkey < next)::INT) BETWEEN 0.48 AND 0.52
		FROM (SELECT l_orderkey, lead(l_orderkey) OVER (ORDER BY rowid) AS next FROM lineitem)`
	if got := derived(spread); got != "15000|true|true|true|true\n" {
		t.Errorf("the keys are not distinct, spread over 63 bits and out of order: %s", got)
	}
}
