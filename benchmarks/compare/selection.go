package main

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/volleysql/volley/benchmarks/tpch"
)

// selection is a table to load, and the select list to load it with.
type selection struct{ table, columns string }

// table is the name of a table, and those of its columns.
type table struct {
	name    string
	columns []string
}

// tables lists what the files hold.
func (d dataset) tables(ctx context.Context) (tables []table, _ error) {
	lines, err := askDuckDB(ctx, "SELECT file_name || '|' || string_agg(name, ',' ORDER BY column_id) FROM parquet_schema("+d.file("*")+
		") WHERE type IS NOT NULL GROUP BY file_name ORDER BY file_name")
	for _, line := range lines {
		name, columns, _ := strings.Cut(filepath.Base(line), ".parquet|")
		tables = append(tables, table{name, strings.Split(columns, ",")})
	}
	return tables, err
}

var wordPattern = regexp.MustCompile(`\w+`)

// neededTables returns the tables that the queries name, so that a run of a few
// starts soon. If narrow, it also leaves out the columns that they do not name.
func neededTables(tables []table, queries []tpch.Query, narrow bool) []selection {
	named := map[string]bool{}
	for _, q := range queries {
		for _, word := range wordPattern.FindAllString(strings.ToLower(q.SQL), -1) {
			named[word] = true
		}
	}
	var needed []selection
	for _, table := range tables {
		var columns []string
		for _, column := range table.columns {
			if named[column] {
				columns = append(columns, column)
			}
		}
		switch {
		case named[table.name] && !narrow:
			needed = append(needed, selection{table.name, "*"})
		case named[table.name] && columns != nil:
			needed = append(needed, selection{table.name, strings.Join(columns, ", ")})
		}
	}
	return needed
}
