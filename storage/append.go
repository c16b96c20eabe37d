package storage

import (
	"fmt"
	"slices"
	"sync"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// memoryTable is what all versions of one table in memory share.
type memoryTable struct {
	catalog *Catalog
	writing sync.Mutex // held while the next version is made, so that readers never wait for it
}

// extended returns a version, with one reference, that has t's rows and then those of chunks.
func (t *Table) extended(chunks []*vector.Chunk) (*Table, error) {
	kept := t.Chunks
	var runs []run
	for _, chunk := range chunks {
		if err := t.check(chunk); err != nil {
			return nil, err
		}
		if chunk.Len == 0 {
			continue
		}
		last := runOf(chunk)
		for len(runs) > 0 && last.absorb(runs[len(runs)-1]) {
			runs = runs[:len(runs)-1]
		}
		for len(runs) == 0 && len(kept) > 0 && last.absorb(runOf(heldChunk(kept[len(kept)-1]).data)) {
			kept = kept[:len(kept)-1]
		}
		runs = append(runs, last)
	}

	next := &Table{Name: t.Name, Schema: t.Schema, Chunks: slices.Clone(kept), owner: t.owner}
	next.Retain()
	for _, chunk := range kept {
		heldChunk(chunk).refs.Add(1)
	}
	catalog := t.owner.catalog
	for _, run := range runs {
		if len(run.parts) > 1 {
			// Merging only saves time later, so short of memory the parts stay as they are.
			if merged, err := run.merge(catalog.options.Budget, t.Schema); err == nil {
				next.Chunks = append(next.Chunks, catalog.hold(merged))
				merged.Release()
				continue
			}
		}
		for _, part := range run.parts {
			next.Chunks = append(next.Chunks, catalog.hold(part))
		}
	}
	return next, nil
}

func (t *Table) check(chunk *vector.Chunk) error {
	if len(chunk.Cols) != len(t.Schema) {
		return fmt.Errorf("storage: a chunk of %d columns does not fit table %q", len(chunk.Cols), t.Name)
	}
	for i, col := range chunk.Cols {
		field := t.Schema[i]
		if col.Type != field.Type {
			return fmt.Errorf("storage: a column of %s does not fit %s.%s, which is %s", col.Type, t.Name, field.Name, field.Type)
		}
		if field.NotNull && col.Summary.Nulls != 0 {
			return sqlerr.New(sqlerr.NullNotAllowed, "column %q of table %q cannot be NULL", field.Name, t.Name)
		}
	}
	return nil
}

// run is neighbouring chunks that are to become one.
type run struct {
	parts []*vector.Chunk
	rows  int
	bytes int64
}

func runOf(chunk *vector.Chunk) run {
	return run{parts: []*vector.Chunk{chunk}, rows: chunk.Len, bytes: chunk.Bytes()}
}

func (r *run) small() bool { return r.rows < vector.ChunkRows/4 && r.bytes < 16<<20 }

// absorb takes in the run before r, unless that is twice r's size or more. So
// small chunks shrink geometrically toward a table's end, and both their number
// and the times that a row is copied are logarithmic.
func (r *run) absorb(before run) bool {
	if !r.small() || !before.small() || before.rows >= 2*r.rows {
		return false
	}
	r.parts = slices.Concat(before.parts, r.parts)
	r.rows += before.rows
	r.bytes += before.bytes
	return true
}

func (r *run) merge(budget *vector.Budget, schema vector.Schema) (*vector.Chunk, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, schema.Types(), vector.Lasting)
	for _, part := range r.parts {
		if err := builder.Append(&vector.Batch{Len: part.Len, Cols: part.Vectors()}); err != nil {
			return nil, err
		}
	}
	return builder.Finish(nil)
}
