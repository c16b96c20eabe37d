package storage

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// keyIndex finds rows of some chunks by the columns of a unique key. It is counted, and never changes once built.
type keyIndex struct {
	columns []int
	arena   *vector.Arena
	// parts has the key columns of each chunk, and starts the number of its first row.
	parts  []*vector.Chunk
	starts []int
	// directory is empty for one chunk whose first key column ascends, which is searched instead.
	directory vector.Directory
	refs      atomic.Int64
}

// repeatedKey is the error for a key that an index has already.
type repeatedKey []vector.Value

func (repeatedKey) Error() string { return "storage: a key is repeated" }

func newKeyIndex(budget *vector.Budget, columns []int, chunks []*Chunk) (_ *keyIndex, err error) {
	x := &keyIndex{columns: columns, arena: vector.NewArena(budget)}
	x.refs.Store(1)
	defer func() {
		if err != nil {
			x.release()
		}
	}()
	rows := 0
	for _, chunk := range chunks {
		part, err := load(chunk, columns)
		if err != nil {
			return nil, err
		}
		x.parts, x.starts, rows = append(x.parts, part), append(x.starts, rows), rows+part.Len
	}
	if len(chunks) == 1 && x.parts[0].Cols[0].Summary.Unique {
		return x, nil
	}
	x.directory = vector.NewDirectory(x.arena)
	if err := x.directory.Reserve(rows); err != nil {
		return nil, err
	}
	for i, part := range x.parts {
		cols := part.Vectors()
		err := eachKey(budget, cols, func(row int, hash uint64) error {
			slot, found := x.probe(hash, cols, row)
			if found >= 0 {
				return keyAt(cols, row)
			}
			x.directory.Slots[slot] = vector.Entry(hash, x.starts[i]+row)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (x *keyIndex) release() {
	if x.refs.Add(-1) == 0 {
		for _, part := range x.parts {
			part.Release()
		}
		x.arena.Close()
	}
}

// eachKey visits the rows of cols that hold no NULL, since such a key equals no other.
func eachKey(budget *vector.Budget, cols []vector.Vector, visit func(row int, hash uint64) error) error {
	arena := vector.NewArena(budget)
	defer arena.Close()
	scratch, hashes := arena.Buffer(), make([]uint64, min(cols[0].Len, vector.BatchSize))
	positions := make([]int, len(cols))
	for i := range positions {
		positions[i] = i
	}
	var slicer vector.Slicer
	var mask vector.Mask
	for start := 0; start < cols[0].Len; start += vector.BatchSize {
		batch := slicer.Slice(cols, start, min(start+vector.BatchSize, cols[0].Len))
		vector.HashRows(hashes[:batch.Len], batch, positions, scratch)
		whole := mask.Full(batch.Len)
		for i := range batch.Cols {
			whole.And(scratch.Validity(&batch.Cols[i]))
		}
		for i, hash := range hashes[:batch.Len] {
			if whole.Get(i) {
				if err := visit(start+i, hash); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func keyAt(cols []vector.Vector, row int) repeatedKey {
	key := make(repeatedKey, len(cols))
	for i := range cols {
		key[i] = cols[i].Value(row)
		key[i].Text = strings.Clone(key[i].Text)
	}
	return key
}

// find returns the number of the row that has the key in a row of cols, or -1.
func (x *keyIndex) find(hash uint64, cols []vector.Vector, row int) int {
	if x.directory.Slots != nil {
		_, found := x.probe(hash, cols, row)
		return found
	}
	first, wanted := x.parts[0].Cols[0], cols[0].Value(row)
	at, found := sort.Find(first.Len, func(i int) int { return wanted.Compare(first.Value(i)) })
	if !found || !x.equal(at, cols, row) {
		return -1
	}
	return at
}

// probe is find in the directory. Where there is no such key, slot is the place for it.
func (x *keyIndex) probe(hash uint64, cols []vector.Vector, row int) (slot uint64, found int) {
	slots := x.directory.Slots
	for slot = hash >> x.directory.Shift; slots[slot] != 0; slot = (slot + 1) & uint64(len(slots)-1) {
		if number := int(vector.EntryID(slots[slot])); vector.EntryMatches(slots[slot], hash) && x.equal(number, cols, row) {
			return slot, number
		}
	}
	return slot, -1
}

func (x *keyIndex) equal(number int, cols []vector.Vector, row int) bool {
	part := sort.SearchInts(x.starts, number+1) - 1
	for i, col := range x.parts[part].Cols {
		if col.Value(number-x.starts[part]).Compare(cols[i].Value(row)) != 0 {
			return false
		}
	}
	return true
}

// checkAbsent fails if the index has any key of part.
func (x *keyIndex) checkAbsent(part *vector.Chunk) error {
	cols := part.Vectors()
	return eachKey(x.arena.Budget(), cols, func(row int, hash uint64) error {
		if x.find(hash, cols, row) >= 0 {
			return keyAt(cols, row)
		}
		return nil
	})
}

// indexOf returns a chunk's own index, which the caller releases. The chunk keeps it too, unless memory is short.
func indexOf(chunk *Chunk, columns []int) (*keyIndex, error) {
	h := held(chunk)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, index := range h.indexes {
		if slices.Equal(index.columns, columns) {
			index.refs.Add(1)
			return index, nil
		}
	}
	budget := h.catalog.options.Budget
	index, err := newKeyIndex(budget, columns, []*Chunk{chunk})
	if err == nil && budget.Used() < budget.Limit()/4*3 {
		index.refs.Add(1)
		h.indexes = append(h.indexes, index)
	}
	return index, err
}

// inheritIndexes shares the indexes of a chunk that has the same rows, but for some columns.
func (h *heldChunk) inheritIndexes(from *heldChunk, changed []int) {
	from.mu.Lock()
	defer from.mu.Unlock()
	for _, index := range from.indexes {
		if !overlap(index.columns, changed) {
			index.refs.Add(1)
			h.indexes = append(h.indexes, index)
		}
	}
}

// mayHold reports whether a chunk may have a value between lo and hi in a column.
func mayHold(chunk *Chunk, column int, lo, hi vector.Value) bool {
	s := &chunk.Summaries[column]
	return !s.HasRange || lo.Compare(s.Max) <= 0 && hi.Compare(s.Min) >= 0
}

// checkKey fails if a row of fresh, which are among t's chunks, shares a unique key with any other row.
func (t *Table) checkKey(key *Index, fresh []*Chunk) error {
	if !key.Unique || len(fresh) == 0 || t.Stats(key.Columns[0]).Unique {
		return nil
	}
	err := t.findRepeat(key.Columns, fresh)
	if repeated, ok := errors.AsType[repeatedKey](err); ok {
		return t.duplicateError(key, repeated)
	}
	return err
}

func (t *Table) findRepeat(columns []int, fresh []*Chunk) error {
	index, err := newKeyIndex(t.owner.catalog.options.Budget, columns, fresh)
	if err != nil {
		return err
	}
	defer index.release()
	var added vector.Summary
	for _, chunk := range fresh {
		added.Append(&chunk.Summaries[columns[0]])
	}
	for _, chunk := range t.Chunks {
		if slices.Contains(fresh, chunk) || added.HasRange && !mayHold(chunk, columns[0], added.Min, added.Max) {
			continue
		}
		// A few rows are looked up in the chunk's index. Many are cheaper to check by reading the chunk.
		if added.Rows < int64(chunk.Ref.Rows)/8 {
			err = index.checkAbsentFrom(chunk)
		} else if part, failure := load(chunk, columns); failure != nil {
			err = failure
		} else {
			err = index.checkAbsent(part)
			part.Release()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *keyIndex) checkAbsentFrom(chunk *Chunk) error {
	other, err := indexOf(chunk, x.columns)
	if err != nil {
		return err
	}
	defer other.release()
	for i := 0; i < len(x.parts) && err == nil; i++ {
		err = other.checkAbsent(x.parts[i])
	}
	return err
}

func (t *Table) duplicateError(key *Index, values []vector.Value) error {
	terms := make([]string, len(values))
	for i, column := range key.Columns {
		field := t.Schema[column]
		text := field.Type.Format(values[i])
		if field.Type.Lane() == vector.TextLane {
			text = fmt.Sprintf("%.60q", text)
		}
		terms[i] = field.Name + " = " + text
	}
	return sqlerr.New(sqlerr.DuplicateKey, "duplicate entry for key %q: table %q cannot have two rows with %s", key.Name, t.Name, strings.Join(terms, " and "))
}
