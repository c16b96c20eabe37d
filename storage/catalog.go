package storage

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Kind says what a name in the catalog stands for.
type Kind uint8

// The kinds.
const (
	MemoryTable Kind = iota
	FileTable
	View
)

// Entry is what a name stands for. Its slices must not be changed.
type Entry struct {
	Name string // as it was written at creation
	Kind Kind
	// Table is the current version, which whoever looked it up releases. It is
	// nil for a view, and in a listing.
	Table *Table
	// Path is the file, folder or glob of a FileTable.
	Path string
	// Query is the text of a View, and Columns, if set, renames its columns.
	Query   string
	Columns []string
}

// OnConflict says what creating something does when its name is taken.
type OnConflict uint8

// The choices.
const (
	Fail    OnConflict = iota
	Keep               // IF NOT EXISTS
	Replace            // OR REPLACE
)

// Options is what a catalog needs from its owner.
type Options struct {
	// Budget pays for the chunks that merging small ones makes.
	Budget *vector.Budget
	// OpenFiles returns the current version of the table at a path.
	OpenFiles func(path string) (*Table, error)
	// ChunksFreed, if set, is told of chunks that will never be read again. Any
	// goroutine that releases a table may call it, with no lock of the catalog held.
	ChunksFreed func(ids []vector.ChunkID)
}

// Catalog maps names, in any letter case, to tables and views. It is safe for concurrent use.
type Catalog struct {
	options Options
	idBase  uint64 // keeps chunk IDs apart from those of other catalogs

	mu      sync.RWMutex
	entries map[string]*Entry // each holds a reference to its Table
	chunks  map[vector.ChunkID]*memoryChunk
	lastID  uint64
}

// NewCatalog returns an empty catalog.
func NewCatalog(options Options) *Catalog {
	return &Catalog{
		options: options,
		idBase:  rand.Uint64(),
		entries: map[string]*Entry{},
		chunks:  map[vector.ChunkID]*memoryChunk{},
	}
}

// Fold returns the spelling that all letter cases of a name share.
func Fold(name string) string { return strings.ToLower(name) }

func errUnknown(name string) error {
	return sqlerr.New(sqlerr.UnknownTable, "table %q does not exist", name)
}

// Lookup returns what name stands for, or an error with the code UnknownTable.
// A file table's path is listed afresh.
func (c *Catalog) Lookup(name string) (entry Entry, err error) {
	c.mu.RLock()
	found := c.entries[Fold(name)]
	if found != nil {
		if entry = *found; entry.Table != nil {
			entry.Table.Retain()
		}
	}
	c.mu.RUnlock()
	if found == nil {
		return Entry{}, errUnknown(name)
	}
	if entry.Kind == FileTable {
		entry.Table, err = c.options.OpenFiles(entry.Path)
	}
	return entry, err
}

// Has reports whether name is taken.
func (c *Catalog) Has(name string) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.entries[Fold(name)] != nil
}

// List returns every entry in order of name, without its Table.
func (c *Catalog) List() []Entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	entries := make([]Entry, len(c.entries))
	for i, key := range slices.Sorted(maps.Keys(c.entries)) {
		entries[i] = *c.entries[key]
		entries[i].Table = nil
	}
	return entries
}

// CreateTable makes a table in memory of chunks, whose columns are
// [vector.Lasting]. It takes references of its own: the caller still releases chunks.
func (c *Catalog) CreateTable(name string, schema vector.Schema, chunks []*vector.Chunk, conflict OnConflict) error {
	if err := checkNames(schema); err != nil {
		return err
	}
	empty := &Table{Name: name, Schema: slices.Clone(schema), owner: &memoryTable{catalog: c}}
	table, err := empty.extended(chunks)
	if err != nil {
		return err
	}
	return c.create(&Entry{Name: name, Kind: MemoryTable, Table: table}, conflict)
}

func checkNames(schema vector.Schema) error {
	seen := make(map[string]bool, len(schema))
	for _, field := range schema {
		if seen[Fold(field.Name)] {
			return sqlerr.New(sqlerr.DuplicateColumn, "a table cannot have two columns named %q", field.Name)
		}
		seen[Fold(field.Name)] = true
	}
	return nil
}

