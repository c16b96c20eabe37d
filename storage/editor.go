package storage

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/volleysql/volley/vector"
)

// Editor changes a table a row at a time, where each step depends on the keys that
// the ones before it left. Its changes lie on the Go heap until Finish. It has to be closed.
type Editor struct {
	table *Table
	keys  []*Index
	// byKey has, for each of keys, the rows below that are not deleted.
	byKey []map[string]*Row
	added []*Row
	// found has the table's rows that were looked up, in order, and known their IDs.
	found   []*Row
	known   map[rowID]bool
	changed []int // columns
	bytes   int

	indexes map[indexUse]*keyIndex
	loaded  map[*Chunk]*vector.Chunk
	arena   *vector.Arena
	scratch *vector.Buffer
	text    []byte
}

type indexUse struct {
	chunk *Chunk
	key   int
}

// Row is a row in an Editor.
type Row struct {
	// Values must not be changed.
	Values           []vector.Value
	id               rowID // 0 for a new row
	deleted, updated bool
}

// Edit returns an editor of t.
func (t *Table) Edit() *Editor {
	t.Retain()
	e := &Editor{
		table: t, arena: vector.NewArena(t.owner.catalog.options.Budget),
		known: map[rowID]bool{}, indexes: map[indexUse]*keyIndex{}, loaded: map[*Chunk]*vector.Chunk{},
	}
	for i := range t.Rules.Indexes {
		if key := &t.Rules.Indexes[i]; key.Unique {
			e.keys, e.byKey = append(e.keys, key), append(e.byKey, map[string]*Row{})
		}
	}
	return e
}

// Close frees what the editor holds.
func (e *Editor) Close() {
	for _, index := range e.indexes {
		index.release()
	}
	for _, chunk := range e.loaded {
		chunk.Release()
	}
	e.arena.Close()
	e.table.Release()
}

// Full reports whether the editor should be finished before it takes more rows.
func (e *Editor) Full() bool { return e.bytes > 8<<20 }

// encodeKey returns bytes that are equal for equal keys, or nil if the key has a NULL. They last until the next call.
func (e *Editor) encodeKey(key int, values []vector.Value) []byte {
	e.text = e.text[:0]
	for _, column := range e.keys[key].Columns {
		switch value := &values[column]; {
		case value.Null:
			return nil
		case e.table.Schema[column].Type.Lane() == vector.TextLane:
			e.text = append(binary.AppendUvarint(e.text, uint64(len(value.Text))), value.Text...)
		default:
			e.text = binary.AppendVarint(binary.AppendUvarint(e.text, value.Int.Lo), value.Int.Hi^vector.FloatKey(value.Float))
		}
	}
	return e.text
}

// Conflict returns a row that shares a unique key with values, or nil. Keys are tried in order.
func (e *Editor) Conflict(values []vector.Value) (*Row, error) {
	for key := range e.keys {
		if row, err := e.find(key, values); row != nil || err != nil {
			return row, err
		}
	}
	return nil, nil
}

func (e *Editor) find(key int, values []vector.Value) (*Row, error) {
	encoded := e.encodeKey(key, values)
	if row := e.byKey[key][string(encoded)]; row != nil || encoded == nil {
		return row, nil
	}
	columns := e.keys[key].Columns
	var cols []vector.Vector
	var hash uint64
	for _, chunk := range e.table.Chunks {
		if slices.ContainsFunc(columns, func(column int) bool { return !mayHold(chunk, column, values[column], values[column]) }) {
			continue
		}
		index := e.indexes[indexUse{chunk, key}]
		if index == nil {
			var err error
			if index, err = indexOf(chunk, columns); err != nil {
				return nil, err
			}
			e.indexes[indexUse{chunk, key}] = index
		}
		if cols == nil {
			cols, hash = e.hashKey(columns, values)
		}
		// A known row that is not in byKey has lost this key.
		if at := index.find(hash, cols, 0); at >= 0 && !e.known[firstRowID(chunk.Ref.ID)+rowID(at)] {
			return e.fetch(chunk, at)
		}
	}
	return nil, nil
}

func (e *Editor) hashKey(columns []int, values []vector.Value) ([]vector.Vector, uint64) {
	if e.scratch == nil {
		e.scratch = e.arena.Buffer()
	}
	cols, positions := make([]vector.Vector, len(columns)), make([]int, len(columns))
	for i, column := range columns {
		cols[i], positions[i] = vector.FromValues(e.table.Schema[column].Type, values[column:column+1]), i
	}
	var hash [1]uint64
	vector.HashRows(hash[:], &vector.Batch{Len: 1, Cols: cols}, positions, e.scratch)
	return cols, hash[0]
}

