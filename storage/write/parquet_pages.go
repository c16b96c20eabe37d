package write

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/volleysql/volley/vector"
)

// Parquet's numbers for kinds of page, and for encodings.
const (
	dataPage, dictionaryPage                       = 0, 2
	plainEncoding, rleEncoding, dictionaryEncoding = 0, 3, 8
)

// RowGroup is the pages of one chunk, which may go anywhere in a file.
type RowGroup struct {
	rows    int
	codec   Codec
	data    []byte
	columns []columnPages
}

type columnPages struct {
	start, dataAt, end int64 // in the row group's data
	plainBytes         int64
	statistics         record
}

// ParquetEncoder makes row groups. A chunk's dictionaries and ranges give their encodings, so it hashes nothing.
type ParquetEncoder struct {
	Codec Codec

	group         RowGroup
	page, packed  []byte
	scratch, rows vector.Buffer
}

// Encode returns a row group that lasts until the next call.
func (e *ParquetEncoder) Encode(schema vector.Schema, chunk *vector.Chunk) *RowGroup {
	e.group = RowGroup{rows: chunk.Len, codec: e.Codec, data: e.group.data[:0], columns: e.group.columns[:0]}
	for i, col := range chunk.Cols {
		pages := columnPages{start: int64(len(e.group.data)), statistics: statistics(schema[i].Type, &col.Summary)}
		e.encodeColumn(&pages, schema[i].Type, col)
		pages.end = int64(len(e.group.data))
		e.group.columns = append(e.group.columns, pages)
	}
	return &e.group
}

// statistics has bounds for the signed integers only: readers disagree on the order of the rest.
func statistics(t vector.Type, s *vector.Summary) record {
	r, physical := record{}.int64(3, s.Nulls), physicalType(t)
	if !s.HasRange || physical != int32Type && physical != int64Type || t.Kind >= vector.UTinyInt && t.Kind <= vector.UBigInt {
		return r
	}
	plain := func(v vector.Value) string { return string(appendInts(nil, physical, []int64{v.Int.Int64()})) }
	return r.text(5, plain(s.Max)).text(6, plain(s.Min))
}

func (e *ParquetEncoder) encodeColumn(pages *columnPages, t vector.Type, col *vector.Column) {
	const pageRows = 16 * vector.BatchSize
	entries, base := e.encodeDictionary(pages, t, col)
	pages.dataAt = int64(len(e.group.data))
	for start := 0; start < col.Len; start += pageRows {
		end, encoding := min(start+pageRows, col.Len), plainEncoding
		e.page = appendLevels(e.page[:0], col.Valid, start, end)
		switch {
		case entries > 0:
			width := max(bits.Len(uint(entries-1)), 1)
			encoding, e.page = dictionaryEncoding, append(e.page, byte(width))
			e.appendPacked(col, start, end, width, base, true)
		case t.Kind == vector.Bool:
			e.appendPacked(col, start, end, 1, 0, false)
		default:
			e.eachPresent(col, start, end, func(v *vector.Vector) { e.page = e.appendPlain(e.page, t, v) })
		}
		e.endPage(pages, dataPage, 5, record{}.int32(1, end-start).int32(2, encoding).int32(3, rleEncoding).int32(4, rleEncoding))
	}
}

// encodeDictionary writes the column's own dictionary, or one of every integer in a small range, which starts at base.
func (e *ParquetEncoder) encodeDictionary(pages *columnPages, t vector.Type, col *vector.Column) (entries int, base int64) {
	physical := physicalType(t)
	switch span := uint64(col.Max - col.Min); {
	case col.Dict != nil && col.Valid != nil && !col.Valid.Any():
		return 0, 0
	case col.Dict != nil:
		entries, e.page = col.Dict.Entries.Len, e.page[:0]
		for picks := range slices.Chunk(e.entriesInUse(col), vector.BatchSize) {
			part := col.Dict.Entries.Pick(picks)
			e.page = e.appendPlain(e.page, t, &part)
		}
	case (physical == int32Type || physical == int64Type) && col.Form <= vector.I64 && span < uint64(col.Len/8):
		entries, base, e.page = int(span)+1, col.Min, e.page[:0]
		for i := range int64(entries) {
			e.page = appendInts(e.page, physical, []int64{base + i})
		}
	default:
		return 0, 0
	}
	e.endPage(pages, dictionaryPage, 7, record{}.int32(1, entries).int32(2, plainEncoding))
	return entries, base
}

// entriesInUse returns each entry's own number, or if no row shows it, that of one that is shown.
// What lies under a NULL may be text that the query has masked.
func (e *ParquetEncoder) entriesInUse(col *vector.Column) []uint32 {
	picks, used := make([]uint32, col.Dict.Entries.Len), make(vector.Bitmap, vector.Words(col.Dict.Entries.Len))
	var shown int64
	e.eachPresent(col, 0, col.Len, func(v *vector.Vector) {
		for _, shown = range e.scratch.ReadInts(v) {
			used.Set(int(shown))
		}
	})
	for i := range picks {
		if picks[i] = uint32(i); !used.Get(i) {
			picks[i] = uint32(shown)
		}
	}
	return picks
}

