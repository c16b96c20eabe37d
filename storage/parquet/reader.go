package parquet

import (
	"context"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// Reader opens tables of Parquet files alone. The zero value is ready for use.
type Reader struct{}

var onlyParquet = files.Reader{Formats: []*files.Format{Format}, Budget: vector.NewBudget(0)}

// Open returns the current version of the table at path, which is a file, a folder or a glob.
func (*Reader) Open(path string) (*storage.Table, error) {
	return onlyParquet.Open(context.Background(), files.Request{Paths: []string{path}, Format: "parquet"})
}
