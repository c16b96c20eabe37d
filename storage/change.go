package storage

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Change deletes and updates rows, which it names as [Table.Numbered] does. It has to be closed.
//
// New values are held only up to a bound, and are then written into the chunks
// that they belong to. So they cost least when they come a chunk after another.
type Change struct {
	table   *Table
	columns []int
	edits   []chunkEdit // by chunk of table
	byID    map[rowID]*chunkEdit

	// runs has the rows that patches refer to.
	runs    [][]vector.Vector
	held    []*vector.Chunk
	bytes   int64
	arena   *vector.Arena
	scratch *vector.Buffer
}

// chunkEdit is a Change's part in one chunk.
type chunkEdit struct {
	original *Chunk
	// rewritten has the chunk as it now is, or no chunk if every row is gone. It is nil while nothing differs.
	rewritten        *Table
	deleted, updated vector.Bitmap
	patches          []patch // yet to be made
	differing        int
}

// patch says that a row's new values are in row at of a run.
type patch struct{ row, run, at int32 }

// NewChange returns a change that gives new values to some columns, which may be none.
func (t *Table) NewChange(columns []int) *Change {
	c := &Change{
		table: t, columns: columns, edits: make([]chunkEdit, len(t.Chunks)), byID: make(map[rowID]*chunkEdit, len(t.Chunks)),
		arena: vector.NewArena(t.owner.catalog.options.Budget),
	}
	for i, chunk := range t.Chunks {
		c.edits[i].original, c.byID[firstRowID(chunk.Ref.ID)] = chunk, &c.edits[i]
	}
	c.scratch = c.arena.Buffer()
	return c
}

// Close frees what the change holds.
func (c *Change) Close() {
	c.dropRuns()
	for i := range c.edits {
		c.edits[i].rewritten.Release()
	}
	c.edits = nil
	c.arena.Close()
}

func (c *Change) dropRuns() {
	for _, chunk := range c.held {
		chunk.Release()
	}
	c.runs, c.held, c.bytes = nil, nil, 0
}

// eachRow skips a NULL, which is the ID on the empty side of an outer join.
func (c *Change) eachRow(ids *vector.Vector, visit func(edit *chunkEdit, row, at int)) {
	var edit *chunkEdit
	var current rowID
	for start := 0; start < ids.Len; start += vector.BatchSize {
		part := ids.Slice(start, min(start+vector.BatchSize, ids.Len), nil)
		for i, id := range c.scratch.ReadInts(&part) {
			if part.Valid == nil || part.Valid.Get(i) {
				first, row := rowID(id).split()
				if first != current {
					edit, current = c.byID[first], first
				}
				visit(edit, row, start+i)
			}
		}
	}
}

// mark sets a row's bit in one of the edit's bitmaps, and reports whether it was clear.
func (e *chunkEdit) mark(rows *vector.Bitmap, row int) bool {
	if *rows == nil {
		*rows = make(vector.Bitmap, vector.Words(e.original.Ref.Rows))
	}
	fresh := !rows.Get(row)
	rows.Set(row)
	return fresh
}

// Delete removes the rows that have some IDs.
func (c *Change) Delete(ids *vector.Vector) {
	c.eachRow(ids, func(edit *chunkEdit, row, _ int) { edit.mark(&edit.deleted, row) })
}

// Update takes rows that have an ID, and then a new value for each column. Of several for one ID the first counts.
func (c *Change) Update(ctx context.Context, rows *vector.Chunk) error {
	const bytesPerPatch = 24 // with the slack of a growing slice
	rows.Retain()
	c.held, c.bytes = append(c.held, rows), c.bytes+rows.Bytes()+bytesPerPatch*int64(rows.Len)
	if c.update(rows.Vectors()); c.bytes < c.table.ChangeRoom() {
		return nil
	}
	return c.rewrite(ctx, false)
}

// ChangeRoom returns how many bytes of new values a Change holds before it writes them.
func (t *Table) ChangeRoom() int64 {
	return min(t.owner.catalog.options.Budget.ForQueries()/16, 256<<20)
}

func (c *Change) update(cols []vector.Vector) {
	c.eachRow(&cols[0], func(edit *chunkEdit, row, at int) {
		if edit.mark(&edit.updated, row) {
			edit.patches = append(edit.patches, patch{int32(row), int32(len(c.runs)), int32(at)})
		}
	})
	c.runs = append(c.runs, cols)
}

// rewrite makes the patches so far, and the last time the deletions too, since those move rows.
func (c *Change) rewrite(ctx context.Context, last bool) error {
	defer c.dropRuns()
	var due []*chunkEdit
	for i := range c.edits {
		if edit := &c.edits[i]; edit.patches != nil || last && edit.deleted != nil {
			due = append(due, edit)
		}
	}
	var taken atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(len(due), c.workers()) {
		workers.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			r := newRewriter(c, last)
			defer r.close()
			for next := int(taken.Add(1)); next <= len(due) && err == nil; next = int(taken.Add(1)) {
				if err = ctx.Err(); err == nil {
					err = r.rewrite(due[next-1])
				}
			}
			return err
		})
	}
	return workers.Wait()
}

// workers returns how many chunks to rewrite at once. They may have been sized when tables left more room than now.
func (c *Change) workers() int {
	budget := c.arena.Budget()
	return max(int(float64(budget.Tasks())*float64(budget.ForQueries())/float64(budget.Limit())+0.5), 1)
}

// Finish returns a version with the change made, which the caller releases, and how many rows differ.
func (c *Change) Finish(ctx context.Context) (*Table, int64, error) {
	next, fresh, rows, err := c.finish(ctx)
	for i := 0; i < len(c.table.Rules.Indexes) && err == nil; i++ {
		if key := &c.table.Rules.Indexes[i]; overlap(key.Columns, c.columns) {
			err = next.checkKey(key, fresh)
		}
	}
	if err != nil {
		next.Release()
		return nil, 0, err
	}
	return next, rows, nil
}

// finish is Finish without a check of the keys. fresh lists the chunks that have new values.
func (c *Change) finish(ctx context.Context) (next *Table, fresh []*Chunk, rows int64, err error) {
	if err := c.rewrite(ctx, true); err != nil {
		return nil, nil, 0, err
	}
	next = c.table.next(nil)
	for i := range c.edits {
		edit := &c.edits[i]
		now := edit.now()
		next.share(now...)
		if rows += int64(edit.deleted.Count() + edit.differing); edit.differing > 0 && len(now) > 0 {
			fresh = append(fresh, now[0])
			next.skipStoredIDs(now[0])
		}
	}
	return next, fresh, rows, nil
}

// now returns the chunk with the changes so far, or none if every row is gone.
func (e *chunkEdit) now() []*Chunk {
	if e.rewritten == nil {
		return []*Chunk{e.original}
	}
	return e.rewritten.Chunks
}

func overlap(a, b []int) bool {
	return slices.ContainsFunc(a, func(column int) bool { return slices.Contains(b, column) })
}
