package storage

import (
	"math/rand/v2"
	"slices"

	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// NewTable returns an empty table with one reference. It has no place in the catalog until a [Tx] puts it there.
func (c *Catalog) NewTable(name Name, schema vector.Schema, rules Rules) (*Table, error) {
	if err := checkNames(schema); err != nil {
		return nil, err
	}
	t := &Table{Database: name.Database, Name: name.Table, Schema: slices.Clone(schema), Rules: rules}
	t.owner = &identity{catalog: c, serial: rand.Uint64()}
	t.Retain()
	return t, nil
}

// next returns a version with one reference, which lists kept and retains them.
func (t *Table) next(kept []*Chunk) *Table {
	next := &Table{Database: t.Database, Name: t.Name, Schema: t.Schema, Rules: t.Rules, owner: t.owner}
	next.Retain()
	next.share(kept...)
	return next
}

// share adds chunks of another version to one that is still being made.
func (t *Table) share(chunks ...*Chunk) {
	for _, chunk := range chunks {
		held(chunk).refs.Add(1)
	}
	t.Chunks = append(t.Chunks, chunks...)
}

// add retains data as the last chunk of a version that is still being made.
func (t *Table) add(data *vector.Chunk) {
	t.Chunks = append(t.Chunks, t.owner.catalog.hold(t.Schema, data))
}

// Appended returns a version that has t's rows and then those of chunks, whose
// columns are [vector.Lasting]. The caller releases both it and chunks.
func (t *Table) Appended(chunks []*vector.Chunk) (*Table, error) {
	next := t.next(t.Chunks)
	for _, chunk := range chunks {
		if err := t.checkShape(chunk); err != nil {
			next.Release()
			return nil, err
		}
		if chunk.Len > 0 {
			next.add(chunk)
		}
	}
	return next.checked(next.Chunks[len(t.Chunks):])
}

// Emptied returns a version with no rows, which the caller releases.
func (t *Table) Emptied() *Table { return t.next(nil) }

// Refilled returns a version of t, which is new and empty, with the rows of a table that has the same column types.
func (t *Table) Refilled(from *Table) (*Table, error) {
	next := t.next(nil)
	// The chunks get new IDs, since executors cache columns by name.
	for _, chunk := range from.Chunks {
		if h := held(chunk); h.file != nil {
			next.Chunks = append(next.Chunks, t.owner.catalog.holdFile(t.Schema, h.file))
		} else {
			next.add(h.data)
		}
	}
	return next.checked(next.Chunks)
}

// checked returns t if its fresh chunks obey its rules, and otherwise releases it.
func (t *Table) checked(fresh []*Chunk) (_ *Table, err error) {
	for i := 0; i < len(fresh) && err == nil; i++ {
		err = t.checkColumns(fresh[i])
	}
	for i := 0; i < len(t.Rules.Indexes) && err == nil; i++ {
		err = t.checkKey(&t.Rules.Indexes[i], fresh)
	}
	if err != nil {
		t.Release()
		return nil, err
	}
	for _, chunk := range fresh {
		t.skipStoredIDs(chunk)
	}
	return t, nil
}

// compacted returns a version in which the small chunks from first on are merged.
func (t *Table) compacted(first int) *Table {
	var runs []run
	small := min(smallBytes, t.owner.catalog.options.Budget.ChunkBytes(vector.Lasting)/2)
	for i := first; i < len(t.Chunks); i++ {
		last := run{start: i, end: i + 1, rows: t.Chunks[i].Ref.Rows, bytes: held(t.Chunks[i]).bytes()}
		for len(runs) > 0 && last.absorb(runs[len(runs)-1], small) {
			runs = runs[:len(runs)-1]
		}
		runs = append(runs, last)
	}
	if len(runs) == len(t.Chunks)-first {
		t.Retain()
		return t
	}
	next := t.next(t.Chunks[:first])
	for _, run := range runs {
		// Merging only saves time later, so short of memory the parts stay as they are.
		if parts := t.Chunks[run.start:run.end]; len(parts) == 1 || next.addMerged(parts) != nil {
			next.share(parts...)
		}
	}
	return next
}

// run is neighbouring chunks that are to become one.
type run struct {
	start, end, rows int
	bytes            int64
}

const smallBytes = 16 << 20

func (r *run) isBelow(small int64) bool { return r.rows < vector.ChunkRows/4 && r.bytes < small }

// absorb takes in the run before r, unless that is twice r's size or more. So
// small chunks shrink geometrically toward a table's end, and both their number
// and the times that a row is copied are logarithmic.
func (r *run) absorb(before run, small int64) bool {
	if !r.isBelow(small) || !before.isBelow(small) || before.rows >= 2*r.rows {
		return false
	}
	r.start = before.start
	r.rows += before.rows
	r.bytes += before.bytes
	return true
}

// bytes is the chunk's size for merging. One that was spilled counts as large, since memory is short.
func (h *heldChunk) bytes() int64 {
	switch {
	case h.file != nil:
		return h.file.Bytes
	case slices.ContainsFunc(h.data.Cols, func(col *vector.Column) bool { return !col.InMemory() }):
		return smallBytes
	}
	return h.data.Bytes()
}

func (t *Table) addMerged(parts []*Chunk) error {
	return t.addBuilt(func(builder *vector.ChunkBuilder) error {
		for _, part := range parts {
			loaded, err := load(part, nil)
			if err != nil {
				return err
			}
			err = builder.Append(&vector.Batch{Len: loaded.Len, Cols: loaded.Vectors()})
			if loaded.Release(); err != nil {
				return err
			}
		}
		return nil
	})
}

// addBuilt adds a chunk of the rows that fill appends.
func (t *Table) addBuilt(fill func(*vector.ChunkBuilder) error) error {
	arena := vector.NewArena(t.owner.catalog.options.Budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, t.Schema.Types(), vector.Lasting)
	if err := fill(builder); err != nil {
		return err
	}
	chunk, err := builder.Finish(nil)
	if err != nil {
		return err
	}
	disk := spill.NewWriter(arena)
	defer disk.Close()
	if chunk, err = disk.KeepInTable(chunk); err != nil {
		return err
	}
	defer chunk.Release()
	t.add(chunk)
	return nil
}
