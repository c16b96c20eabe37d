package vector

// ChunkID names a chunk of a table for as long as its contents stay the same.
type ChunkID [2]uint64

// ColumnKey names one decoded column of a chunk.
type ColumnKey struct {
	Chunk ChunkID
	Name  string
	Type  Type
}

// Block is the output of one map task: rows indexed by bucket. It is immutable.
type Block struct {
	Segments []Segment
	// Marks, if set, is one BIGINT column of bitmap words that belongs to no
	// bucket. Whoever reads any of the block gets all of it.
	Marks *Chunk
}

// Segment is a run of rows that are ordered by bucket.
type Segment struct {
	// Chunk has the rows, unless Spilled has.
	Chunk   *Chunk
	Spilled Spilled
	// Bucket b is rows Offsets[b] to Offsets[b+1].
	Offsets []int32
}

// Spilled is rows that lie on disk, in pages. It is immutable, and counted as a column is.
type Spilled interface {
	// Load returns the page that holds a row, for the caller to release, and the number of the page's first row.
	Load(budget *Budget, row int) (page *Chunk, first int, err error)
	// Summaries and Bytes are those of the rows as they were in memory.
	Summaries() []Summary
	Bytes() int64
	Retain()
	Release()
}

// Load is as for [Spilled]. A segment in memory is one page.
func (s *Segment) Load(budget *Budget, row int) (page *Chunk, first int, err error) {
	if s.Spilled != nil {
		return s.Spilled.Load(budget, row)
	}
	s.Chunk.Retain()
	return s.Chunk, 0, nil
}

// Summaries returns the summary of each column.
func (s *Segment) Summaries() []Summary {
	if s.Spilled != nil {
		return s.Spilled.Summaries()
	}
	summaries := make([]Summary, len(s.Chunk.Cols))
	for i, col := range s.Chunk.Cols {
		summaries[i] = col.Summary
	}
	return summaries
}

// counted is a *Chunk or a Spilled.
type counted interface {
	Bytes() int64
	Retain()
	Release()
}

func (s *Segment) rows() counted {
	if s.Spilled != nil {
		return s.Spilled
	}
	return s.Chunk
}

// Bytes returns the memory that the block's rows take, or would if none were on disk.
func (b *Block) Bytes() (n int64) {
	b.eachPart(func(part counted) { n += part.Bytes() })
	return n
}

// Retain adds a reference to each part of the block.
func (b *Block) Retain() { b.eachPart(counted.Retain) }

// Release drops a reference to each part of the block.
func (b *Block) Release() { b.eachPart(counted.Release) }

func (b *Block) eachPart(visit func(counted)) {
	for i := range b.Segments {
		visit(b.Segments[i].rows())
	}
	if b.Marks != nil {
		visit(b.Marks)
	}
}
