package parquettest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
)

// WriteNumbers writes a file, and the folders above it, whose one column n
// counts from first up to end in row groups of groupRows.
func WriteNumbers(t testing.TB, path string, first, end, groupRows int64) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required,
		schema.FieldList{schema.NewInt64Node("n", parquet.Repetitions.Required, -1)}, -1)
	check(err)
	var contents bytes.Buffer
	plain := parquet.NewWriterProperties(parquet.WithDictionaryDefault(false))
	writer := file.NewParquetWriter(&contents, root, file.WithWriterProps(plain))
	for first < end {
		values := make([]int64, min(groupRows, end-first))
		for i := range values {
			values[i] = first
			first++
		}
		group := writer.AppendRowGroup()
		column, err := group.NextColumn()
		check(err)
		_, err = column.(*file.Int64ColumnChunkWriter).WriteBatch(values, nil, nil)
		check(err)
		check(column.Close())
		check(group.Close())
	}
	check(writer.Close())
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, contents.Bytes(), 0o600))
}
