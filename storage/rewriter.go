package storage

import (
	"cmp"
	"slices"
	"sort"

	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// rewriter makes a Change in one chunk after another.
type rewriter struct {
	*Change
	deletes                    bool
	arena                      *vector.Arena
	disk                       *spill.Writer
	old, new, sources, targets *vector.Buffer
}

func newRewriter(c *Change, deletes bool) *rewriter {
	arena := vector.NewArena(c.arena.Budget())
	return &rewriter{
		Change: c, deletes: deletes, arena: arena, disk: spill.NewWriter(arena),
		old: arena.Buffer(), new: arena.Buffer(), sources: arena.Buffer(), targets: arena.Buffer(),
	}
}

func (r *rewriter) close() {
	r.disk.Close()
	r.arena.Close()
}

func (r *rewriter) rewrite(edit *chunkEdit) error {
	chunk, patches, deleted := edit.now()[0], edit.patches, edit.deleted
	if edit.patches = nil; !r.deletes {
		deleted = nil
	}
	slices.SortFunc(patches, func(a, b patch) int { return cmp.Compare(a.row, b.row) })
	differing, columns, err := r.compare(chunk, patches)
	if edit.differing += differing; err != nil || differing == 0 && deleted == nil {
		return err
	}
	old, data := held(chunk), &vector.Chunk{Len: chunk.Ref.Rows - deleted.Count()}
	defer data.Release()
	for i := 0; i < len(r.table.Schema) && data.Len > 0; i++ {
		var col *vector.Column
		if deleted == nil && old.data != nil && !slices.Contains(columns, i) {
			col = old.data.Cols[i]
			col.Retain()
		} else if col, err = r.keep(r.column(chunk, i, patches, deleted)); err != nil {
			return err
		}
		data.Cols = append(data.Cols, col)
	}
	next := r.table.next(nil)
	if data.Len > 0 {
		next.add(data)
	}
	if deleted == nil {
		held(next.Chunks[0]).inheritIndexes(old, columns)
	}
	edit.rewritten.Release()
	edit.rewritten = next
	return nil
}

// keep takes over a new column, and may move it to disk.
func (r *rewriter) keep(col *vector.Column, err error) (*vector.Column, error) {
	if err != nil {
		return nil, err
	}
	kept, err := r.disk.KeepInTable(&vector.Chunk{Len: col.Len, Cols: []*vector.Column{col}})
	if err != nil {
		return nil, err
	}
	return kept.Cols[0], nil
}

// compare checks the new values, and returns how many rows and which columns they change.
func (r *rewriter) compare(chunk *Chunk, patches []patch) (rows int, columns []int, err error) {
	if len(patches) == 0 {
		return 0, nil, nil
	}
	differs := make(vector.Bitmap, vector.Words(chunk.Ref.Rows))
	for i, column := range r.columns {
		changed, err := r.compareColumn(chunk, i, patches, differs)
		if err != nil {
			return 0, nil, err
		}
		if changed {
			columns = append(columns, column)
		}
	}
	return differs.Count(), columns, nil
}

func (r *rewriter) compareColumn(chunk *Chunk, which int, patches []patch, differs vector.Bitmap) (changed bool, err error) {
	column := r.columns[which]
	loaded, err := load(chunk, []int{column})
	if err != nil {
		return false, err
	}
	defer loaded.Release()
	err = r.eachRun(patches, 1+which, func(values vector.Vector, of []patch) error {
		rows := r.targets.Rows(len(of))
		for i, p := range of {
			rows[i] = uint32(p.row)
		}
		old := loaded.Cols[0].Pick(rows)
		same := r.sameRows(r.old.Flatten(&old), r.new.Flatten(&values))
		checked := values.Valid != nil || values.Lane() == vector.TextLane
		for i, row := range rows {
			if same.Get(i) {
				continue
			}
			if differs.Set(int(row)); checked {
				if err := r.table.checkValue(column, values.Value(i)); err != nil {
					return err
				}
			}
			changed = true
		}
		return nil
	})
	return changed, err
}

// sameRows returns the rows in which two flat vectors have equal values, or both have NULL.
func (r *rewriter) sameRows(a, b *vector.Vector) vector.Bitmap {
	same := r.targets.Mask.Full(a.Len)
	if a.Form == vector.I64 && b.Form == vector.I64 && a.Valid == nil && b.Valid == nil {
		kernel.EqualMask(same, vector.Values[int64](a), vector.Values[int64](b), false)
		return same
	}
	for i := range a.Len {
		if a.Value(i).Compare(b.Value(i)) != 0 {
			same.Clear(i)
		}
	}
	return same
}

// column returns a column of a chunk with patches made and rows deleted.
func (r *rewriter) column(chunk *Chunk, index int, patches []patch, deleted vector.Bitmap) (*vector.Column, error) {
	loaded, err := load(chunk, []int{index})
	if err != nil {
		return nil, err
	}
	defer loaded.Release()
	arena := vector.NewArena(r.arena.Budget())
	defer arena.Close()
	old, source := loaded.Cols[0], 1+slices.Index(r.columns, index)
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
		if deleted != nil && deleted[start/64:vector.Words(end)].Any() {
			kept := mask.Full(part.Len)
			kept.AndNot(deleted[start/64 : vector.Words(end)])
			part = selector.Select(&vector.Batch{Len: part.Len, Cols: []vector.Vector{part}}, kept.Rows(r.old.Rows(vector.BatchSize+64))).Cols[0]
		}
		if err := builder.Append(&part); err != nil {
			return nil, err
		}
	}
	return builder.Finish(nil)
}

// patched returns the rows from start on with their new values. It puts old and new in both, and picks from that.
func (r *rewriter) patched(both *vector.ChunkBuilder, old vector.Vector, start, source int, patches []patch) (vector.Vector, error) {
	both.Reset()
	add := func(v vector.Vector, _ []patch) error {
		return both.Append(&vector.Batch{Len: v.Len, Cols: []vector.Vector{v}})
	}
	rows := r.targets.Rows(old.Len)
	copy(rows, vector.AllRows(old.Len))
	for i, p := range patches {
		rows[int(p.row)-start] = uint32(old.Len + i)
	}
	if err := add(old, nil); err != nil {
		return old, err
	}
	if err := r.eachRun(patches, source, add); err != nil {
		return old, err
	}
	return both.Vectors()[0].Pick(rows), nil
}

// eachRun visits the new values of one column, a batch at most at a time, with the patches that they are for.
func (r *rewriter) eachRun(patches []patch, source int, visit func(values vector.Vector, of []patch) error) error {
	for len(patches) > 0 {
		from := r.sources.Rows(vector.BatchSize)[:0]
		for _, p := range patches[:min(len(patches), vector.BatchSize)] {
			if p.run != patches[0].run {
				break
			}
			from = append(from, uint32(p.at))
		}
		if err := visit(r.runs[patches[0].run][source].Pick(from), patches[:len(from)]); err != nil {
			return err
		}
		patches = patches[len(from):]
	}
	return nil
}