// CreateFileTable gives a name to a file, folder or glob. Nothing is read until it is looked up.
func (c *Catalog) CreateFileTable(name, path string, conflict OnConflict) error {
	return c.create(&Entry{Name: name, Kind: FileTable, Path: path}, conflict)
}

// CreateView gives a name to the text of a query. columns may be nil.
func (c *Catalog) CreateView(name, query string, columns []string, conflict OnConflict) error {
	return c.create(&Entry{Name: name, Kind: View, Query: query, Columns: slices.Clone(columns)}, conflict)
}

func (c *Catalog) create(entry *Entry, conflict OnConflict) (err error) {
	unwanted := entry.Table
	c.mu.Lock()
	switch old := c.entries[Fold(entry.Name)]; {
	case old == nil:
		c.entries[Fold(entry.Name)], unwanted = entry, nil
	case conflict == Keep:
	case conflict == Replace && old.noun() == entry.noun(): // a view never takes a table's rows with it
		c.entries[Fold(entry.Name)], unwanted = entry, old.Table
	default:
		err = sqlerr.New(sqlerr.TableExists, "%s %q already exists", old.noun(), old.Name)
	}
	c.mu.Unlock()
	unwanted.Release()
	return err
}

func (e *Entry) noun() string {
	if e.Kind == View {
		return "view"
	}
	return "table"
}

// DropTable forgets a table. A file table's files are left alone. Only a name
// that stands for nothing gives the code UnknownTable.
func (c *Catalog) DropTable(name string) error { return c.drop(name, "table") }

// DropView forgets a view, as DropTable does a table.
func (c *Catalog) DropView(name string) error { return c.drop(name, "view") }

func (c *Catalog) drop(name, noun string) (err error) {
	var unwanted *Table
	c.mu.Lock()
	switch entry := c.entries[Fold(name)]; {
	case entry == nil:
		err = sqlerr.New(sqlerr.UnknownTable, "%s %q does not exist", noun, name)
	case entry.noun() != noun:
		err = sqlerr.New(sqlerr.Other, "%q is a %s: use DROP %s", entry.Name, entry.noun(), strings.ToUpper(entry.noun()))
	default:
		delete(c.entries, Fold(name))
		unwanted = entry.Table
	}
	c.mu.Unlock()
	unwanted.Release()
	return err
}

// Close drops everything. Versions that queries still hold stay readable.
func (c *Catalog) Close() {
	c.mu.Lock()
	entries := c.entries
	c.entries = map[string]*Entry{}
	c.mu.Unlock()
	for _, entry := range entries {
		entry.Table.Release()
	}
}

// Append adds all of chunks, or none, to the current version of the table that
// target is some version of. As with CreateTable, the caller still releases chunks.
func (c *Catalog) Append(target *Table, chunks []*vector.Chunk) error {
	if target.owner == nil {
		return sqlerr.New(sqlerr.ReadOnly, "%q is read from files, and cannot be changed: copy it with CREATE TABLE ... AS", target.Name)
	}
	var current, next *Table
	defer func() { // after the unlock, since releasing calls ChunksFreed
		current.Release()
		next.Release()
	}()
	target.owner.writing.Lock()
	defer target.owner.writing.Unlock()

	err := c.withEntry(target, func(entry *Entry) {
		current = entry.Table
		current.Retain()
	})
	if err != nil {
		return err
	}
	if next, err = current.extended(chunks); err != nil {
		return err
	}
	return c.withEntry(target, func(entry *Entry) { entry.Table, next = next, entry.Table })
}

// withEntry calls change, under the lock, with the entry whose table version belongs to.
func (c *Catalog) withEntry(version *Table, change func(*Entry)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[Fold(version.Name)]
	if entry == nil || entry.Table == nil || entry.Table.owner != version.owner {
		return sqlerr.New(sqlerr.UnknownTable, "table %q was dropped or replaced while rows were being added to it", version.Name)
	}
	change(entry)
	return nil
}
