package blockstore

import (
	"container/list"
	"slices"
	"sync"

	"github.com/volleysql/volley/vector"
)

// Key names something that a cache holds: a chunk of a table, of which it may
// hold any columns, or else a partition of an RDD.
type Key struct {
	Chunk     vector.ChunkID
	RDD       int64
	Partition int
}

// Cache keeps columns and partitions until memory is wanted for something else.
// It has no size of its own: hand [Cache.Evict] to [vector.Budget.OnPressure].
type Cache struct {
	report func(key Key, held bool)

	mu      sync.Mutex
	entries map[Key][]*entry // nil once closed
	recent  list.List        // of entries, the least recently used first
}

type entry struct {
	key    Key
	column vector.ColumnKey // zero for a partition
	chunks []*vector.Chunk  // for a column, one chunk of it alone
	place  *list.Element
}

// NewCache returns an empty cache. It calls report, with its lock held, when it
// comes to hold a key and when it stops holding it.
func NewCache(report func(key Key, held bool)) *Cache {
	return &Cache{report: report, entries: map[Key][]*entry{}}
}

// Column returns a column that the caller releases, or nil.
func (c *Cache) Column(key vector.ColumnKey) *vector.Column {
	if chunks, found := c.get(Key{Chunk: key.Chunk}, key); found {
		return chunks[0].Cols[0]
	}
	return nil
}

// PutColumn keeps a column, unless the cache has it already.
func (c *Cache) PutColumn(key vector.ColumnKey, column *vector.Column) {
	column.MarkCached()
	chunk := &vector.Chunk{Len: column.Len, Cols: []*vector.Column{column}}
	c.put(&entry{key: Key{Chunk: key.Chunk}, column: key, chunks: []*vector.Chunk{chunk}})
}

// Partition returns the chunks of a partition, each of which the caller releases.
func (c *Cache) Partition(key Key) (chunks []*vector.Chunk, found bool) {
	return c.get(key, vector.ColumnKey{})
}

// PutPartition keeps a partition, unless the cache has it already.
func (c *Cache) PutPartition(key Key, chunks []*vector.Chunk) {
	c.put(&entry{key: key, chunks: chunks})
}

func (c *Cache) find(key Key, column vector.ColumnKey) *entry {
	for _, e := range c.entries[key] {
		if e.column == column {
			return e
		}
	}
	return nil
}

func (c *Cache) get(key Key, column vector.ColumnKey) ([]*vector.Chunk, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.find(key, column)
	if e == nil {
		return nil, false
	}
	c.recent.MoveToBack(e.place)
	for _, chunk := range e.chunks {
		chunk.Retain()
	}
	return e.chunks, true
}

func (c *Cache) put(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || c.find(e.key, e.column) != nil {
		e.release()
		return
	}
	e.place = c.recent.PushBack(e)
	if c.entries[e.key] = append(c.entries[e.key], e); len(c.entries[e.key]) == 1 {
		c.report(e.key, true)
	}
}

// Evict drops the least recently used entries that nobody is reading, until it
// has freed the given bytes. It reports whether it freed any.
func (c *Cache) Evict(bytes int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	var freed int64
	for place := c.recent.Front(); place != nil && freed < bytes; {
		e, _ := place.Value.(*entry)
		place = place.Next()
		if !e.pinned() {
			freed += c.remove(e)
		}
	}
	return freed > 0
}

// Drop removes whatever is held under keys. Those who are reading it can go on.
func (c *Cache) Drop(keys []Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range keys {
		c.drop(key)
	}
}

// Close drops everything, and turns away whatever is put in later.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.entries {
		c.drop(key)
	}
	c.entries = nil
}

func (c *Cache) drop(key Key) {
	for len(c.entries[key]) > 0 {
		c.remove(c.entries[key][0])
	}
}

func (c *Cache) remove(e *entry) (bytes int64) {
	c.recent.Remove(e.place)
	c.entries[e.key] = slices.DeleteFunc(c.entries[e.key], func(other *entry) bool { return other == e })
	if len(c.entries[e.key]) == 0 {
		delete(c.entries, e.key)
		c.report(e.key, false)
	}
	return e.release()
}

func (e *entry) pinned() bool {
	return slices.ContainsFunc(e.chunks, func(chunk *vector.Chunk) bool {
		return slices.ContainsFunc(chunk.Cols, (*vector.Column).Shared)
	})
}

func (e *entry) release() (bytes int64) {
	for _, chunk := range e.chunks {
		bytes += chunk.Bytes()
		chunk.Release()
	}
	return bytes
}
