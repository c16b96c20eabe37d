package storage

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

// Name is the full name of a table or a view. With no Table it is the name of a database.
type Name struct{ Database, Table string }

// Fold returns the spelling that all letter cases of a name share.
func Fold(name string) string { return strings.ToLower(name) }

// Folded returns n with both parts folded.
func (n Name) Folded() Name { return Name{Fold(n.Database), Fold(n.Table)} }

func (n Name) compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Database, other.Database), cmp.Compare(n.Table, other.Table))
}

// TemporaryPrefix starts the name of a database that needs no creating, and that no store keeps.
const TemporaryPrefix = "\x01"

// Temporary reports whether the name is in a database that starts with [TemporaryPrefix].
func (n Name) Temporary() bool { return strings.HasPrefix(n.Database, TemporaryPrefix) }

// Kind says what a name in the catalog stands for.
type Kind uint8

// The kinds.
const (
	BaseTable Kind = iota
	FileTable
	View
	Database
)

// Entry is what a name stands for. It never changes once it is in a catalog.
type Entry struct {
	Name Name // as it was written at creation
	Kind Kind
	// Table is set for a BaseTable.
	Table *Table
	// Path is the file, folder or glob of a FileTable. No store keeps such an entry.
	Path string
	// Query is the text of a View, and Columns, if set, renames its columns.
	// The tables that it names without a database are in Scope.
	Query   string
	Columns []string
	Scope   string
}

func (e *Entry) retain() {
	if e != nil && e.Table != nil {
		e.Table.Retain()
	}
}

func (e *Entry) release() {
	if e != nil {
		e.Table.Release()
	}
}

// Options is what a catalog needs from its owner.
type Options struct {
	// Budget pays for the chunks and indexes that the catalog makes.
	Budget *vector.Budget
	// ChunksFreed, if set, is told of chunks that will never be read again. Any
	// goroutine that releases a table may call it.
	ChunksFreed func(ids []vector.ChunkID)
	// Store, if set, keeps what is committed.
	Store Store
}

// DefaultDatabase is the database that every catalog has.
const DefaultDatabase = "main"

// Catalog maps names, in any letter case, to databases, tables and views. It is safe for concurrent use.
type Catalog struct {
	options Options
	idBase  uint64 // keeps chunk IDs apart from those of other catalogs
	locks   lockTable
	// publishing is held while the next state is made, so that readers in memory never wait for it.
	publishing sync.Mutex
	closed     bool

	mu     sync.RWMutex
	state  *state
	chunks map[vector.ChunkID]*heldChunk
	lastID uint64
}

// state is what was committed at one moment. It is counted, and holds a reference to each table and to its lease.
type state struct {
	entries map[Name]*Entry
	lease   *lease
	refs    atomic.Int64
}

// newState retains the entries, and takes over a reference to lease.
func newState(entries map[Name]*Entry, lease *lease) *state {
	for _, entry := range entries {
		entry.retain()
	}
	s := &state{entries: entries, lease: lease}
	s.refs.Store(1)
	return s
}

func (s *state) release() {
	if s.refs.Add(-1) == 0 {
		for _, entry := range s.entries {
			entry.release()
		}
		s.lease.release()
	}
}

func emptyEntries() map[Name]*Entry {
	name := Name{Database: DefaultDatabase}
	return map[Name]*Entry{name: {Name: name, Kind: Database}}
}

// NewCatalog returns a catalog that is empty, or that has what options.Store keeps.
func NewCatalog(options Options) *Catalog {
	return &Catalog{options: options, idBase: rand.Uint64(), state: newState(emptyEntries(), nil), chunks: map[vector.ChunkID]*heldChunk{}}
}

// latest returns the newest state that this process knows, which the caller releases.
func (c *Catalog) latest() *state {
	c.mu.RLock()
	defer c.mu.RUnlock()
	c.state.refs.Add(1)
	return c.state
}

// publish takes over next as the newest state. The caller holds c.publishing.
func (c *Catalog) publish(next *state) {
	c.mu.Lock()
	c.state, next = next, c.state
	c.mu.Unlock()
	next.release()
}

// Close forgets everything. Versions that queries and transactions still hold stay readable.
func (c *Catalog) Close() {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	c.publish(newState(emptyEntries(), nil))
	c.closed = true
}
