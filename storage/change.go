package storage

import (
	"cmp"
	"slices"
	"sort"

	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// rowID names a row for as long as its chunk lasts: the chunk's serial number, then the row's place in it.
type rowID int64

const rowBits = 24

func firstRowID(chunk vector.ChunkID) rowID { return rowID(chunk[1] << rowBits) }

func (id rowID) split() (first rowID, row int) {
	return id >> rowBits << rowBits, int(id & (1<<rowBits - 1))
}

// Numbered returns a view of t with one more column, a BIGINT that identifies each row in a [Change]. It lasts as long as t.
func (t *Table) Numbered() *Table {
	field := vector.Field{Name: "\x01row", Type: vector.BigIntType, NotNull: true}
	view := &Table{Name: t.Name, Schema: append(slices.Clip(t.Schema), field)}
	for _, chunk := range t.Chunks {
		first, rows := int64(firstRowID(chunk.Ref.ID)), int64(chunk.Ref.Rows)
		ids := vector.Summary{Rows: rows, HasRange: true, Min: vector.IntValue(first), Max: vector.IntValue(first + rows - 1)}
		view.Chunks = append(view.Chunks, &Chunk{Ref: chunk.Ref, Summaries: append(slices.Clip(chunk.Summaries), ids)})
	}
	return view
}

func rowIDs(budget *vector.Budget, chunk vector.ChunkID, rows int) (*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	ids, err := vector.Make[int64](arena, rows)
	if err != nil {
		return nil, err
	}
	first := int64(firstRowID(chunk))
	for i := range ids {
		ids[i] = first + int64(i)
	}
	builder, v := vector.NewBuilder(arena, vector.BigIntType, vector.Transient), vector.OfInts(ids, first, first+int64(rows))
	if err := builder.Append(&v); err != nil {
		return nil, err
	}
	return builder.Finish(nil)
}

// Change deletes and updates rows, which it names as [Table.Numbered] does.
type Change struct {
	Deleted []vector.Vector
	// Updated holds runs of rows: first their IDs, then a new value for each of
	// Columns. Of several for one ID the first counts.
	Updated [][]vector.Vector
	Columns []int
}

// chunkEdit is a Change's part in one chunk.
type chunkEdit struct {
	deleted vector.Bitmap
	patches []patch
}

// patch says that a row's new values are in row at of Updated[run].
type patch struct{ row, run, at int32 }

// Changed returns a version with a change made, which the caller releases, and how many rows differ.
func (t *Table) Changed(change *Change) (*Table, int64, error) {
	next, fresh, rows, err := t.rewritten(change)
	if err != nil {
		return nil, 0, err
	}
	var keys []Index
	for _, index := range t.Rules.Indexes {
		if overlap(index.Columns, change.Columns) {
			keys = append(keys, index)
		}
	}
	for i := range keys {
		if err := next.checkKey(&keys[i], fresh); err != nil {
			next.Release()
			return nil, 0, err
		}
	}
	return next, rows, nil
}

func overlap(a, b []int) bool {
	return slices.ContainsFunc(a, func(column int) bool { return slices.Contains(b, column) })
}

// rewritten makes a change, and checks only the values that it stores. fresh lists the chunks that have any.
func (t *Table) rewritten(change *Change) (next *Table, fresh []*Chunk, rows int64, err error) {
	edits := t.editsOf(change)
	arena := vector.NewArena(t.owner.catalog.options.Budget)
	defer arena.Close()
	r := &rewriter{Change: change, table: t.next(nil), arena: arena, disk: spill.NewWriter(arena), scratch: arena.Buffer()}
	defer r.disk.Close()
	for _, chunk := range t.Chunks {
		edit := edits[firstRowID(chunk.Ref.ID)]
		if err := r.rewrite(chunk, edit); err != nil {
			r.table.Release()
			return nil, nil, 0, err
		}
	}
	return r.table, r.fresh, r.rows, nil
}

func (t *Table) editsOf(change *Change) map[rowID]*chunkEdit {
	edits, sizes := map[rowID]*chunkEdit{}, map[rowID]int{}
	for _, chunk := range t.Chunks {
		edits[firstRowID(chunk.Ref.ID)], sizes[firstRowID(chunk.Ref.ID)] = &chunkEdit{}, chunk.Ref.Rows
	}
	each := func(ids *vector.Vector, visit func(edit *chunkEdit, first rowID, row, at int)) {
		var edit *chunkEdit
		var current rowID
		for at := range ids.Len {
			if id := ids.Value(at); !id.Null { // as it is on the empty side of an outer join
				first, row := rowID(id.Int.Int64()).split()
				if first != current {
					edit, current = edits[first], first
				}
				visit(edit, first, row, at)
			}
		}
	}
	for i := range change.Deleted {
		each(&change.Deleted[i], func(edit *chunkEdit, first rowID, row, _ int) {
			if edit.deleted == nil {
				edit.deleted = make(vector.Bitmap, vector.Words(sizes[first]))
			}
			edit.deleted.Set(row)
		})
	}
	for run, cols := range change.Updated {
		each(&cols[0], func(edit *chunkEdit, _ rowID, row, at int) {
			edit.patches = append(edit.patches, patch{int32(row), int32(run), int32(at)})
		})
	}
	for _, edit := range edits {
		slices.SortStableFunc(edit.patches, func(a, b patch) int { return cmp.Compare(a.row, b.row) })
		edit.patches = slices.CompactFunc(edit.patches, func(a, b patch) bool { return a.row == b.row })
	}
	return edits
}

// rewriter makes the next version of a table, a chunk at a time.
type rewriter struct {
	*Change
	table   *Table
	arena   *vector.Arena
	disk    *spill.Writer
	scratch *vector.Buffer
	fresh   []*Chunk
	rows    int64
}

func (r *rewriter) rewrite(chunk *Chunk, edit *chunkEdit) error {
	deleted := edit.deleted.Count()
	if r.rows += int64(deleted); deleted == chunk.Ref.Rows {
		return nil
	}
	differing, columns, err := r.compare(chunk, edit.patches)
	if err != nil {
		return err
	}
	if r.rows += int64(differing); deleted+differing == 0 {
		r.table.share(chunk)
		return nil
	}
	old, data := held(chunk), &vector.Chunk{Len: chunk.Ref.Rows - deleted}
	defer data.Release()
	for i := range r.table.Schema {
		var col *vector.Column
		if deleted == 0 && old.data != nil && !slices.Contains(columns, i) {
			col = old.data.Cols[i]
			col.Retain()
		} else if col, err = r.column(chunk, i, edit); err != nil {
			return err
		}
		data.Cols = append(data.Cols, col)
	}
	r.table.add(data)
	added := r.table.Chunks[len(r.table.Chunks)-1]
	if deleted == 0 {
		held(added).inheritIndexes(old, columns)
	}
	if differing > 0 {
		r.fresh = append(r.fresh, added)
		r.table.skipStoredIDs(added)
	}
	return nil
}

// compare checks the new values, and returns how many rows and which columns they change.
func (r *rewriter) compare(chunk *Chunk, patches []patch) (rows int, columns []int, err error) {
	if len(patches) == 0 {
		return 0, nil, nil
	}
	loaded, err := load(chunk, r.Columns)
	if err != nil {
		return 0, nil, err
	}
	defer loaded.Release()
	differs := make(vector.Bitmap, vector.Words(len(patches)))
	for i, column := range r.Columns {
		changed := false
		for n, p := range patches {
			if value := r.Updated[p.run][i+1].Value(int(p.at)); value.Compare(loaded.Cols[i].Value(int(p.row))) != 0 {
				if err := r.table.checkValue(column, value); err != nil {
					return 0, nil, err
				}
				differs.Set(n)
				changed = true
			}
		}
		if changed {
			columns = append(columns, column)
		}
	}
	return differs.Count(), columns, nil
}

// column returns a column of a chunk with an edit made.
func (r *rewriter) column(chunk *Chunk, index int, edit *chunkEdit) (*vector.Column, error) {
	loaded, err := load(chunk, []int{index})
	if err != nil {
		return nil, err
	}
	defer loaded.Release()
	arena := vector.NewArena(r.arena.Budget())
	defer arena.Close()
	old, source, patches := loaded.Cols[0], 1+slices.Index(r.Columns, index), edit.patches
	builder := vector.NewBuilder(arena, old.Type, vector.Lasting)
	both := vector.NewChunkBuilder(arena, []vector.Type{old.Type}, vector.Transient)
	selector := vector.NewSelector(arena)
	var mask vector.Mask
	for start := 0; start < old.Len; start += vector.BatchSize {
		end := min(start+vector.BatchSize, old.Len)
		part := old.Slice(start, end, nil)
		if source > 0 && len(patches) > 0 && int(patches[0].row) < end {
			count := sort.Search(len(patches), func(i int) bool { return int(patches[i].row) >= end })
			if part, err = r.patched(both, part, start, source, patches[:count]); err != nil {
				return nil, err
			}
			patches = patches[count:]
		}
		if edit.deleted != nil && edit.deleted[start/64:vector.Words(end)].Any() {
			kept := mask.Full(part.Len)
			kept.AndNot(edit.deleted[start/64 : vector.Words(end)])
			part = selector.Select(&vector.Batch{Len: part.Len, Cols: []vector.Vector{part}}, kept.Rows(r.scratch.Rows(vector.BatchSize+64))).Cols[0]
		}
		if err := builder.Append(&part); err != nil {
			return nil, err
		}
	}
	col, err := builder.Finish(nil)
	if err != nil {
		return nil, err
	}
	kept, err := r.disk.KeepInTable(&vector.Chunk{Len: col.Len, Cols: []*vector.Column{col}})
	if err != nil {
		return nil, err
	}
	return kept.Cols[0], nil
}

// patched returns the rows from start on with their new values. It puts old and new in both, and picks from that.
func (r *rewriter) patched(both *vector.ChunkBuilder, old vector.Vector, start, source int, patches []patch) (vector.Vector, error) {
	both.Reset()
	add := func(v vector.Vector) error { return both.Append(&vector.Batch{Len: v.Len, Cols: []vector.Vector{v}}) }
	rows, from := make([]uint32, old.Len), make([]uint32, 0, len(patches))
	for i := range rows {
		rows[i] = uint32(i)
	}
	err := add(old)
	for i := 0; i < len(patches) && err == nil; i++ {
		p := patches[i]
		rows[int(p.row)-start], from = uint32(old.Len+i), append(from, uint32(p.at))
		if i+1 == len(patches) || patches[i+1].run != p.run {
			err, from = add(r.Updated[p.run][source].Pick(from)), from[:0]
		}
	}
	if err != nil {
		return old, err
	}
	return both.Vectors()[0].Pick(rows), nil
}
