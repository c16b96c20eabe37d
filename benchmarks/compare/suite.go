package main

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"

	"github.com/volleysql/volley/benchmarks/tpch"
)

// suite is a benchmark: how its tables are made, and its queries.
type suite struct {
	// generation returns DuckDB's statements that write the Parquet files to a folder.
	generation func(d dataset, out string) []string
	// tablesOf names the suite whose files this one reads, if it has none of its own.
	tablesOf string
	queries  func(ctx context.Context, o *options) ([]tpch.Query, error)
	// stores is set where a run ends with the answer in a table, not with its last row scanned.
	stores bool
	notice string
	// prelude has the statements that make DuckDB follow Volley's dialect.
	prelude []string
}

var suites = map[string]suite{
	"tpch": {
		generation: dataset.generation, notice: tpch.Notice,
		queries: func(_ context.Context, o *options) ([]tpch.Query, error) {
			return tpch.Queries(o.data.sf, o.seed, o.numbers...)
		},
	},
	"tpcds": {
		generation: tpcdsGeneration, queries: tpcdsQueries,
		// Q78 rounds 23*1.00/40 to two digits. That is 0.58, but DuckDB rounds the double just below 0.575.
		prelude: []string{"CREATE MACRO round(x) AS system.main.round(x), (x, digits) AS system.main.round(x * (1 + 1e-15), digits)"},
		notice:  "Derived from TPC-DS. These are not official TPC results, and are not comparable to them.",
	},
	"wide":  {generation: wideGeneration, queries: entriesOf(wideScript)},
	"large": {generation: dataset.generation, tablesOf: "tpch", queries: entriesOf(largeScript), notice: tpch.Notice},
	"h2o": {
		generation: h2oGeneration, stores: true, notice: "Derived from H2O.ai's db-benchmark.",
		queries: func(_ context.Context, o *options) ([]tpch.Query, error) { return numbered(h2oQueries, o.numbers) },
	},
}

// numbered names queries by their place, from 1, and returns those asked for, or else all.
func numbered(texts []string, numbers []int) (queries []tpch.Query, _ error) {
	for _, n := range numbers {
		if n < 1 || n > len(texts) {
			return nil, fmt.Errorf("there is no query %d: they go from 1 to %d", n, len(texts))
		}
	}
	for i, text := range texts {
		if numbers == nil || slices.Contains(numbers, i+1) {
			queries = append(queries, tpch.Query{Name: "Q" + strconv.Itoa(i+1), SQL: text})
		}
	}
	return queries, nil
}

func tpcdsGeneration(d dataset, out string) []string {
	return []string{fmt.Sprintf("CALL dsdgen(sf = %g)", d.sf), fmt.Sprintf("EXPORT DATABASE %s (FORMAT parquet)", quote(out))}
}

func tpcdsQueries(ctx context.Context, o *options) ([]tpch.Query, error) {
	texts, err := askDuckDB(ctx, "SELECT query FROM tpcds_queries() ORDER BY query_nr")
	if err != nil {
		return nil, err
	}
	return numbered(texts, o.numbers)
}

// askDuckDB returns the one column of a query that needs no table.
func askDuckDB(ctx context.Context, query string) (texts []string, _ error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		texts = append(texts, "")
		if err := rows.Scan(&texts[len(texts)-1]); err != nil {
			return nil, err
		}
	}
	return texts, rows.Err()
}
