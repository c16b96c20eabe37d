package vector

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/zeebo/xxh3"
)

// ErrCorrupt is wrapped by the error for bytes that are not an encoded chunk.
var ErrCorrupt = errors.New("an encoded chunk is damaged")

const (
	typeKey      = "volley.type" // in a field's metadata
	typeFormat   = "%d,%d,%d"    // kind, precision and scale
	checksumSize = 8
)

// Encode returns the chunk on the Go heap, as an Arrow IPC stream of one record
// batch followed by the stream's XXH3 checksum. Columns keep their stored
// forms, and each field's metadata names its logical type.
func (c *Chunk) Encode() ([]byte, error) {
	fields, arrays := make([]arrow.Field, len(c.Cols)), make([]arrow.Array, len(c.Cols))
	for i, col := range c.Cols {
		arrays[i] = col.Arrow()
		defer arrays[i].Release()
		logical := fmt.Sprintf(typeFormat, col.Type.Kind, col.Type.Precision, col.Type.Scale)
		fields[i] = arrow.Field{
			Name: strconv.Itoa(i), Type: arrays[i].DataType(), Nullable: true,
			Metadata: arrow.NewMetadata([]string{typeKey}, []string{logical}),
		}
	}
	record := array.NewRecord(arrow.NewSchema(fields, nil), arrays, int64(c.Len))
	defer record.Release()

	const headerRoom = 512 // for the stream and for each column, so that the buffer never moves
	out := bytes.NewBuffer(make([]byte, 0, int(c.Bytes())+headerRoom*(len(c.Cols)+1)))
	writer := ipc.NewWriter(out, ipc.WithSchema(record.Schema()))
	if err := errors.Join(writer.Write(record), writer.Close()); err != nil {
		return nil, fmt.Errorf("encoding a chunk: %w", err)
	}
	return binary.LittleEndian.AppendUint64(out.Bytes(), xxh3.Hash(out.Bytes())), nil
}

// DecodeChunk returns the rows that [Chunk.Encode] wrote, in the same order. The
// caller releases the chunk, which keeps nothing of data.
func DecodeChunk(budget *Budget, data []byte, use Use) (*Chunk, error) {
	end := len(data) - checksumSize
	if end < 0 || binary.LittleEndian.Uint64(data[end:]) != xxh3.Hash(data[:end]) {
		return nil, fmt.Errorf("%w: its %d bytes do not match their checksum", ErrCorrupt, len(data))
	}
	allocator := budget.Allocator()
	defer allocator.Close()
	reader, err := ipc.NewReader(bytes.NewReader(data[:end]), ipc.WithAllocator(allocator))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	defer reader.Release()
	if !reader.Next() {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, cmp.Or(reader.Err(), errors.New("it has no record batch")))
	}
	if err := allocator.Err(); err != nil {
		return nil, err
	}
	record := reader.Record()
	chunk := &Chunk{Len: int(record.NumRows()), Cols: make([]*Column, 0, record.NumCols())}
	for i, values := range record.Columns() {
		col, err := decodeColumn(budget, record.Schema().Field(i), values, chunk.Len, use)
		if err != nil {
			chunk.Release()
			return nil, err
		}
		chunk.Cols = append(chunk.Cols, col)
	}
	if reader.Next() || reader.Err() != nil {
		chunk.Release()
		return nil, fmt.Errorf("%w: it goes on after its record batch", ErrCorrupt)
	}
	return chunk, nil
}

func decodeColumn(budget *Budget, field arrow.Field, values arrow.Array, rows int, use Use) (*Column, error) {
	if values.Len() != rows {
		return nil, fmt.Errorf("%w: column %s has %d rows of %d", ErrCorrupt, field.Name, values.Len(), rows)
	}
	var t Type
	logical, _ := field.Metadata.GetValue(typeKey)
	if _, err := fmt.Sscanf(logical, typeFormat, &t.Kind, &t.Precision, &t.Scale); err != nil ||
		int(t.Kind) >= len(kindNames) || max(t.Precision, t.Scale) > MaxPrecision {
		return nil, fmt.Errorf("%w: column %s has the unknown type %q", ErrCorrupt, field.Name, logical)
	}
	arena := NewArena(budget)
	defer arena.Close()
	builder := NewBuilder(arena, t, use)
	if values.Len() == 0 {
		return builder.Finish(nil)
	}
	v, err := fromArrow(values.Data())
	if err != nil {
		return nil, fmt.Errorf("%w: column %s: %w", ErrCorrupt, field.Name, err)
	}
	if v.Lane() != t.Lane() {
		return nil, fmt.Errorf("%w: column %s holds %s as Arrow's %s", ErrCorrupt, field.Name, t, field.Type)
	}
	if v.Form != Packed && v.Form != I128 {
		if err := builder.Reserve(v.Len); err != nil {
			return nil, err
		}
	}
	if err := builder.Append(&v); err != nil {
		return nil, err
	}
	return builder.Finish(nil)
}
