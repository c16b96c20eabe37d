// Package group numbers the distinct keys of a stream of batches, and
// accumulates aggregates for each. All memory belongs to the arena that is
// passed in, and nothing here may be shared between goroutines.
package group

import (
	"math"
	"slices"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// Table gives each distinct key a dense ID, in order of arrival. It looks keys
// up in an array while their ranges are small, and by hash from then on.
type Table struct {
	arena   *vector.Arena
	columns []*keyColumn
	words   []*word
	groups  int

	sorted    bool  // one key, in ascending order
	maxDirect int64 // slots that the direct index may take
	hashed    bool
	stale     bool     // the index does not cover every word
	direct    []uint32 // ID+1 by packed key
	directory vector.Directory

	ids, fresh, found, scratch *vector.Buffer
}

// NewTable returns an empty table. rows is about how many it will see between
// resets. sorted promises one integer key that is never NULL or wide, and ascends.
func NewTable(arena *vector.Arena, types []vector.Type, rows int64, sorted bool) *Table {
	t := &Table{
		arena: arena, sorted: sorted, maxDirect: min(max(4*rows, 1<<15), 1<<24), stale: true,
		directory: vector.NewDirectory(arena),
		ids:       arena.Buffer(), fresh: arena.Buffer(), found: arena.Buffer(), scratch: arena.Buffer(),
	}
	for _, typ := range types {
		t.columns = append(t.columns, t.newKeyColumn(typ))
	}
	return t
}

func (t *Table) addWord() *word {
	w := newWord(t.arena)
	t.words = append(t.words, w)
	return w
}

// Len returns the number of groups.
func (t *Table) Len() int { return t.groups }

// Hashed reports whether the keys have outgrown the direct index, or are many strings.
func (t *Table) Hashed() bool {
	return t.hashed || slices.ContainsFunc(t.columns, func(k *keyColumn) bool { return k.texts != nil && 2*k.texts.Len() > t.groups })
}

// Reset forgets every group.
func (t *Table) Reset() {
	t.groups, t.stale = 0, true
	for _, w := range t.words {
		w.stored, w.lo, w.hi = w.stored[:0], math.MaxInt64, math.MinInt64
	}
	for _, k := range t.columns {
		k.reset()
	}
}

// Key returns one key column of groups start to end, at most a batch of them.
func (t *Table) Key(column, start, end int) vector.Vector {
	return t.columns[column].decode(start, end)
}

// Assign returns the group of each row, and the rows that began new groups.
func (t *Table) Assign(keys []vector.Vector) (ids, fresh []uint32, err error) {
	for i, k := range t.columns {
		if err := k.encode(t, &keys[i]); err != nil {
			return nil, nil, err
		}
	}
	n := keys[0].Len
	for _, w := range t.words {
		if w.stored, err = vector.Resize(t.arena, w.stored, t.groups+n); err != nil {
			return nil, nil, err
		}
	}
	if err := t.prepareIndex(n); err != nil {
		return nil, nil, err
	}
	ids, fresh = t.ids.Rows(n), t.fresh.Rows(n)
	switch {
	case t.sorted:
		fresh = t.keep(t.assignRuns(ids, fresh))
	case t.hashed:
		fresh = t.assignHashed(ids, fresh)
	default:
		fresh = t.keep(t.assignDirect(ids, fresh))
	}
	return ids, fresh, nil
}

// keep stores the keys of rows as new groups.
func (t *Table) keep(rows []uint32) []uint32 {
	for _, w := range t.words {
		kernel.Gather(w.stored[t.groups:t.groups+len(rows)], w.input, rows)
	}
	t.groups += len(rows)
	return rows
}

func (t *Table) assignRuns(ids, fresh []uint32) []uint32 {
	keys := t.words[0].input
	ids = ids[:len(keys)]
	last, before, added := ^keys[0], uint32(t.groups-1), uint32(0)
	if t.groups > 0 {
		last = t.words[0].stored[t.groups-1]
	}
	for i, key := range keys {
		fresh[added] = uint32(i)
		var changed uint32
		if key != last {
			changed = 1
		}
		added += changed
		ids[i], last = before+added, key
	}
	return fresh[:added]
}

func (t *Table) prepareIndex(rows int) (err error) {
	if t.sorted {
		return nil
	}
	if !t.hashed && !t.directCovers() {
		t.stale, t.hashed = true, !t.widenDirect()
	}
	stale := t.stale
	t.stale = false
	switch {
	case t.hashed && stale:
		t.directory.Reset()
		if err = t.directory.Reserve(t.groups + rows); err == nil {
			t.eachStored(t.rehash)
		}
	case t.hashed:
		err = t.directory.Reserve(t.groups + rows)
	case stale:
		err = t.rebuildDirect()
	}
	return err
}

// eachStored presents the stored keys as if they were input, a batch at a time.
func (t *Table) eachStored(visit func(first int)) {
	inputs := make([][]int64, len(t.words))
	for i, w := range t.words {
		inputs[i] = w.input
	}
	for first := 0; first < t.groups; first += vector.BatchSize {
		for _, w := range t.words {
			w.input = w.stored[first:min(first+vector.BatchSize, t.groups)]
		}
		visit(first)
	}
	for i, w := range t.words {
		w.input = inputs[i]
	}
}