func (e *Editor) fetch(chunk *Chunk, at int) (_ *Row, err error) {
	loaded := e.loaded[chunk]
	if loaded == nil {
		if loaded, err = load(chunk, nil); err != nil {
			return nil, err
		}
		e.loaded[chunk] = loaded
	}
	row := &Row{id: firstRowID(chunk.Ref.ID) + rowID(at), Values: make([]vector.Value, len(loaded.Cols))}
	for i, col := range loaded.Cols {
		row.Values[i] = col.Value(at)
	}
	e.found, e.known[row.id] = append(e.found, row), true
	e.link(row)
	return row, nil
}

func (e *Editor) link(row *Row) {
	const valueSize = 48
	for _, value := range row.Values {
		e.bytes += valueSize + len(value.Text)
	}
	for key, rows := range e.byKey {
		if encoded := e.encodeKey(key, row.Values); encoded != nil {
			rows[string(encoded)] = row
		}
	}
}

func (e *Editor) unlink(row *Row) {
	for key, rows := range e.byKey {
		delete(rows, string(e.encodeKey(key, row.Values)))
	}
}

// accept checks the values for a row, which is nil if it is new, and returns a copy of them.
func (e *Editor) accept(row *Row, values []vector.Value) ([]vector.Value, error) {
	values = slices.Clone(values)
	for i, value := range values {
		if err := e.table.checkValue(i, value); err != nil {
			return nil, err
		}
		values[i].Text = strings.Clone(value.Text)
	}
	for key, index := range e.keys {
		other, err := e.find(key, values)
		if err != nil {
			return nil, err
		}
		if other != nil && other != row {
			repeated := make([]vector.Value, len(index.Columns))
			for i, column := range index.Columns {
				repeated[i] = values[column]
			}
			return nil, e.table.duplicateError(index, repeated)
		}
	}
	return values, nil
}

// Insert adds a row, or fails and changes nothing.
func (e *Editor) Insert(values []vector.Value) error {
	values, err := e.accept(nil, values)
	if err != nil {
		return err
	}
	row := &Row{Values: values}
	e.added = append(e.added, row)
	e.link(row)
	return nil
}

// Delete removes a row.
func (e *Editor) Delete(row *Row) {
	e.unlink(row)
	row.deleted = true
}

// Update gives a row other values, and reports whether any differs.
func (e *Editor) Update(row *Row, values []vector.Value) (differs bool, err error) {
	for i, value := range values {
		if value.Compare(row.Values[i]) != 0 {
			if differs = true; !slices.Contains(e.changed, i) {
				e.changed = append(e.changed, i)
			}
		}
	}
	if !differs {
		return false, nil
	}
	if values, err = e.accept(row, values); err != nil {
		return false, err
	}
	e.unlink(row)
	row.Values, row.updated = values, true
	e.link(row)
	return true, nil
}

// Finish returns a version with the changes made, which the caller releases.
func (e *Editor) Finish() (*Table, error) {
	next, err := e.changeFoundRows()
	if err != nil {
		return nil, err
	}
	added := slices.DeleteFunc(slices.Clone(e.added), func(row *Row) bool { return row.deleted })
	for rows := range slices.Chunk(added, vector.ChunkRows) {
		err := next.addBuilt(func(builder *vector.ChunkBuilder) error {
			batch := &vector.Batch{Len: len(rows)}
			for column := range e.table.Schema {
				batch.Cols = append(batch.Cols, e.columnOf(rows, column))
			}
			return builder.Append(batch)
		})
		if err != nil {
			next.Release()
			return nil, err
		}
		next.skipStoredIDs(next.Chunks[len(next.Chunks)-1])
	}
	return next, nil
}

func (e *Editor) changeFoundRows() (*Table, error) {
	var deleted, updated []*Row
	for _, row := range e.found {
		if row.deleted {
			deleted = append(deleted, row)
		} else if row.updated {
			updated = append(updated, row)
		}
	}
	if deleted == nil && updated == nil {
		return e.table.next(e.table.Chunks), nil
	}
	cols := []vector.Vector{idsOf(updated)}
	for _, column := range e.changed {
		cols = append(cols, e.columnOf(updated, column))
	}
	change := e.table.NewChange(e.changed)
	defer change.Close()
	change.Delete(new(idsOf(deleted)))
	change.update(cols)
	next, _, _, err := change.finish(context.Background()) // an editor holds few rows
	return next, err
}

func idsOf(rows []*Row) vector.Vector {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = int64(row.id)
	}
	return vector.OfInts(ids, 0, math.MaxInt64)
}

func (e *Editor) columnOf(rows []*Row, column int) vector.Vector {
	values := make([]vector.Value, len(rows))
	for i, row := range rows {
		values[i] = row.Values[column]
	}
	return vector.FromValues(e.table.Schema[column].Type, values)
}
