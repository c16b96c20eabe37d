package storage

import (
	"slices"

	"github.com/volleysql/volley/vector"
)

// rowID names a row for as long as its chunk lasts: the chunk's serial number, then the row's place in it.
type rowID int64

const rowBits = 24

func firstRowID(chunk vector.ChunkID) rowID { return rowID(chunk[1] << rowBits) }

func (id rowID) split() (first rowID, row int) {
	return id >> rowBits << rowBits, int(id & (1<<rowBits - 1))
}

// Numbered returns a view of t with one more column, a BIGINT that identifies each row in a [Change]. It lasts as long as t.
func (t *Table) Numbered() *Table {
	field := vector.Field{Name: "\x01row", Type: vector.BigIntType, NotNull: true}
	view := &Table{Name: t.Name, Schema: append(slices.Clip(t.Schema), field)}
	for _, chunk := range t.Chunks {
		first, rows := int64(firstRowID(chunk.Ref.ID)), int64(chunk.Ref.Rows)
		ids := vector.Summary{Rows: rows, HasRange: true, Min: vector.IntValue(first), Max: vector.IntValue(first + rows - 1)}
		view.Chunks = append(view.Chunks, &Chunk{Ref: chunk.Ref, Summaries: append(slices.Clip(chunk.Summaries), ids)})
	}
	return view
}

func rowIDs(budget *vector.Budget, chunk vector.ChunkID, rows int) (*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	ids, err := vector.Make[int64](arena, rows)
	if err != nil {
		return nil, err
	}
	first := int64(firstRowID(chunk))
	for i := range ids {
		ids[i] = first + int64(i)
	}
	builder, v := vector.NewBuilder(arena, vector.BigIntType, vector.Transient), vector.OfInts(ids, first, first+int64(rows))
	if err := builder.Append(&v); err != nil {
		return nil, err
	}
	return builder.Finish(nil)
}
