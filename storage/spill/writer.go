package spill

import (
	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/vector"
)

// Writer appends to one file, which it creates when first needed. It has to be closed.
type Writer struct {
	arena   *vector.Arena
	file    *file
	written int64
	pending []byte
}

// NewWriter returns a writer whose buffer comes from arena, and whose file goes in the folder of the arena's budget.
func NewWriter(arena *vector.Arena) *Writer { return &Writer{arena: arena} }

// Close ends writing. What was written stays until it is released.
func (w *Writer) Close() {
	if vector.Free(w.arena, w.pending); w.file != nil {
		w.file.Release()
	}
	*w = Writer{arena: w.arena}
}

// Keep takes over a segment that a query will need later. It returns it as it
// is while there is room, and otherwise on disk.
func (w *Writer) Keep(segment vector.Segment) (vector.Segment, error) {
	if !w.arena.Budget().Crowded(segment.Chunk.Bytes()) {
		return segment, nil
	}
	return w.Write(segment)
}

// Write takes over a segment, and returns it on disk. Pages end with buckets, so that reading one reads little else.
func (w *Writer) Write(segment vector.Segment) (vector.Segment, error) {
	const leastBytes, mostBytes = 4 << 10, 256 << 10
	chunk := segment.Chunk
	if len(chunk.Cols) == 0 || chunk.Len == 0 {
		return segment, nil
	}
	defer chunk.Release()
	rowsIn := func(bytes int64) int32 {
		return int32(min(bytes*int64(chunk.Len)/max(chunk.Bytes(), 1), int64(chunk.Len))) + 1
	}
	least, most := rowsIn(leastBytes), rowsIn(mostBytes)
	var ends []int32
	var start int32
	for _, end := range segment.Offsets[1:] {
		for end-start > most {
			start += most
			ends = append(ends, start)
		}
		if end > start && (end-start >= least || int(end) == chunk.Len) {
			start, ends = end, append(ends, end)
		}
	}
	written, err := w.writePages(chunk, ends)
	if err != nil {
		return vector.Segment{}, err
	}
	return vector.Segment{Spilled: written, Offsets: segment.Offsets}, nil
}

// KeepInTable takes over a chunk for a table. It returns it as it is while
// tables have room, and otherwise as WriteColumns does.
func (w *Writer) KeepInTable(chunk *vector.Chunk) (*vector.Chunk, error) {
	const leastBytes = 64 << 10
	if chunk.Bytes() < leastBytes || !w.arena.Budget().TablesCrowded() {
		return chunk, nil
	}
	return w.WriteColumns(chunk)
}

// WriteColumns takes over a chunk, and returns it with columns that only [vector.Column.Load] can read.
func (w *Writer) WriteColumns(chunk *vector.Chunk) (*vector.Chunk, error) {
	defer chunk.Release()
	onDisk := &vector.Chunk{Len: chunk.Len}
	for _, col := range chunk.Cols {
		written, err := w.writePages(&vector.Chunk{Len: chunk.Len, Cols: []*vector.Column{col}}, []int32{int32(chunk.Len)})
		if err != nil {
			onDisk.Release()
			return nil, err
		}
		onDisk.Cols = append(onDisk.Cols, vector.SpilledColumn(col, written))
	}
	return onDisk, nil
}

func (w *Writer) writePages(chunk *vector.Chunk, ends []int32) (_ *pages, err error) {
	const bufferSize = 512 << 10
	if w.file == nil {
		if w.file, err = createFile(w.arena.Budget().TempDir()); err != nil {
			return nil, err
		}
	}
	p := &pages{file: w.file, pager: vector.NewPager(chunk), bytes: chunk.Bytes(), index: make([]page, len(ends))}
	var first int32
	for i, end := range ends {
		before := len(w.pending)
		if w.pending, err = p.pager.AppendPage(w.arena, w.pending, chunk, int(first), int(end)); err != nil {
			return nil, err
		}
		data := w.pending[before:]
		p.index[i] = page{offset: w.written + int64(before), size: int64(len(data)), checksum: xxh3.Hash(data), first: first, end: end}
		if first = end; len(w.pending) >= bufferSize || i == len(ends)-1 {
			if _, err := w.file.handle.WriteAt(w.pending, w.written); err != nil {
				return nil, failure("write to", w.file.dir, err)
			}
			w.written, w.pending = w.written+int64(len(w.pending)), w.pending[:0]
		}
	}
	if cap(w.pending) > 2*bufferSize { // as it is after a whole column
		vector.Free(w.arena, w.pending)
		w.pending = nil
	}
	p.Retain()
	return p, nil
}
