package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/volleysql/volley/benchmarks/tpch"
)

// dataset is a folder of Parquet files, one a table, that DuckDB wrote.
type dataset struct {
	root, suite string
	sf          float64
	shuffled    bool
	sparse      bool
	textKeys    bool
	// groups is the values of H2O's small keys, and nulls the percentage of its values that are NULL.
	groups, nulls int
	skewed        bool
}

func (d dataset) folder() string {
	name := "sf" + strconv.FormatFloat(d.sf, 'f', -1, 64)
	if d.shuffled {
		name += "-shuffled"
	}
	if d.sparse {
		name += "-sparse"
	}
	if d.textKeys {
		name += "-text"
	}
	if d.skewed {
		name += "-skewed"
	}
	if d.suite == "h2o" {
		name += fmt.Sprintf("-groups%d-nulls%d", d.groups, d.nulls)
	}
	return filepath.Join(d.root, cmp.Or(suites[d.suite].tablesOf, d.suite), name)
}

func (d dataset) rearranged() bool { return d.shuffled || d.sparse || d.textKeys }

// file returns the path of a table's file as an SQL string.
func (d dataset) file(table string) string { return parquetFile(d.folder(), table) }

func parquetFile(folder, table string) string { return quote(filepath.Join(folder, table+".parquet")) }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// ensure writes the files unless they exist. The folder appears whole or not at all.
func (d dataset) ensure(ctx context.Context) error {
	if exists(d.folder()) {
		return nil
	}
	statements := func(out string) []string { return suites[d.suite].generation(d, out) }
	if d.rearranged() {
		plain := dataset{root: d.root, suite: d.suite, sf: d.sf}
		if err := plain.ensure(ctx); err != nil {
			return err
		}
		statements = func(out string) []string { return d.derivation(plain, out) }
	}
	log.Printf("writing %s", d.folder())
	if err := os.MkdirAll(filepath.Dir(d.folder()), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(d.root, "unfinished-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	out := filepath.Join(scratch, "tables")
	if err := os.Mkdir(out, 0o755); err != nil {
		return err
	}
	if err := runOnDisk(ctx, scratch, statements(out)); err != nil {
		return fmt.Errorf("writing %s: %w", d.folder(), err)
	}
	// Another process may have finished the same files first.
	if err := os.Rename(out, d.folder()); err != nil && !exists(d.folder()) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// runOnDisk runs statements in a DuckDB that keeps its tables and spills under folder.
func runOnDisk(ctx context.Context, folder string, statements []string) error {
	db, err := sql.Open("duckdb", filepath.Join(folder, "generator.duckdb")+"?memory_limit=5GB")
	if err != nil {
		return err
	}
	defer db.Close()
	return execAll(ctx, db, statements...)
}

func execAll(ctx context.Context, db *sql.DB, statements ...string) error {
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}

func (d dataset) generation(out string) []string {
	statements := []string{fmt.Sprintf("CALL dbgen(sf = %g)", d.sf)}
	for _, table := range tpch.Tables {
		statements = append(statements, fmt.Sprintf("COPY %s TO %s", table.Name, parquetFile(out, table.Name)))
	}
	return statements
}

// scrambleMacros define scramble(x), a fixed pseudo-random bijection on 63 bits.
// Adding the seed, multiplying by an odd number and folding high bits into low
// ones can each be undone.
var scrambleMacros = []string{
	"CREATE MACRO times(x, odd) AS ((x::UHUGEINT * odd::UHUGEINT) & 9223372036854775807::UHUGEINT)::BIGINT",
	"CREATE MACRO fold(x) AS xor(x, x >> 31)",
	"CREATE MACRO scramble(x) AS fold(times(fold(times(x::BIGINT + 20270102, 4564476756301768121)), 1499779743744070123))",
}

func (d dataset) key(column string) string {
	switch {
	case d.textKeys:
		return "printf('%016x', scramble(" + column + "))"
	case d.sparse:
		return "scramble(" + column + ")"
	}
	return column
}

// derivation rewrites the plain files with other keys, shuffled rows or both.
func (d dataset) derivation(plain dataset, out string) []string {
	statements := append([]string(nil), scrambleMacros...)
	for i, table := range tpch.Tables {
		var columns []string
		for _, field := range table.Schema {
			column := field.Name
			if strings.HasSuffix(field.Name, "key") {
				column = d.key(field.Name)
			}
			columns = append(columns, column+" AS "+field.Name)
		}
		query := fmt.Sprintf("SELECT %s FROM read_parquet(%s)", strings.Join(columns, ", "), plain.file(table.Name))
		if d.shuffled {
			// The offset keeps a table's order unrelated to its keys and to other tables' orders.
			query += fmt.Sprintf(" ORDER BY scramble(file_row_number + %d)", int64(i+1)<<48)
		}
		statements = append(statements, fmt.Sprintf("COPY (%s) TO %s", query, parquetFile(out, table.Name)))
	}
	return statements
}
