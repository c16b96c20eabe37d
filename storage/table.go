package storage

import (
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

// Table is one immutable version of a table, in memory or in files.
type Table struct {
	Name   string
	Schema vector.Schema
	Chunks []*Chunk
	// Distinct, if set, estimates each column's distinct values where summaries have no sketch.
	Distinct []float64
	// Database and Rules are set in a table that a catalog holds.
	Database string
	Rules    Rules

	once    sync.Once
	columns []atomic.Pointer[ColumnStats]

	owner *identity // nil unless a catalog holds the chunks
	refs  atomic.Int64
}

// identity is what the versions of one table share, until its definition changes.
type identity struct {
	catalog *Catalog
	serial  uint64 // the same in every process that opens the catalog's store
	mu      sync.Mutex
	lastID  uint64 // the greatest AUTO_INCREMENT value so far, which no rollback takes back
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

// Writable reports whether a catalog holds the table's rows, so that statements can change them.
func (t *Table) Writable() bool { return t.owner != nil }

// FullName returns the name under which a catalog holds the table.
func (t *Table) FullName() Name { return Name{t.Database, t.Name} }

// Rows returns the number of rows in the table.
func (t *Table) Rows() (n int64) {
	for _, chunk := range t.Chunks {
		n += int64(chunk.Ref.Rows)
	}
	return n
}

// Stats returns what is known of a column. The result must not be changed.
func (t *Table) Stats(column int) *ColumnStats {
	t.once.Do(func() { t.columns = make([]atomic.Pointer[ColumnStats], len(t.Schema)) })
	if stats := t.columns[column].Load(); stats != nil {
		return stats
	}
	stats := new(ColumnStats)
	for _, chunk := range t.Chunks {
		stats.Append(&chunk.Summaries[column])
	}
	if stats.Sketch != nil {
		stats.Distinct = stats.Sketch.Count()
	} else if t.Distinct != nil {
		stats.Distinct = t.Distinct[column]
	}
	t.columns[column].Store(stats)
	return stats
}

// Retain adds a reference to a version that the caller already holds.
func (t *Table) Retain() {
	if t.owner != nil {
		t.refs.Add(1)
	}
}

// Release drops a reference. The last one frees the chunks that no other
// version lists. Releasing nil does nothing.
func (t *Table) Release() {
	if t == nil || t.owner == nil {
		return
	}
	switch refs := t.refs.Add(-1); {
	case refs == 0:
		t.owner.catalog.releaseChunks(t.Chunks)
	case refs < 0:
		panic("storage: a table was released twice")
	}
}
