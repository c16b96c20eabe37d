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

// Segment is a chunk whose rows are ordered by bucket.
type Segment struct {
	Chunk *Chunk
	// Bucket b is rows Offsets[b] to Offsets[b+1].
	Offsets []int32
}

// Bytes returns the memory that the block holds.
func (b *Block) Bytes() (n int64) {
	b.eachChunk(func(c *Chunk) { n += c.Bytes() })
	return n
}

// Retain adds a reference to each of the block's columns.
func (b *Block) Retain() { b.eachChunk((*Chunk).Retain) }

// Release drops a reference to each of the block's columns.
func (b *Block) Release() { b.eachChunk((*Chunk).Release) }

func (b *Block) eachChunk(visit func(*Chunk)) {
	for _, segment := range b.Segments {
		visit(segment.Chunk)
	}
	if b.Marks != nil {
		visit(b.Marks)
	}
}
