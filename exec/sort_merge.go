package exec

import (
	"sort"

	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// sortedRuns is the rows of a sort that outgrew memory, as sorted runs on disk, cut into slices.
type sortedRuns struct {
	disk   *spill.Writer
	block  vector.Block
	slices vector.Spans
	// heads has the first row of each slice.
	heads *vector.ChunkBuilder
}

// SortBytes returns how much memory sorting some rows takes, if a builder holds them in so many bytes.
func SortBytes(rows, bytes float64) float64 {
	const perRow, growth = 24, 4 // a builder doubles, and merging needs a second one
	return growth*bytes + perRow*rows
}

func (r *sortReader) isFull() bool {
	const mostBytes = 4 << 30 // keeps a column's text within what one vector holds
	share := min(r.task.Arena().Budget().TaskShare(), mostBytes)
	return r.held.Len() > vector.BatchSize && SortBytes(float64(r.held.Len()), float64(r.held.Bytes())) > float64(share)
}

func (r *sortReader) spillRun() error {
	const slicesInRun, leastRows = 512, 16
	arena := r.task.Arena()
	if r.runs == nil {
		r.runs = &sortedRuns{disk: spill.NewWriter(arena), heads: vector.NewChunkBuilder(arena, r.Types, vector.Transient)}
		r.task.Defer(r.runs.block.Release)
		r.task.Defer(r.runs.disk.Close)
	}
	if err := r.sort(); err != nil {
		return err
	}
	work := vector.NewArena(arena.Budget())
	defer work.Close()
	builder, sliceRows := vector.NewChunkBuilder(work, r.Types, vector.Transient), max(len(r.rows)/slicesInRun, leastRows)
	err := rdd.Drain(r, func(batch *vector.Batch) error {
		if err := builder.Append(batch); err != nil || !builder.Full() && len(r.rows) > 0 {
			return err
		}
		return r.runs.write(builder, sliceRows)
	})
	r.held.Reset()
	return err
}

func (s *sortedRuns) write(builder *vector.ChunkBuilder, sliceRows int) error {
	var slicer vector.Slicer
	var offsets []int32
	cols, rows := builder.Vectors(), builder.Len()
	for row := 0; row < rows; row += sliceRows {
		offsets = append(offsets, int32(row))
		if err := s.heads.Append(slicer.Slice(cols, row, row+1)); err != nil {
			return err
		}
	}
	chunk, err := builder.Finish(nil)
	if err != nil {
		return err
	}
	segment, err := s.disk.Write(vector.Segment{Chunk: chunk, Offsets: append(offsets, int32(rows))})
	if err != nil {
		return err
	}
	s.block.Segments = append(s.block.Segments, segment)
	for i, start := range offsets {
		s.slices = append(s.slices, vector.Span{Segment: &segment, Start: int(start), End: int(segment.Offsets[i+1])})
	}
	return nil
}

// merge loads the slices in the order of their first rows, as many as fit. Once
// those are sorted, every row up to the first of the next slice is in its place.
// So merging needs no comparison of rows but the sort's own.
func (r *sortReader) merge() (rdd.BatchReader, error) {
	if err := r.spillRun(); err != nil {
		return nil, err
	}
	heads, count := r.runs.heads.Vectors(), r.runs.heads.Len()
	waiting, err := order.Sort(r.task.Arena(), heads, count, r.Keys, count, r.task.Yield)
	slice, left := readSpans(r.task, nil), r.Limit
	var unplaced []uint32
	return readerFunc(func() (*vector.Batch, error) {
		for len(r.rows) == 0 && len(waiting) > 0 && left > 0 {
			if err := r.holdOnly(unplaced); err != nil {
				return nil, err
			}
			for before := r.held.Len(); len(waiting) > 0 && (!r.isFull() || r.held.Len() < before+before/4+1); waiting = waiting[1:] {
				slice.Reset(r.runs.slices[waiting[0]:][:1])
				if err := rdd.Drain(slice, r.held.Append); err != nil {
					return nil, err
				}
			}
			if err := r.sort(); err != nil {
				return nil, err
			}
			placed := sort.Search(len(r.rows), func(i int) bool {
				return len(waiting) > 0 && order.Compare(r.Keys, r.cols.Cols, int(r.rows[i]), heads, int(waiting[0])) > 0
			})
			r.rows, unplaced = r.rows[:min(int64(placed), left)], r.rows[placed:]
			left -= int64(len(r.rows))
		}
		return r.Next()
	}), err
}
