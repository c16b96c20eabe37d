package parquet

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	format "github.com/apache/arrow/go/v17/parquet"
	arrowfile "github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newReader() *files.Reader {
	return &files.Reader{Formats: []*files.Format{Format}, Budget: vector.NewBudget(0)}
}

func reopen(reader *files.Reader, path string) (*storage.Table, error) {
	return reader.Open(context.Background(), files.Request{Paths: []string{path}, Format: "parquet"})
}

func openPath(path string) (*storage.Table, error) { return reopen(newReader(), path) }

func open(t testing.TB, path string) *storage.Table {
	t.Helper()
	table, err := openPath(path)
	must(t, err)
	return table
}

func fixture(name string) string { return filepath.Join("testdata", name+".parquet") }

func columnIndex(t testing.TB, table *storage.Table, name string) int {
	t.Helper()
	index := slices.IndexFunc(table.Schema, func(f vector.Field) bool { return f.Name == name })
	if index < 0 {
		t.Fatalf("no column %q in %v", name, table.Schema)
	}
	return index
}

// readText returns a column's rows as text. It checks them against the table's
// summaries, and that no memory is left behind.
func readText(t testing.TB, table *storage.Table, index int, use vector.Use) (rows []string, err error) {
	t.Helper()
	budget, field := vector.NewBudget(1<<28), table.Schema[index]
	defer func() {
		if budget.Used() != 0 {
			t.Errorf("%s: %d bytes leaked", field.Name, budget.Used())
		}
	}()
	for _, chunk := range table.Chunks {
		column, err := chunk.Ref.Source.ReadColumn(budget, index, field, use)
		if err != nil {
			return nil, err
		}
		claim := chunk.Summaries[index]
		if column.Len != chunk.Ref.Rows || column.Type != field.Type || claim.Nulls >= 0 && claim.Nulls != column.Summary.Nulls {
			t.Fatalf("%s: read %s %+v, for the summary %+v", field.Name, column.Type, column.Summary, claim)
		}
		for row := range column.Len {
			value := column.Value(row)
			if !value.Null && claim.HasRange && (value.Compare(claim.Min) < 0 || value.Compare(claim.Max) > 0) {
				t.Fatalf("%s: %v lies outside the summary %+v", field.Name, value, claim)
			}
			rows = append(rows, field.Type.Format(value))
		}
		column.Release()
	}
	return rows, nil
}

// wantColumn takes the type and the rows, with spaces between them.
func wantColumn(t *testing.T, table *storage.Table, name, want string) {
	t.Helper()
	index := columnIndex(t, table, name)
	rows, err := readText(t, table, index, vector.Transient)
	must(t, err)
	if got := table.Schema[index].Type.String() + " " + strings.Join(rows, " "); got != want {
		t.Errorf("%s is %s, want %s", name, got, want)
	}
}

func wantError(t *testing.T, err error, code sqlerr.Code, phrases ...string) {
	t.Helper()
	if !sqlerr.Has(err, code) {
		t.Fatalf("got %v, want an error with the code %d", err, code)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q does not say %q", err, phrase)
		}
	}
}

func wantUnreadable(t *testing.T, table *storage.Table, name string, code sqlerr.Code, phrases ...string) {
	t.Helper()
	_, err := readText(t, table, columnIndex(t, table, name), vector.Transient)
	wantError(t, err, code, append(phrases, `"`+name+`"`)...)
}

func writeBytes(t *testing.T, path string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
}

// written is a column for Arrow's writer. It is a DOUBLE, an INT32 or an INT64, as its logical type asks.
type written struct {
	name    string
	logical schema.LogicalType // nil for DOUBLE
	values  []int64
}

func bigints(name string, values ...int64) written {
	return written{name, schema.NewIntLogicalType(64, true), values}
}

func (w written) physical() format.Type {
	switch {
	case w.logical == nil:
		return format.Types.Double
	case w.logical.IsApplicable(format.Types.Int64, -1):
		return format.Types.Int64
	}
	return format.Types.Int32
}

func converted[T int32 | float64](values []int64) (out []T) {
	for _, value := range values {
		out = append(out, T(value))
	}
	return out
}

func writeFile(t *testing.T, path string, columns ...written) {
	t.Helper()
	var fields schema.FieldList
	for _, c := range columns {
		node, err := schema.NewPrimitiveNodeLogical(c.name, format.Repetitions.Required, c.logical, c.physical(), -1, -1)
		must(t, err)
		fields = append(fields, node)
	}
	root, err := schema.NewGroupNode("schema", format.Repetitions.Required, fields, -1)
	must(t, err)
	var out strings.Builder
	writer := arrowfile.NewParquetWriter(&out, root)
	group := writer.AppendRowGroup()
	for _, c := range columns {
		next, err := group.NextColumn()
		must(t, err)
		switch w := next.(type) {
		case *arrowfile.Int32ColumnChunkWriter:
			_, err = w.WriteBatch(converted[int32](c.values), nil, nil)
		case *arrowfile.Int64ColumnChunkWriter:
			_, err = w.WriteBatch(c.values, nil, nil)
		case *arrowfile.Float64ColumnChunkWriter:
			_, err = w.WriteBatch(converted[float64](c.values), nil, nil)
		}
		must(t, err)
	}
	must(t, writer.Close())
	writeBytes(t, path, []byte(out.String()))
}
