package main

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/volleysql/volley/benchmarks/tpch"
)

// A script is a list of entries: a line "-- name", and then its statements.
var (
	//go:embed wide.sql
	wideScript string
	//go:embed large.sql
	largeScript string
)

func entriesOf(script string) func(context.Context, *options) ([]tpch.Query, error) {
	return func(_ context.Context, o *options) ([]tpch.Query, error) {
		placed := strings.ReplaceAll(script, "'output.", strings.TrimSuffix(quote(filepath.Join(o.data.root, "output.")), "'"))
		entries := strings.Split("\n"+placed, "\n-- ")[1:]
		if _, err := numbered(entries, o.numbers); err != nil {
			return nil, err
		}
		var queries []tpch.Query
		for i, entry := range entries {
			if name, text, _ := strings.Cut(entry, "\n"); o.numbers == nil || slices.Contains(o.numbers, i+1) {
				queries = append(queries, tpch.Query{Name: fmt.Sprint(i+1, " ", name), SQL: strings.TrimSpace(text)})
			}
		}
		return queries, nil
	}
}
