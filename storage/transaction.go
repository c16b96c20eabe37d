package storage

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Tx is a snapshot of a catalog, with changes that nobody else sees until Commit.
//
// Rows can be appended to a table under no lock: Commit adds them to whatever the
// table has become. Every other change needs [Tx.Lock] first.
type Tx struct {
	// LockTimeout bounds each wait for another transaction.
	LockTimeout time.Duration

	catalog *Catalog
	base    *state
	drafts  map[Name]*draft
	read    map[Name]bool
	// leases keep the files of the tables that Lock took from later states.
	leases  []*lease
	writing bool // whether the store is locked
}

// draft is a name that a transaction has locked or changed.
type draft struct {
	// entry is nil for a name that stands for nothing. It holds a reference to its table.
	entry *Entry
	// origin is the committed entry that entry was made from. It is only compared.
	origin          *Entry
	locked, changed bool
	// shared counts, without the lock, the chunks of origin. The appended ones follow them.
	shared int
	// pending, if set, has single rows that entry does not list yet.
	pending *Editor
}

// Begin starts a transaction, which the caller ends with Commit or Rollback.
func (c *Catalog) Begin() (*Tx, error) {
	if err := c.refresh(); err != nil {
		return nil, err
	}
	return &Tx{catalog: c, base: c.latest(), LockTimeout: time.Minute}, nil
}

// Peek returns what name stands for, or nil. The entry lasts until the next
// change, and until Lookup or Lock its table may lack rows that [Tx.InsertRow] added.
func (tx *Tx) Peek(name Name) *Entry {
	key := name.Folded()
	if d := tx.drafts[key]; d != nil {
		return d.entry
	}
	return tx.base.entries[key]
}

// Lookup returns what name stands for, or nil. The caller releases the entry's table.
func (tx *Tx) Lookup(name Name) (*Entry, error) {
	if d := tx.drafts[name.Folded()]; d != nil {
		if err := d.flush(); err != nil {
			return nil, err
		}
	}
	entry := tx.Peek(name)
	entry.retain()
	return entry, nil
}

// List returns every entry in order of name, as Peek would.
func (tx *Tx) List() (entries []*Entry) {
	all := maps.Clone(tx.base.entries)
	for key, d := range tx.drafts {
		all[key] = d.entry
	}
	for _, key := range slices.SortedFunc(maps.Keys(all), Name.compare) {
		if all[key] != nil {
			entries = append(entries, all[key])
		}
	}
	return entries
}

// MarkRead notes that the transaction's user has seen a table's rows, so that Lock cannot move on from them.
func (tx *Tx) MarkRead(name Name) {
	if tx.read == nil {
		tx.read = map[Name]bool{}
	}
	tx.read[name.Folded()] = true
}

// Pin keeps the files of the tables that the transaction now sees, until release is called.
func (tx *Tx) Pin() (release func()) {
	leases := append(slices.Clip(tx.leases), tx.base.lease)
	for _, l := range leases {
		l.retain()
	}
	return func() {
		for _, l := range leases {
			l.release()
		}
	}
}

// draft returns the draft of a name, and first makes this process the store's writer.
func (tx *Tx) draft(ctx context.Context, key Name) (*draft, error) {
	if store := tx.catalog.options.Store; store != nil && !tx.writing && !key.Temporary() {
		if err := store.Lock(ctx, tx.LockTimeout); err != nil {
			return nil, err
		}
		if err := tx.catalog.refresh(); err != nil {
			store.Unlock()
			return nil, err
		}
		tx.writing = true
	}
	d := tx.drafts[key]
	if d == nil {
		d = &draft{origin: tx.base.entries[key]}
		if d.set(d.origin); d.entry != nil && d.entry.Table != nil {
			d.shared = len(d.entry.Table.Chunks)
		}
		if tx.drafts == nil {
			tx.drafts = map[Name]*draft{}
		}
		tx.drafts[key] = d
	}
	return d, nil
}

func (d *draft) set(entry *Entry) {
	entry.retain()
	d.entry.release()
	d.entry = entry
}

// store makes a version the draft's table, with its small chunks merged.
func (d *draft) store(table *Table) {
	table = table.compacted(d.shared)
	defer table.Release()
	d.set(&Entry{Name: table.FullName(), Kind: BaseTable, Table: table})
	d.changed = true
}

func (d *draft) flush() error {
	if d.pending == nil {
		return nil
	}
	table, err := d.pending.Finish()
	if err != nil {
		return err
	}
	defer table.Release()
	d.store(table)
	d.dropPending()
	return nil
}

func (d *draft) dropPending() {
	if d.pending != nil {
		d.pending.Close()
		d.pending = nil
	}
}

