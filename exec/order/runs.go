package order

import (
	"slices"
	"sort"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// runs is the rows of a sort that outgrew memory, as sorted runs that may lie on disk, cut into slices.
type runs struct {
	arena  *vector.Arena
	disk   *spill.Writer
	block  vector.Block
	slices vector.Spans
	// heads has the first row of each slice, and then its run's number, which settles ties.
	heads    *vector.ChunkBuilder
	count    int64
	numbered vector.Batch
	buf      *vector.Buffer

	merger   *Sorter  // of the slices that have been loaded
	waiting  []uint32 // the other slices, in the order of their heads
	unplaced []uint32 // the merger's rows that some waiting row may come before
	left     int64
	reader   *vector.SpanReader
}

func (s *Sorter) numberedTypes() []vector.Type {
	return append(slices.Clip(s.Types), vector.BigIntType)
}

func (r *runs) withNumber(batch *vector.Batch, run vector.Value) *vector.Batch {
	r.numbered.Len = batch.Len
	r.numbered.Cols = append(append(r.numbered.Cols[:0], batch.Cols...), *r.buf.Repeat(vector.BigIntType, run, batch.Len))
	return &r.numbered
}

func (r *runs) close() {
	r.reader.Close()
	r.block.Release()
	r.disk.Close()
	r.arena.Close()
}

func (s *Sorter) endRun() error {
	const slicesInRun, leastRows = 512, 16
	budget := s.arena.Budget()
	if s.runs == nil {
		arena := vector.NewArena(budget)
		s.runs = &runs{
			arena: arena, disk: spill.NewWriter(arena), heads: vector.NewChunkBuilder(arena, s.numberedTypes(), vector.Transient),
			buf: arena.Buffer(), reader: vector.NewSpanReader(budget, nil),
		}
	}
	if err := s.sortHeld(); err != nil {
		return err
	}
	work := vector.NewArena(budget)
	defer work.Close()
	builder, sliceRows := vector.NewChunkBuilder(work, s.Types, vector.Transient), max(len(s.rows)/slicesInRun, leastRows)
	err := rdd.Drain(rdd.ReaderFunc(s.nextHeld), func(batch *vector.Batch) error {
		if err := builder.Append(batch); err != nil || !builder.Full() && len(s.rows) > 0 {
			return err
		}
		return s.runs.write(builder, sliceRows)
	})
	s.held.Reset()
	s.runs.count++
	return err
}

func (r *runs) write(builder *vector.ChunkBuilder, sliceRows int) error {
	var slicer vector.Slicer
	var offsets []int32
	cols, rows := builder.Vectors(), builder.Len()
	for row := 0; row < rows; row += sliceRows {
		offsets = append(offsets, int32(row))
		if err := r.heads.Append(r.withNumber(slicer.Slice(cols, row, row+1), vector.IntValue(r.count))); err != nil {
			return err
		}
	}
	chunk, err := builder.Finish(nil)
	if err != nil {
		return err
	}
	segment, err := r.disk.Keep(vector.Segment{Chunk: chunk, Offsets: append(offsets, int32(rows))})
	if err != nil {
		return err
	}
	r.block.Segments = append(r.block.Segments, segment)
	for i, start := range offsets {
		r.slices = append(r.slices, vector.Span{Segment: &segment, Start: int(start), End: int(segment.Offsets[i+1])})
	}
	return nil
}

func (r *runs) startMerging(s *Sorter) (err error) {
	s.free()
	r.left = s.Limit
	keys := append(slices.Clip(s.Keys), Key{Column: len(s.Types)})
	r.merger = NewSorter(r.arena, Spec{Types: s.numberedTypes(), Keys: keys, Limit: NoLimit}, s.share, s.pause)
	r.waiting, err = Sort(r.arena, r.heads.Vectors(), r.heads.Len(), keys, r.heads.Len(), s.pause)
	return err
}

// next loads slices in the order of their first rows. Once those are sorted,
// every row up to the first of the next slice is in its place. So merging needs
// no comparison of rows but the sort's own.
func (r *runs) next() (*vector.Batch, error) {
	m := r.merger
	for len(m.rows) == 0 && len(r.waiting) > 0 && r.left > 0 {
		heads := r.heads.Vectors()
		if err := r.load(&heads[len(heads)-1]); err != nil {
			return nil, err
		}
		if err := m.sortHeld(); err != nil {
			return nil, err
		}
		placed := sort.Search(len(m.rows), func(i int) bool {
			return len(r.waiting) > 0 && compareRows(m.Keys, m.cols.Cols, int(m.rows[i]), heads, int(r.waiting[0])) > 0
		})
		m.rows, r.unplaced = m.rows[:min(int64(placed), r.left)], m.rows[placed:]
		r.left -= int64(len(m.rows))
	}
	batch, err := m.nextHeld()
	if batch != nil {
		batch.Cols = batch.Cols[:len(batch.Cols)-1]
	}
	return batch, err
}

// load has the merger hold its unplaced rows and several times as many new ones, if they fit.
func (r *runs) load(numbers *vector.Vector) error {
	const rowsInCache, growth = 64 << 10, 8
	m := r.merger
	err := m.holdOnly(r.unplaced)
	before := m.held.Len()
	for ; err == nil && len(r.waiting) > 0; r.waiting = r.waiting[1:] {
		if held := m.held.Len(); held > before+before/4 && (m.isFull() || held > max(growth*before, rowsInCache)) {
			break
		}
		slice := int(r.waiting[0])
		r.reader.Reset(r.slices[slice:][:1])
		err = rdd.Drain(r.reader, func(batch *vector.Batch) error { return m.held.Append(r.withNumber(batch, numbers.Value(slice))) })
	}
	return err
}
