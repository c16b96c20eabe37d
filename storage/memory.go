package storage

import (
	"encoding/gob"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("storage.held", &heldSource{}) }

// heldChunk is a chunk that a catalog holds. Each version that lists it has a
// reference, and so has each read under way.
type heldChunk struct {
	catalog *Catalog
	id      vector.ChunkID
	schema  vector.Schema
	// Either data or file has the rows.
	data *vector.Chunk
	file *File
	refs atomic.Int64

	mu      sync.Mutex
	indexes []*keyIndex // built as writes need them
}

// heldSource reads a heldChunk. Only the exported fields are encoded, so a
// decoded source has no chunk, and asks a server.
type heldSource struct {
	ID   vector.ChunkID
	Rows int
	// Width is the number of stored columns. The one after them is made up: see [Table.Numbered].
	Width int

	chunk  *heldChunk
	server ChunkServer
}

func held(chunk *Chunk) *heldChunk {
	source, _ := chunk.Ref.Source.(*heldSource)
	return source.chunk
}

// hold retains data, and returns it as a new chunk with one reference.
func (c *Catalog) hold(schema vector.Schema, data *vector.Chunk) *Chunk {
	data.Retain()
	summaries := make([]vector.Summary, len(data.Cols))
	for i, col := range data.Cols {
		summaries[i] = col.Summary
	}
	return c.register(&heldChunk{schema: schema, data: &vector.Chunk{Len: data.Len, Cols: slices.Clone(data.Cols)}}, data.Len, summaries)
}

// holdFile returns a file as a new chunk with one reference.
func (c *Catalog) holdFile(schema vector.Schema, file *File) *Chunk {
	return c.register(&heldChunk{schema: schema, file: file}, file.Rows, file.Summaries)
}

func (c *Catalog) register(h *heldChunk, rows int, summaries []vector.Summary) *Chunk {
	h.catalog = c
	h.refs.Store(1)
	c.mu.Lock()
	c.lastID++
	h.id = vector.ChunkID{c.idBase, c.lastID}
	c.chunks[h.id] = h
	c.mu.Unlock()
	source := &heldSource{ID: h.id, Rows: rows, Width: len(h.schema), chunk: h}
	return &Chunk{Ref: ChunkRef{ID: h.id, Rows: rows, Source: source}, Summaries: summaries}
}

func (c *Catalog) releaseChunks(chunks []*Chunk) {
	var dead []*heldChunk
	for _, chunk := range chunks {
		if h := held(chunk); h.refs.Add(-1) == 0 {
			dead = append(dead, h)
		}
	}
	if dead != nil {
		c.free(dead...)
	}
}

func (c *Catalog) free(dead ...*heldChunk) {
	ids := make([]vector.ChunkID, len(dead))
	for i, h := range dead {
		if ids[i] = h.id; h.data != nil {
			h.data.Release()
		}
		for _, index := range h.indexes {
			index.release()
		}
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

// column returns a retained column in memory. A task of a cancelled query may outlive
// the query's version, so a freed chunk is an error here rather than a crash.
func (h *heldChunk) column(budget *vector.Budget, index int, use vector.Use) (*vector.Column, error) {
	if index < 0 || index >= len(h.schema) {
		return nil, fmt.Errorf("storage: chunk %x has no column %d", h.id, index)
	}
	for {
		refs := h.refs.Load()
		if refs == 0 {
			return nil, errFreed(h.id)
		}
		if h.refs.CompareAndSwap(refs, refs+1) {
			break
		}
	}
	defer func() {
		if h.refs.Add(-1) == 0 {
			h.catalog.free(h)
		}
	}()
	if h.file != nil {
		return h.file.ReadColumn(budget, index, h.schema[index].Type, use)
	}
	return h.data.Cols[index].Load(budget)
}

// load returns some columns of a chunk, or all for nil, in memory. The caller releases them.
func load(chunk *Chunk, columns []int) (*vector.Chunk, error) {
	h, loaded := held(chunk), &vector.Chunk{Len: chunk.Ref.Rows}
	for i := 0; i < len(columns) || columns == nil && i < len(h.schema); i++ {
		index := i
		if columns != nil {
			index = columns[i]
		}
		col, err := h.column(h.catalog.options.Budget, index, vector.Lasting)
		if err != nil {
			loaded.Release()
			return nil, err
		}
		loaded.Cols = append(loaded.Cols, col)
	}
	return loaded, nil
}

func errFreed(id vector.ChunkID) error { return fmt.Errorf("storage: no table holds chunk %x", id) }

func (s *heldSource) Resident() bool { return s.chunk != nil && s.chunk.file == nil }

func (s *heldSource) ReadColumn(budget *vector.Budget, index int, _ vector.Field, use vector.Use) (*vector.Column, error) {
	if index == s.Width {
		return rowIDs(budget, s.ID, s.Rows)
	}
	if s.chunk != nil {
		return s.chunk.column(budget, index, use)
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

// ChunkServer gives executors the columns of the tables that the driver's catalog holds.
type ChunkServer interface {
	// FetchColumn returns column index of a chunk, encoded as a [vector.Chunk] of one column.
	FetchColumn(id vector.ChunkID, index int) ([]byte, error)
}

// Attach tells a decoded reference where to fetch its columns. It does nothing
// to a reference that can already reach them.
func (r *ChunkRef) Attach(server ChunkServer) {
	if source, ok := r.Source.(*heldSource); ok && source.chunk == nil {
		r.Source = &heldSource{ID: source.ID, Rows: source.Rows, Width: source.Width, server: server}
	}
}

// FetchColumn implements [ChunkServer], for every chunk that some version still lists.
func (c *Catalog) FetchColumn(id vector.ChunkID, index int) ([]byte, error) {
	c.mu.RLock()
	h := c.chunks[id]
	c.mu.RUnlock()
	if h == nil {
		return nil, errFreed(id)
	}
	col, err := h.column(c.options.Budget, index, vector.Transient)
	if err != nil {
		return nil, err
	}
	defer col.Release()
	return (&vector.Chunk{Len: col.Len, Cols: []*vector.Column{col}}).Encode()
}
