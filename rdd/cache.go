package rdd

import "github.com/volleysql/volley/vector"

// PartitionCache is the part of a task's context that keeps whole partitions.
type PartitionCache interface {
	// CachedPartition returns a partition from this executor or else from
	// another, pinned until the task ends.
	CachedPartition(id ID, part int) (chunks []*vector.Chunk, found bool)
	// CachePartition offers a partition to the cache, which owns the chunks from then on.
	CachePartition(id ID, part int, chunks []*vector.Chunk)
}

// Cache has the rows of its parent, and leaves each partition that is read to
// its end in the executor's cache. One that does not fit is computed every time.
type Cache struct {
	Base
	Parent RDD
	Types  []vector.Type
}

// NewCache returns a cache of parent, whose columns have the given types.
func NewCache(parent RDD, types []vector.Type) *Cache {
	return &Cache{Base: NewBase(), Parent: parent, Types: types}
}

// NumPartitions implements RDD.
func (c *Cache) NumPartitions() int { return c.Parent.NumPartitions() }

// Dependencies implements RDD.
func (c *Cache) Dependencies() []Dependency { return []Dependency{Narrow{Parent: c.Parent}} }

// Partitioner implements RDD.
func (c *Cache) Partitioner() *Partitioner { return c.Parent.Partitioner() }

// Compute implements RDD.
func (c *Cache) Compute(task TaskContext, part int) (BatchReader, error) {
	cache, ok := task.(PartitionCache)
	if !ok {
		return Open(task, c.Parent, part)
	}
	if chunks, found := cache.CachedPartition(c.ID(), part); found {
		return &chunkReader{task: task, chunks: chunks}, nil
	}
	input, err := Open(task, c.Parent, part)
	if err != nil {
		return nil, err
	}
	budget := task.Arena().Budget()
	r := &recorder{input: input, arena: vector.NewArena(budget), room: budget.Limit() / 4}
	r.builder = vector.NewChunkBuilder(r.arena, c.Types, vector.Lasting)
	r.keep = func(chunks []*vector.Chunk) { cache.CachePartition(c.ID(), part, chunks) }
	task.Defer(r.stop)
	return r, nil
}

// recorder passes batches on, and copies them for as long as there is room.
type recorder struct {
	input   BatchReader
	keep    func([]*vector.Chunk)
	arena   *vector.Arena
	builder *vector.ChunkBuilder // nil once recording has stopped
	chunks  []*vector.Chunk
	room    int64
}

func (r *recorder) Next() (*vector.Batch, error) {
	batch, err := r.input.Next()
	switch {
	case r.builder == nil:
	case err != nil:
		r.stop()
	case batch == nil:
		if r.builder.Len() == 0 || r.finishChunk() {
			r.keep(r.chunks)
			r.chunks = nil
		}
		r.stop()
	case r.builder.Append(batch) != nil, r.builder.Full() && !r.finishChunk():
		r.stop()
	}
	return batch, err
}

// finishChunk reports whether there was room for the rows so far.
func (r *recorder) finishChunk() bool {
	chunk, err := r.builder.Finish(nil)
	if err != nil {
		return false
	}
	r.chunks = append(r.chunks, chunk)
	r.room -= chunk.Bytes()
	return r.room >= 0
}

func (r *recorder) stop() {
	for _, chunk := range r.chunks {
		chunk.Release()
	}
	r.builder, r.chunks = nil, nil
	r.arena.Close()
}

type chunkReader struct {
	task   TaskContext
	chunks []*vector.Chunk
	cols   []vector.Vector
	row    int
	slicer vector.Slicer
}

func (r *chunkReader) Next() (*vector.Batch, error) {
	for len(r.chunks) > 0 && r.row == r.chunks[0].Len {
		r.chunks, r.row = r.chunks[1:], 0
	}
	if err := r.task.Yield(); err != nil || len(r.chunks) == 0 {
		return nil, err
	}
	if r.row == 0 {
		r.cols = r.chunks[0].Vectors()
	}
	start := r.row
	r.row = min(start+vector.BatchSize, r.chunks[0].Len)
	return r.slicer.Slice(r.cols, start, r.row), nil
}
