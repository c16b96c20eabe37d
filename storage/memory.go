package storage

import (
	"encoding/gob"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("storage.memory", &memorySource{}) }

// memoryChunk is a chunk that a catalog holds. Each version that lists it has a
// reference, and so has each read under way.
type memoryChunk struct {
	catalog *Catalog
	id      vector.ChunkID
	data    *vector.Chunk
	refs    atomic.Int64
}

// memorySource reads a memoryChunk. Only ID and Rows are encoded, so a decoded
// source has no chunk, and asks a server.
type memorySource struct {
	ID   vector.ChunkID
	Rows int

	chunk  *memoryChunk
	server ChunkServer
}

func heldChunk(chunk *Chunk) *memoryChunk {
	source, _ := chunk.Ref.Source.(*memorySource)
	return source.chunk
}

// hold retains data, and returns it as a new chunk with one reference.
func (c *Catalog) hold(data *vector.Chunk) *Chunk {
	data.Retain()
	held := &memoryChunk{catalog: c, data: &vector.Chunk{Len: data.Len, Cols: slices.Clone(data.Cols)}}
	held.refs.Store(1)
	c.mu.Lock()
	c.lastID++
	held.id = vector.ChunkID{c.idBase, c.lastID}
	c.chunks[held.id] = held
	c.mu.Unlock()

	summaries := make([]vector.Summary, len(data.Cols))
	for i, col := range data.Cols {
		summaries[i] = col.Summary
	}
	source := &memorySource{ID: held.id, Rows: data.Len, chunk: held}
	return &Chunk{Ref: ChunkRef{ID: held.id, Rows: data.Len, Source: source}, Summaries: summaries}
}

func (c *Catalog) releaseChunks(chunks []*Chunk) {
	var dead []*memoryChunk
	for _, chunk := range chunks {
		if held := heldChunk(chunk); held.refs.Add(-1) == 0 {
			dead = append(dead, held)
		}
	}
	if dead != nil {
		c.free(dead...)
	}
}

func (c *Catalog) free(dead ...*memoryChunk) {
	ids := make([]vector.ChunkID, len(dead))
	for i, held := range dead {
		ids[i] = held.id
		held.data.Release()
	}
	c.mu.Lock()
	for _, id := range ids {
		delete(c.chunks, id)
	}
	c.mu.Unlock()
	if c.options.ChunksFreed != nil {
		c.options.ChunksFreed(ids)
	}
}

// column returns a retained column. A task of a cancelled query may outlive the
// query's version, so a freed chunk is an error here rather than a crash.
func (m *memoryChunk) column(index int) (*vector.Column, error) {
	if index < 0 || index >= len(m.data.Cols) {
		return nil, fmt.Errorf("storage: chunk %x has no column %d", m.id, index)
	}
	for {
		refs := m.refs.Load()
		if refs == 0 {
			return nil, errFreed(m.id)
		}
		if m.refs.CompareAndSwap(refs, refs+1) {
			break
		}
	}
	col := m.data.Cols[index]
	col.Retain()
	if m.refs.Add(-1) == 0 {
		m.catalog.free(m)
	}
	return col, nil
}

func errFreed(id vector.ChunkID) error { return fmt.Errorf("storage: no table holds chunk %x", id) }

func (s *memorySource) Resident() bool { return s.chunk != nil }

func (s *memorySource) ReadColumn(budget *vector.Budget, index int, _ vector.Field, use vector.Use) (*vector.Column, error) {
	if s.chunk != nil {
		return s.chunk.column(index)
	}
	if s.server == nil {
		return nil, fmt.Errorf("storage: chunk %x was decoded, but not attached to a server", s.ID)
	}
	data, err := s.server.FetchColumn(s.ID, index)
	if err != nil {
		return nil, err
	}
	chunk, err := vector.DecodeChunk(budget, data, use)
	if err != nil {
		return nil, err
	}
	if len(chunk.Cols) != 1 || chunk.Len != s.Rows {
		chunk.Release()
		return nil, fmt.Errorf("storage: asked for a column of %d rows, and got %d columns of %d", s.Rows, len(chunk.Cols), chunk.Len)
	}
	return chunk.Cols[0], nil
}

// ChunkServer gives executors the columns of tables in the driver's memory.
type ChunkServer interface {
	// FetchColumn returns column index of a chunk, encoded as a [vector.Chunk] of one column.
	FetchColumn(id vector.ChunkID, index int) ([]byte, error)
}

// Attach tells a decoded reference where to fetch its columns. It does nothing
// to a reference that can already reach them.
func (r *ChunkRef) Attach(server ChunkServer) {
	if source, ok := r.Source.(*memorySource); ok && source.chunk == nil {
		r.Source = &memorySource{ID: source.ID, Rows: source.Rows, server: server}
	}
}

// FetchColumn implements [ChunkServer], for every chunk that some version still lists.
func (c *Catalog) FetchColumn(id vector.ChunkID, index int) ([]byte, error) {
	c.mu.RLock()
	held := c.chunks[id]
	c.mu.RUnlock()
	if held == nil {
		return nil, errFreed(id)
	}
	col, err := held.column(index)
	if err != nil {
		return nil, err
	}
	defer col.Release()
	return (&vector.Chunk{Len: col.Len, Cols: []*vector.Column{col}}).Encode()
}
