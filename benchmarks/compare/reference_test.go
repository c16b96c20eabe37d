package main

import (
	"database/sql"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/vector"
)

// These tests hold the tpch package to DuckDB, which carries the reference generator and queries.

var (
	update    = flag.Bool("update", false, "rewrite the answers in ../tpch/testdata")
	testScale = flag.Float64("sf", 0.01, "scale factor at which the generator and queries are held to the reference")
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDuckDB(t *testing.T, statements ...string) *sql.DB {
	t.Helper()
	db, err := sql.Open("duckdb", "")
	check(t, err)
	t.Cleanup(func() { db.Close() })
	check(t, execAll(t.Context(), db, statements...))
	return db
}

func ask(t *testing.T, db *sql.DB, query string) *measure.Answer {
	t.Helper()
	answer, _, err := measure.Query(t.Context(), db, query)
	check(t, err)
	return answer
}

// openGenerated returns a DuckDB that holds the tpch package's tables.
func openGenerated(t *testing.T, sf float64) *sql.DB {
	db := openDuckDB(t, "CALL dbgen(sf = 0)")
	g, err := tpch.NewGenerator(sf)
	check(t, err)
	for _, table := range tpch.Tables {
		file, err := os.Create(filepath.Join(t.TempDir(), "rows.csv"))
		check(t, err)
		out := csv.NewWriter(file)
		for part := range g.Parts(table) {
			check(t, g.Generate(table, part, func(b *vector.Batch) error { return out.WriteAll(records(table.Schema, b)) }))
		}
		check(t, file.Close())
		check(t, execAll(t.Context(), db, fmt.Sprintf("COPY %s FROM %s (AUTO_DETECT false)", table.Name, quote(file.Name()))))
	}
	return db
}

func records(schema vector.Schema, b *vector.Batch) [][]string {
	rows := make([][]string, b.Len)
	for row := range rows {
		for i, field := range schema {
			rows[row] = append(rows[row], field.Type.Format(b.Cols[i].Value(row)))
		}
	}
	return rows
}

func TestGeneratorMatchesReference(t *testing.T) {
	db := openGenerated(t, *testScale)
	check(t, execAll(t.Context(), db, fmt.Sprintf("CALL dbgen(sf = %g, suffix = '_reference')", *testScale)))
	for _, table := range tpch.Tables {
		var differences []string
		for _, field := range table.Schema {
			if !strings.HasSuffix(field.Name, "_comment") {
				differences = append(differences, fmt.Sprintf("got.%s IS DISTINCT FROM want.%[1]s", field.Name))
			}
		}
		query := fmt.Sprintf("FROM %s got POSITIONAL JOIN %[1]s_reference want WHERE %s LIMIT 3", table.Name, strings.Join(differences, " OR "))
		if wrong := ask(t, db, query); wrong.Rows != nil {
			t.Errorf("these rows of %s differ from the reference's, which follow them on each line:\n%s", table.Name, wrong)
		}
	}
}

func TestQueriesMatchReference(t *testing.T) {
	db := openDuckDB(t, fmt.Sprintf("CALL dbgen(sf = %g)", *testScale))
	queries, err := tpch.Queries(1, 0) // DuckDB's Q11 has the fraction for scale factor 1
	check(t, err)
	for i, q := range queries {
		if got, want := ask(t, db, q.SQL).String(), ask(t, db, fmt.Sprintf("PRAGMA tpch(%d)", i+1)).String(); got != want {
			t.Errorf("%s gives\n%swant\n%s", q.Name, got, want)
		}
	}
}

func TestStoredAnswers(t *testing.T) {
	db := openGenerated(t, 0.01)
	for seed := range uint64(3) {
		queries, err := tpch.Queries(0.01, seed)
		check(t, err)
		for _, q := range queries {
			path := fmt.Sprintf("../tpch/testdata/seed%d/%s.txt", seed, q.Name)
			want := ask(t, db, q.SQL).String()
			if *update {
				check(t, os.MkdirAll(filepath.Dir(path), 0o755))
				check(t, os.WriteFile(path, []byte(want), 0o644))
			}
			stored, err := os.ReadFile(path)
			check(t, err)
			if string(stored) != want {
				t.Errorf("%s is not DuckDB's answer: run this test with -update", path)
			}
		}
	}
}
