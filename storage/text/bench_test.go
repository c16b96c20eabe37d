package text

import (
	"os"
	"testing"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// BenchmarkLineitem times the two passes over the TPC-H table at $VOLLEY_LINEITEM, on one thread. The scan reads the columns of query 1.
func BenchmarkLineitem(b *testing.B) {
	path := os.Getenv("VOLLEY_LINEITEM")
	info, err := os.Stat(path)
	if err != nil {
		b.Skip("set VOLLEY_LINEITEM to a CSV or JSON file")
	}
	budget, table := vector.NewBudget(1<<30), (*storage.Table)(nil)
	b.Run("survey", func(b *testing.B) {
		b.SetBytes(info.Size())
		for b.Loop() {
			reader := &files.Reader{Formats: []*files.Format{JSON, CSV}, Budget: budget, Threads: 1}
			if table, err = reader.Open(b.Context(), files.Request{Paths: []string{path}}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("scan", func(b *testing.B) {
		b.SetBytes(info.Size())
		for b.Loop() {
			for _, chunk := range table.Chunks {
				columns, err := chunk.Ref.Source.(storage.RowSource).ReadColumns(budget, []int{4, 5, 6, 7, 8, 9, 10}, table.Schema[4:11], vector.Transient)
				if err != nil {
					b.Fatal(err)
				}
				(&vector.Chunk{Cols: columns}).Release()
			}
		}
	})
}
