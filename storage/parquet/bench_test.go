package parquet

import (
	"os"
	"testing"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func benchmarkTable(b *testing.B) *storage.Table {
	path := os.Getenv("VOLLEY_BENCH_PARQUET")
	if path == "" {
		b.Skip("set VOLLEY_BENCH_PARQUET to a Parquet file")
	}
	return open(b, path)
}

func benchmarkColumns(b *testing.B, use vector.Use) {
	table, budget := benchmarkTable(b), vector.NewBudget(1<<32)
	for i, field := range table.Schema {
		b.Run(field.Name, func(b *testing.B) {
			for b.Loop() {
				for _, chunk := range table.Chunks {
					column, err := chunk.Ref.Source.ReadColumn(budget, i, field, use)
					if err != nil {
						b.Fatal(err)
					}
					column.Release()
				}
			}
		})
	}
}

func BenchmarkTransient(b *testing.B) { benchmarkColumns(b, vector.Transient) }

func BenchmarkLasting(b *testing.B) { benchmarkColumns(b, vector.Lasting) }

// BenchmarkLoad does the work of CREATE TABLE ... AS SELECT * on one core.
func BenchmarkLoad(b *testing.B) {
	table, budget := benchmarkTable(b), vector.NewBudget(1<<32)
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, table.Schema.Types(), vector.Lasting)
	for b.Loop() {
		for _, chunk := range table.Chunks {
			read := vector.Chunk{Len: chunk.Ref.Rows}
			for i, field := range table.Schema {
				column, err := chunk.Ref.Source.ReadColumn(budget, i, field, vector.Transient)
				if err != nil {
					b.Fatal(err)
				}
				read.Cols = append(read.Cols, column)
			}
			if err := builder.Append(&vector.Batch{Len: read.Len, Cols: read.Vectors()}); err != nil {
				b.Fatal(err)
			}
			loaded, err := builder.Finish(nil)
			if err != nil {
				b.Fatal(err)
			}
			read.Release()
			loaded.Release()
		}
	}
}
