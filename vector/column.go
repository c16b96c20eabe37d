package vector

import "sync/atomic"

// ChunkRows is the usual number of rows in a chunk.
const ChunkRows = 128 << 10

// Column is an immutable vector that owns its memory, with no Rows. It starts
// with one reference.
type Column struct {
	Vector
	Type    Type
	Summary Summary

	budget *Budget
	memory []byte
	holder holder
	// owner, in place of memory, is the column whose memory this one lies in.
	owner *Column
	// spilled, in place of either, has the rows. Only Len is then set in Vector.
	spilled Spilled
	refs    atomic.Int32
}

func newColumn(t Type, budget *Budget, memory []byte, h holder) *Column {
	c := &Column{Type: t, budget: budget, memory: memory, holder: h}
	budget.held[h].Add(c.Bytes())
	c.Retain()
	return c
}

// MarkCached notes that a new column, which nobody else holds yet, will be given up when memory is short.
func (c *Column) MarkCached() {
	if c.memory != nil {
		c.budget.held[c.holder].Add(-c.Bytes())
		c.holder = byCache
		c.budget.held[byCache].Add(c.Bytes())
	}
}

// SpilledColumn returns a stand-in for a column whose rows are the one page of
// spilled. It takes over a reference to that. Only Load can read it.
func SpilledColumn(like *Column, spilled Spilled) *Column {
	c := &Column{Vector: Vector{Len: like.Len}, Type: like.Type, Summary: like.Summary, spilled: spilled}
	c.Retain()
	return c
}

// InMemory reports whether the column can be read without Load.
func (c *Column) InMemory() bool { return c.spilled == nil }

// Load returns the column in memory, for the caller to release.
func (c *Column) Load(budget *Budget) (*Column, error) {
	if c.spilled == nil {
		c.Retain()
		return c, nil
	}
	chunk, _, err := c.spilled.Load(budget, 0)
	if err != nil {
		return nil, err
	}
	return chunk.Cols[0], nil
}

// Bytes returns the memory that the column holds.
func (c *Column) Bytes() int64 { return int64(cap(c.memory)) }

// Retain adds a reference.
func (c *Column) Retain() { c.refs.Add(1) }

// Shared reports whether the column has more than one reference.
func (c *Column) Shared() bool { return c.refs.Load() > 1 }

// Release drops a reference, and frees the memory with the last one.
func (c *Column) Release() {
	switch refs := c.refs.Add(-1); {
	case refs > 0:
	case refs < 0:
		panic("vector: a column was released twice")
	case c.spilled != nil:
		c.spilled.Release()
	case c.owner != nil:
		c.owner.Release()
	default:
		c.budget.held[c.holder].Add(-c.Bytes())
		c.budget.Free(c.memory)
	}
}

// Chunk is a run of rows in stored columns. It may have no columns.
type Chunk struct {
	Len  int
	Cols []*Column
}

// Vectors returns a view of each column.
func (c *Chunk) Vectors() []Vector {
	vectors := make([]Vector, len(c.Cols))
	for i, col := range c.Cols {
		vectors[i] = col.Vector
	}
	return vectors
}

// Bytes returns the memory that the chunk's columns hold.
func (c *Chunk) Bytes() (n int64) {
	for _, col := range c.Cols {
		n += col.Bytes()
	}
	return n
}

// Retain adds a reference to each column.
func (c *Chunk) Retain() {
	for _, col := range c.Cols {
		col.Retain()
	}
}

// Release drops a reference to each column.
func (c *Chunk) Release() {
	for _, col := range c.Cols {
		col.Release()
	}
}

// ChunkBuilder collects batches into chunks.
type ChunkBuilder struct {
	cols []*Builder
	rows int
}

// NewChunkBuilder returns a builder of chunks with the given column types.
func NewChunkBuilder(arena *Arena, types []Type, use Use) *ChunkBuilder {
	b := &ChunkBuilder{cols: make([]*Builder, len(types))}
	for i, t := range types {
		b.cols[i] = NewBuilder(arena, t, use)
	}
	return b
}

// Len returns the rows appended since the last Finish.
func (b *ChunkBuilder) Len() int { return b.rows }

// Full reports whether the chunk should be finished before another batch is appended.
func (b *ChunkBuilder) Full() bool {
	return b.rows > ChunkRows-BatchSize || b.rows > 0 && len(b.cols) > 0 && b.Bytes() > b.cols[0].arena.budget.ChunkBytes(b.cols[0].use)
}

// Bytes returns about how much memory the rows so far take.
func (b *ChunkBuilder) Bytes() (n int64) {
	for _, col := range b.cols {
		n += int64(8*len(col.words) + 16*len(col.wide) + 4*len(col.offsets) + len(col.text))
		if col.dict != nil {
			n += int64(len(col.dict.text))
		}
	}
	return n
}

// Append copies the rows of batch.
func (b *ChunkBuilder) Append(batch *Batch) error {
	for i, col := range b.cols {
		if err := col.Append(&batch.Cols[i]); err != nil {
			return err
		}
	}
	b.rows += batch.Len
	return nil
}

// Vectors returns a view of the rows so far, which lasts until the next change.
func (b *ChunkBuilder) Vectors() []Vector {
	vectors := make([]Vector, len(b.cols))
	for i, col := range b.cols {
		vectors[i] = col.Vector()
	}
	return vectors
}

// Reset drops the rows so far, and keeps their memory for the next ones.
func (b *ChunkBuilder) Reset() {
	b.rows = 0
	for _, col := range b.cols {
		col.Reset()
	}
}

// Free drops the rows so far, and gives their memory back.
func (b *ChunkBuilder) Free() {
	b.rows = 0
	for _, col := range b.cols {
		col.Free()
	}
}

// Finish returns the rows so far as a chunk, and resets the builder. order, if
// not nil, is the permutation to store them in.
func (b *ChunkBuilder) Finish(order []uint32) (*Chunk, error) {
	chunk := &Chunk{Len: b.rows, Cols: make([]*Column, 0, len(b.cols))}
	b.rows = 0
	for _, builder := range b.cols {
		col, err := builder.Finish(order)
		if err != nil {
			chunk.Release()
			return nil, err
		}
		chunk.Cols = append(chunk.Cols, col)
	}
	return chunk, nil
}
