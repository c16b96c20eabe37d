package storage

import (
	"sync"

	"github.com/volleysql/volley/vector"
)

// Table is one immutable version of a table, in memory or in files.
type Table struct {
	Name   string
	Schema vector.Schema
	Chunks []*Chunk

	once    sync.Once
	columns []ColumnStats
}

// Chunk is a run of a table's rows: the unit of pruning and caching.
type Chunk struct {
	Ref ChunkRef
	// Summaries has an entry for each column of the table. A file's are what its
	// footer claims, so Sorted, Unique and Sketch are never set there.
	Summaries []vector.Summary
}

// ChunkRef is all that an executor needs to read a chunk. It is plain data.
type ChunkRef struct {
	ID     vector.ChunkID
	Rows   int
	Source Source
}

// Source produces the columns of one chunk. Its concrete types are registered with encoding/gob.
type Source interface {
	// ReadColumn returns column index of the table, described by field, with
	// exactly as many rows as the chunk. The caller releases it. Working memory
	// is taken from budget and given back before the call returns.
	ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error)
	// Resident reports whether ReadColumn only hands out a column that is
	// already in this process's memory.
	Resident() bool
}

// ColumnStats describes a column over the whole table.
type ColumnStats struct {
	vector.Summary
	// Distinct estimates the number of distinct values, or is 0 when nothing is known.
	Distinct float64
}

// Rows returns the number of rows in the table.
func (t *Table) Rows() (n int64) {
	for _, chunk := range t.Chunks {
		n += int64(chunk.Ref.Rows)
	}
	return n
}

// Stats returns what is known of a column. The result must not be changed.
func (t *Table) Stats(column int) *ColumnStats {
	t.once.Do(func() {
		t.columns = make([]ColumnStats, len(t.Schema))
		for i := range t.columns {
			stats := &t.columns[i]
			for _, chunk := range t.Chunks {
				stats.Append(&chunk.Summaries[i])
			}
			if stats.Sketch != nil {
				stats.Distinct = stats.Sketch.Count()
			}
		}
	})
	return &t.columns[column]
}