// appendLevels says which rows have a value. A bitmap is already in the packed form. start is a multiple of 64.
func appendLevels(dst []byte, valid vector.Bitmap, start, end int) []byte {
	levels := append(binary.AppendUvarint(nil, uint64(end-start)<<1), 1)
	if valid != nil {
		groups := (end - start + 7) / 8
		levels = append(binary.AppendUvarint(nil, uint64(groups)<<1|1), vector.Reinterpret[byte](valid[start/64:])[:groups]...)
	}
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(levels))), levels...)
}

// eachPresent visits the rows from start to end that are not NULL, a batch at a time.
func (e *ParquetEncoder) eachPresent(col *vector.Column, start, end int, visit func(*vector.Vector)) {
	for ; start < end; start += vector.BatchSize {
		part := col.Slice(start, min(start+vector.BatchSize, end), nil)
		if part.Valid != nil {
			mask := e.rows.Mask.Full(part.Len)
			if mask.And(part.Valid); !mask.Any() {
				continue
			}
			part = part.Pick(mask.Rows(e.rows.Rows(vector.BatchSize)))
		}
		visit(&part)
	}
}

// appendPacked adds the values less base, in width bits each, and with header as one run of the hybrid encoding.
func (e *ParquetEncoder) appendPacked(col *vector.Column, start, end, width int, base int64, header bool) {
	var word uint64
	packed, filled, count := e.packed[:0], 0, 0
	e.eachPresent(col, start, end, func(v *vector.Vector) {
		w, n, out := word, filled, packed
		for _, value := range e.scratch.ReadInts(v) {
			if w, n = w|uint64(value-base)<<(n&63), n+width; n >= 32 {
				out, w, n = binary.LittleEndian.AppendUint32(out, uint32(w)), w>>32, n-32
			}
		}
		word, filled, packed, count = w, n, out, count+v.Len
	})
	groups := (count + 7) / 8
	e.packed = append(binary.LittleEndian.AppendUint32(packed, uint32(word)), make([]byte, width)...)
	if header {
		e.page = binary.AppendUvarint(e.page, uint64(groups)<<1|1)
	}
	e.page = append(e.page, e.packed[:groups*width]...)
}

func (e *ParquetEncoder) appendPlain(dst []byte, t vector.Type, v *vector.Vector) []byte {
	switch physical := physicalType(t); {
	case physical == bytesType:
		for _, s := range e.scratch.ReadStrings(v) {
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(s))), s...)
		}
	case physical == floatType:
		for _, f := range e.scratch.ReadFloats(v) {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(f)))
		}
	case physical == fixedType:
		for _, n := range e.scratch.ReadWide(v) {
			dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(n.Hi)), n.Lo)
		}
	case v.Form == vector.I128:
		for _, n := range e.scratch.ReadWide(v) {
			dst = binary.LittleEndian.AppendUint64(dst, n.Lo)
		}
	default:
		return appendInts(dst, physical, e.scratch.ReadInts(v))
	}
	return dst
}

func appendInts(dst []byte, physical int, values []int64) []byte {
	if physical != int32Type {
		return append(dst, vector.Reinterpret[byte](values)...)
	}
	for _, value := range values {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(value))
	}
	return dst
}

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil) // only options can be wrong
	return encoder
})

// Compress returns data compressed as a whole, in dst if that has room. Pieces of gzip or zstd can follow one another in a file.
func (c Codec) Compress(dst, data []byte) []byte {
	switch c {
	case Snappy:
		return s2.EncodeSnappy(slices.Grow(dst[:0], s2.MaxEncodedLen(len(data))), data)
	case Zstd:
		return zstdEncoder().EncodeAll(data, dst[:0])
	case Gzip:
		out := bytes.NewBuffer(dst[:0])
		w := gzip.NewWriter(out)
		_, _ = w.Write(data) // a buffer takes everything
		_ = w.Close()
		return out.Bytes()
	default:
		return append(dst[:0], data...)
	}
}

func (e *ParquetEncoder) endPage(pages *columnPages, kind, number int, details record) {
	e.packed = e.Codec.Compress(e.packed, e.page)
	checksum := int(int32(crc32.ChecksumIEEE(e.packed)))
	header := record{}.int32(1, kind).int32(2, len(e.page)).int32(3, len(e.packed)).int32(4, checksum).record(number, details).end()
	e.group.data = append(append(e.group.data, header...), e.packed...)
	pages.plainBytes += int64(len(header) + len(e.page))
}
