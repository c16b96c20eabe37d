package main

import (
	"regexp"
	"strings"

	"github.com/volleysql/volley/benchmarks/tpch"
)

// selection is a table to load, and the select list to load it with.
type selection struct{ table, columns string }

var wordPattern = regexp.MustCompile(`\w+`)

// neededTables returns the tables that the queries name, so that a run of a few
// starts soon. If narrow, it also leaves out the columns that they do not name.
func neededTables(queries []tpch.Query, narrow bool) []selection {
	named := map[string]bool{}
	for _, q := range queries {
		for _, word := range wordPattern.FindAllString(strings.ToLower(q.SQL), -1) {
			named[word] = true
		}
	}
	var needed []selection
	for _, table := range tpch.Tables {
		var columns []string
		for _, field := range table.Schema {
			if named[field.Name] {
				columns = append(columns, field.Name)
			}
		}
		switch {
		case named[table.Name] && !narrow:
			needed = append(needed, selection{table.Name, "*"})
		case named[table.Name] && columns != nil:
			needed = append(needed, selection{table.Name, strings.Join(columns, ", ")})
		}
	}
	return needed
}
