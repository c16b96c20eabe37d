package main

import (
	"context"
	_ "embed"
	"path/filepath"
	"slices"
	"strings"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
)

// The scripts are as [measure.Entries] reads them.
var (
	//go:embed wide.sql
	wideScript string
	//go:embed large.sql
	largeScript string
)

func entriesOf(script string) func(context.Context, *options) ([]tpch.Query, error) {
	return func(_ context.Context, o *options) ([]tpch.Query, error) {
		placed := strings.ReplaceAll(script, "'output.", strings.TrimSuffix(quote(filepath.Join(o.data.root, "output.")), "'"))
		entries := measure.Entries(placed)
		if _, err := numbered(make([]string, len(entries)), o.numbers); err != nil {
			return nil, err
		}
		var queries []tpch.Query
		for i, entry := range entries {
			if o.numbers == nil || slices.Contains(o.numbers, i+1) {
				queries = append(queries, tpch.Query{Name: entry.Name, SQL: strings.TrimSpace(entry.SQL)})
			}
		}
		return queries, nil
	}
}
