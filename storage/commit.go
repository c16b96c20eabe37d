package storage

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/volleysql/volley/vector"
)

// Store keeps a catalog between runs, and shares it between processes. A catalog calls Load and Save one at a time.
type Store interface {
	// Lock waits until this process is the only writer. Calls nest.
	Lock(ctx context.Context, timeout time.Duration) error
	Unlock()
	// Stale reports whether another process may have saved since the last Load or Save.
	Stale() bool
	// Load returns what was saved last. Its files stay until release is called.
	// A file that was in the last Load or Save is the same *File again.
	Load() (entries []StoredEntry, release func(), err error)
	// Write stores a chunk in a new file, for Save to list.
	Write(schema vector.Schema, chunk *vector.Chunk) (*File, error)
	// Save replaces what was saved, durably and all at once. release is as for Load.
	Save(entries []StoredEntry) (release func(), err error)
}

// StoredEntry is an entry as a store keeps it. In place of a Table it has the other fields.
type StoredEntry struct {
	Entry
	// Serial tells a table from those that had its name before, and from itself before an ALTER.
	Serial uint64
	Schema vector.Schema
	Rules  Rules
	LastID uint64
	Files  []*File
}

// File is a chunk in a store.
type File struct {
	Name string
	Rows int
	// Bytes is about how much memory the rows take.
	Bytes     int64
	Summaries []vector.Summary
	// ReadColumn is as for a [Source].
	ReadColumn func(budget *vector.Budget, index int, t vector.Type, use vector.Use) (*vector.Column, error)
}

// lease counts those who need the files of one saved state. A nil lease does nothing.
type lease struct {
	end  func()
	refs atomic.Int64
}

func newLease(end func()) *lease {
	l := &lease{end: end}
	l.retain()
	return l
}

func (l *lease) retain() {
	if l != nil {
		l.refs.Add(1)
	}
}

func (l *lease) release() {
	if l != nil && l.refs.Add(-1) == 0 {
		l.end()
	}
}

// ErrClosed is the error for a commit to a catalog that is closed.
var ErrClosed = errors.New("the database is closed")

func (e *Entry) stored() bool { return e != nil && !e.Name.Temporary() && e.Kind != FileTable }

// commit publishes a state in which each name of changes, all of them locked, stands for its entry.
func (c *Catalog) commit(changes map[Name]*Entry) error {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	if c.closed {
		return ErrClosed
	}
	latest := c.latest()
	defer latest.release()
	entries, lasting := maps.Clone(latest.entries), false
	for key, entry := range changes {
		lasting = lasting || entry.stored() || entries[key].stored()
		if entries[key] = entry; entry == nil {
			delete(entries, key)
		}
	}
	for key, entry := range entries {
		if entries[Name{Database: key.Database}] == nil && !key.Temporary() {
			return errChanged(Name{Database: entry.Name.Database}, "dropped while a table was made in it")
		}
	}
	if c.options.Store != nil && lasting {
		return c.save(entries)
	}
	latest.lease.retain()
	c.publish(newState(entries, latest.lease))
	return nil
}

// save publishes entries once the store has them, with the chunks that were in memory in files.
func (c *Catalog) save(entries map[Name]*Entry) error {
	var saved []StoredEntry
	var written []*Table
	defer func() {
		for _, table := range written {
			table.Release()
		}
	}()
	for _, key := range slices.SortedFunc(maps.Keys(entries), Name.compare) {
		entry := entries[key]
		if !entry.stored() {
			continue
		}
		stored := StoredEntry{Entry: *entry}
		if table := entry.Table; table != nil {
			if slices.ContainsFunc(table.Chunks, func(chunk *Chunk) bool { return held(chunk).file == nil }) {
				var err error
				if table, err = c.write(table); err != nil {
					return err
				}
				written, entries[key] = append(written, table), &Entry{Name: entry.Name, Table: table}
			}
			stored.Table, stored.Serial, stored.Schema, stored.Rules = nil, table.owner.serial, table.Schema, table.Rules
			stored.LastID, stored.Files = table.LastID(), table.files()
		}
		saved = append(saved, stored)
	}
	release, err := c.options.Store.Save(saved)
	if err == nil {
		c.publish(newState(entries, newLease(release)))
	}
	return err
}

func (t *Table) files() []*File {
	files := make([]*File, len(t.Chunks))
	for i, chunk := range t.Chunks {
		files[i] = held(chunk).file
	}
	return files
}

// write returns a version of t that is all in files.
func (c *Catalog) write(t *Table) (*Table, error) {
	next := t.next(nil)
	for _, chunk := range t.Chunks {
		if held(chunk).file != nil {
			next.share(chunk)
			continue
		}
		loaded, err := load(chunk, nil)
		var file *File
		if err == nil {
			file, err = c.options.Store.Write(t.Schema, loaded)
			loaded.Release()
		}
		if err != nil {
			next.Release()
			return nil, err
		}
		next.Chunks = append(next.Chunks, c.holdFile(t.Schema, file))
		held(next.Chunks[len(next.Chunks)-1]).inheritIndexes(held(chunk), nil)
	}
	return next, nil
}

// refresh takes in what other processes have committed.
func (c *Catalog) refresh() error {
	store := c.options.Store
	if store == nil || !store.Stale() {
		return nil
	}
	c.publishing.Lock()
	defer c.publishing.Unlock()
	if c.closed || !store.Stale() {
		return nil
	}
	saved, release, err := store.Load()
	if err != nil {
		return err
	}
	latest := c.latest()
	defer latest.release()
	entries := emptyEntries()
	for key, entry := range latest.entries {
		if entry.Name.Temporary() {
			entries[key] = entry
		}
	}
	loaded := make([]*Entry, len(saved))
	for i := range saved {
		key := saved[i].Name.Folded()
		loaded[i] = c.restore(&saved[i], latest.entries[key])
		entries[key] = loaded[i]
	}
	for key, entry := range latest.entries {
		if entry.Kind == FileTable && entries[key] == nil && entries[Name{Database: key.Database}] != nil {
			entries[key] = entry
		}
	}
	c.publish(newState(entries, newLease(release)))
	for _, entry := range loaded {
		entry.release()
	}
	return nil
}

// restore returns a retained entry that shares all it can with the one that had its name.
func (c *Catalog) restore(stored *StoredEntry, old *Entry) *Entry {
	if stored.Kind != BaseTable {
		if old != nil && old.Kind == stored.Kind && old.Query == stored.Query && old.Scope == stored.Scope && slices.Equal(old.Columns, stored.Columns) {
			return old
		}
		entry := stored.Entry
		return &entry
	}
	table := &Table{
		Database: stored.Name.Database, Name: stored.Name.Table, Schema: stored.Schema, Rules: stored.Rules,
		owner: &identity{catalog: c, serial: stored.Serial},
	}
	if old != nil && old.Table != nil && old.Table.owner.serial == stored.Serial {
		table = old.Table
	}
	table.SkipIDs(stored.LastID)
	known := table.files()
	if old != nil && table == old.Table && slices.Equal(known, stored.Files) {
		old.retain()
		return old
	}
	next := table.next(nil)
	for _, file := range stored.Files {
		if at := slices.Index(known, file); at >= 0 {
			next.share(table.Chunks[at])
		} else {
			next.Chunks = append(next.Chunks, c.holdFile(table.Schema, file))
		}
	}
	return &Entry{Name: stored.Name, Table: next}
}