// Lock waits until the transaction alone may change name, which lasts until it ends.
// If another has committed a change to name since Begin, this one sees that from now on,
// and moved is set. That is an error after MarkRead, since an update could be lost.
func (tx *Tx) Lock(ctx context.Context, name Name) (moved bool, err error) {
	key := name.Folded()
	d, err := tx.draft(ctx, key)
	if err != nil {
		return false, err
	}
	if err := d.flush(); err != nil || d.locked {
		return false, err
	}
	if err := tx.catalog.locks.acquire(ctx, tx, key); err != nil {
		return false, err
	}
	latest := tx.catalog.latest()
	defer latest.release()
	current := latest.entries[key]
	if moved = current != d.origin; moved {
		if tx.read[key] {
			err = errChanged(name, "changed since this transaction read it")
		} else {
			err = d.rebase(current)
		}
		if err != nil {
			tx.catalog.locks.release(key)
			return false, err
		}
		latest.lease.retain()
		tx.leases = append(tx.leases, latest.lease)
	}
	d.locked, d.shared = true, 0
	return moved, nil
}

func errChanged(name Name, what string) error {
	return sqlerr.New(sqlerr.Deadlock, "%s has been %s; roll back and try again", name.describe(), what)
}

// rebase moves the rows that were appended without the lock onto the current version.
func (d *draft) rebase(current *Entry) error {
	if !d.changed {
		d.set(current)
		d.origin = current
		return nil
	}
	own := d.entry.Table
	if current == nil || current.Table == nil || current.Table.owner != own.owner {
		return errChanged(own.FullName(), "dropped or altered since this transaction added rows to it")
	}
	next := current.Table.next(current.Table.Chunks)
	next.share(own.Chunks[d.shared:]...)
	next, err := next.checked(next.Chunks[len(current.Table.Chunks):])
	if err != nil {
		return err
	}
	defer next.Release()
	d.origin, d.shared = current, 0
	d.store(next)
	return nil
}

// Put makes a locked name stand for entry, or for nothing if that is nil. The caller still releases the entry's table.
func (tx *Tx) Put(name Name, entry *Entry) {
	d := tx.drafts[name.Folded()]
	if d == nil || !d.locked || d.pending != nil {
		panic("storage: Put needs a Lock after the last InsertRow")
	}
	if d.changed = true; entry != nil && entry.Table != nil {
		d.store(entry.Table)
	} else {
		d.set(entry)
	}
}

// PutTable is Put for a table.
func (tx *Tx) PutTable(table *Table) { tx.Put(table.FullName(), &Entry{Table: table}) }

// Append adds all of chunks, or none, to a table. The caller still releases chunks.
func (tx *Tx) Append(ctx context.Context, name Name, chunks []*vector.Chunk) error {
	d, err := tx.draft(ctx, name.Folded())
	if err != nil {
		return err
	}
	if err := d.flush(); err != nil {
		return err
	}
	table, err := d.entry.Table.Appended(chunks)
	if err != nil {
		return err
	}
	defer table.Release()
	d.store(table)
	return nil
}

// InsertRow adds one row to a table. Rows that come one after another are gathered into one chunk.
func (tx *Tx) InsertRow(ctx context.Context, name Name, values []vector.Value) error {
	d, err := tx.draft(ctx, name.Folded())
	if err != nil {
		return err
	}
	if d.pending != nil && d.pending.Full() {
		if err := d.flush(); err != nil {
			return err
		}
	}
	if d.pending == nil {
		d.pending = d.entry.Table.Edit()
	}
	return d.pending.Insert(values)
}

// StartAppending is to be called before a table's rows are numbered, so that no other process gives the same numbers.
func (tx *Tx) StartAppending(ctx context.Context, name Name) error {
	_, err := tx.draft(ctx, name.Folded())
	return err
}

// Rollback ends the transaction. It may be called more than once, and after Commit.
func (tx *Tx) Rollback() {
	if tx.base == nil {
		return
	}
	for key, d := range tx.drafts {
		d.dropPending()
		if d.set(nil); d.locked {
			tx.catalog.locks.release(key)
		}
	}
	for _, l := range tx.leases {
		l.release()
	}
	tx.base.release()
	if tx.writing {
		tx.catalog.options.Store.Unlock()
	}
	*tx = Tx{}
}

// Commit publishes all of the changes or none, and ends the transaction either way.
func (tx *Tx) Commit(ctx context.Context) error {
	defer tx.Rollback()
	tx.read = nil // appended rows overwrite nothing
	changes := map[Name]*Entry{}
	for _, key := range slices.SortedFunc(maps.Keys(tx.drafts), Name.compare) {
		d := tx.drafts[key]
		if err := d.flush(); err != nil {
			return err
		}
		if !d.changed {
			continue
		}
		if _, err := tx.Lock(ctx, key); err != nil {
			return err
		}
		if d.entry != nil && d.entry.Table != nil {
			d.store(d.entry.Table)
		}
		changes[key] = d.entry
	}
	if len(changes) == 0 {
		return nil
	}
	err := tx.catalog.commit(changes)
	if err != nil {
		// The store may have kept the changes after all, which the next holders of the locks have to see.
		_ = tx.catalog.refresh()
	}
	return err
}
