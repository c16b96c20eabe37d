package vector

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/zeebo/xxh3"
)

// encoded returns a chunk's bytes and its rows by column.
func (m model) encoded(types []Type, n int) ([]byte, [][]Value) {
	chunk, cols := &Chunk{Len: n}, make([][]Value, len(types))
	defer chunk.Release()
	for i, typ := range types {
		cols[i] = m.rows(typ, n)
		chunk.Cols = append(chunk.Cols, m.column(typ, oneOf(m, Transient, Lasting), cols[i]))
	}
	data, err := chunk.Encode()
	m.must(err)
	return data, cols
}

func TestWireRoundTrip(t *testing.T) {
	m := newModel(t)
	for _, types := range [][]Type{nil, everyType, slices.Repeat([]Type{TextType, BinaryType}, 10)} {
		for _, n := range []int{0, 1, 2, 7, 8, 9, 64, 65, 300, BatchSize + 1, 5000} {
			data, cols := m.encoded(types, n)
			data = append([]byte{0}, data...)[1:] // unaligned
			chunk, err := DecodeChunk(m.arena.Budget(), data, oneOf(m, Transient, Lasting))
			m.must(err)
			clear(data)
			if chunk.Len != n || len(chunk.Cols) != len(types) {
				t.Fatalf("got %d rows of %d columns, want %d of %d", chunk.Len, len(chunk.Cols), n, len(types))
			}
			for i, col := range chunk.Cols {
				if col.Type != types[i] {
					t.Errorf("%s came back as %s", types[i], col.Type)
				}
				m.check(&col.Vector, cols[i])
				m.checkSummary(&col.Summary, cols[i])
			}
			chunk.Release()
		}
	}
}

func TestDecodingUnderEveryLimit(t *testing.T) {
	m := newModel(t)
	data, cols := m.encoded([]Type{BigIntType, TextType, DoubleType}, 300)
	chunk := m.underEveryLimit(func(budget *Budget) (*Chunk, error) { return DecodeChunk(budget, data, Transient) })
	defer chunk.Release()
	for i, col := range chunk.Cols {
		m.check(&col.Vector, cols[i])
	}
}

func (m model) checkCorrupt(what string, data []byte) {
	m.Helper()
	if _, err := DecodeChunk(m.arena.Budget(), data, Lasting); !errors.Is(err, ErrCorrupt) {
		m.Errorf("%s: got the error %v", what, err)
	}
}

func withChecksum(stream []byte) []byte {
	return binary.LittleEndian.AppendUint64(slices.Clone(stream), xxh3.Hash(stream))
}

func TestDamageIsAnError(t *testing.T) {
	m := newModel(t)
	data, _ := m.encoded([]Type{IntType, TextType}, 20)
	m.checkCorrupt("a byte added", append(slices.Clone(data), 0))
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << m.IntN(8)
		m.checkCorrupt(fmt.Sprint("a bit flipped in byte ", i), flipped)
		m.checkCorrupt(fmt.Sprint("cut at byte ", i), data[:i])
	}
	const endOfStream = 8
	for i := range len(data) - checksumSize - endOfStream {
		m.checkCorrupt(fmt.Sprint("cut before the checksum was taken, at byte ", i), withChecksum(data[:i]))
	}
}

// stream writes records of one column with Arrow's writer, which checks little.
func (m model) stream(logical string, data *array.Data, records int) []byte {
	field := arrow.Field{Name: "0", Type: data.DataType(), Nullable: true, Metadata: arrow.MetadataFrom(map[string]string{typeKey: logical})}
	schema := arrow.NewSchema([]arrow.Field{field}, nil)
	var out bytes.Buffer
	writer := ipc.NewWriter(&out, ipc.WithSchema(schema))
	for range records {
		m.must(writer.Write(array.NewRecord(schema, []arrow.Array{array.MakeFromData(data)}, int64(data.Len()))))
	}
	m.must(writer.Close())
	return withChecksum(out.Bytes())
}

func TestOtherArrowStreamsAreErrors(t *testing.T) {
	m := newModel(t)
	integer, text := fmt.Sprintf(typeFormat, Int, 0, 0), fmt.Sprintf(typeFormat, Text, 0, 0)
	fixed := func(typ arrow.DataType) *array.Data {
		return array.NewData(typ, 2, []*memory.Buffer{nil, arrowBuffer([]int32{1, 2})}, nil, 0, 0)
	}
	packed := func(nulls int, offsets ...int32) *array.Data {
		buffers := []*memory.Buffer{arrowBuffer([]byte{0xFF << nulls}), arrowBuffer(offsets), arrowBuffer([]byte("abc"))}
		return array.NewData(arrow.BinaryTypes.String, len(offsets)-1, buffers, nil, nulls, 0)
	}
	coded := func(entries *array.Data, codes ...int8) *array.Data {
		typ := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: entries.DataType()}
		return array.NewDataWithDictionary(typ, len(codes), []*memory.Buffer{nil, arrowBuffer(codes)}, 0, 0, entries)
	}
	sound, int32s := packed(0, 0, 1, 3), fixed(arrow.PrimitiveTypes.Int32)
	chunk, err := DecodeChunk(m.arena.Budget(), m.stream(text, coded(sound, 1, 0), 1), Lasting)
	m.must(err)
	defer chunk.Release()
	m.check(&chunk.Cols[0].Vector, []Value{{Text: "bc"}, {Text: "a"}})

	for what, data := range map[string][]byte{
		"no record":              m.stream(integer, int32s, 0),
		"two records":            m.stream(integer, int32s, 2),
		"no type":                m.stream("", int32s, 1),
		"unknown kind":           m.stream("200,0,0", int32s, 1),
		"too many digits":        m.stream(fmt.Sprintf(typeFormat, Decimal, 39, 0), int32s, 1),
		"wrong lane":             m.stream(text, int32s, 1),
		"unknown form":           m.stream(integer, fixed(arrow.PrimitiveTypes.Uint32), 1),
		"offsets that go back":   m.stream(text, packed(0, 0, 2, 1, 3), 1),
		"offset past the text":   m.stream(text, packed(0, 0, 900, 3), 1),
		"code past the entries":  m.stream(text, coded(sound, 0, 2), 1),
		"negative code":          m.stream(text, coded(sound, -1), 1),
		"dictionary of integers": m.stream(text, coded(int32s, 0), 1),
		"NULL in the dictionary": m.stream(text, coded(packed(1, 0, 1, 3), 1), 1),
	} {
		m.checkCorrupt(what, data)
	}
}
