package vector

import "github.com/volleysql/volley/vector/kernel"

// BatchSize is the most rows in a batch: few enough that an operator's vectors stay in cache.
const BatchSize = 2048

// Batch is a run of rows, between one and BatchSize. It may have no columns.
type Batch struct {
	Len  int
	Cols []Vector
}

// Selector picks rows out of batches without touching their values: it only
// composes row numbers, once for all the columns that share them.
type Selector struct {
	arena   *Arena
	buffers []*Buffer
	sources []*uint32
	batch   Batch
}

// NewSelector returns a selector whose scratch space comes from arena.
func NewSelector(arena *Arena) *Selector { return &Selector{arena: arena} }

// Select returns the given rows of in, which may repeat. The result borrows
// from in and rows, and lasts until the next call.
func (s *Selector) Select(in *Batch, rows []uint32) *Batch {
	s.batch.Len = len(rows)
	s.batch.Cols = append(s.batch.Cols[:0], in.Cols...)
	s.sources = s.sources[:0]
	for i := range s.batch.Cols {
		col := &s.batch.Cols[i]
		col.Len = len(rows)
		if col.Rows == nil {
			col.Rows = rows
		} else {
			col.Rows = s.compose(col.Rows, rows)
		}
	}
	return &s.batch
}

func (s *Selector) compose(source, rows []uint32) []uint32 {
	for i, seen := range s.sources {
		if seen == &source[0] {
			return s.buffers[i].Rows(len(rows))
		}
	}
	if len(s.sources) == len(s.buffers) {
		s.buffers = append(s.buffers, s.arena.Buffer())
	}
	composed := s.buffers[len(s.sources)].Rows(len(rows))
	s.sources = append(s.sources, &source[0])
	kernel.GatherRows(composed, source, rows)
	return composed
}

// Slicer cuts batches out of longer vectors.
type Slicer struct {
	masks []Mask
	batch Batch
}

// Slice returns rows start to end of cols, as [Vector.Slice] does. The result lasts until the next call.
func (s *Slicer) Slice(cols []Vector, start, end int) *Batch {
	if len(s.masks) < len(cols) {
		s.masks = make([]Mask, len(cols))
	}
	s.batch.Len, s.batch.Cols = end-start, s.batch.Cols[:0]
	for i := range cols {
		s.batch.Cols = append(s.batch.Cols, cols[i].Slice(start, end, &s.masks[i]))
	}
	return &s.batch
}

var ascending = func() (rows [BatchSize]uint32) {
	for i := range rows {
		rows[i] = uint32(i)
	}
	return rows
}()

// AllRows returns the row numbers below n, which must not be written.
func AllRows(n int) []uint32 { return ascending[:n] }
