package write

import (
	"encoding/binary"
	"io"

	"github.com/volleysql/volley/vector"
)

// Codec is how a Parquet file's pages are compressed. The values are Parquet's own.
type Codec int

// The codecs.
const (
	Uncompressed Codec = 0
	Snappy       Codec = 1
	Gzip         Codec = 2
	Zstd         Codec = 6
)

// Parquet's physical types.
const (
	booleanType, int32Type, int64Type = 0, 1, 2
	floatType, doubleType             = 4, 5
	bytesType, fixedType              = 6, 7
)

func physicalType(t vector.Type) int {
	switch {
	case t.Lane() == vector.TextLane:
		return bytesType
	case t.Kind == vector.Bool:
		return booleanType
	case t.Kind == vector.Float:
		return floatType
	case t.Kind == vector.Double:
		return doubleType
	case t.Kind == vector.Decimal && t.Precision > 18:
		return fixedType
	case t.Kind == vector.Decimal && t.Precision > 9, t.Kind == vector.BigInt, t.Kind == vector.UBigInt, t.IsTemporal() && t.Kind != vector.Date:
		return int64Type
	}
	return int32Type
}

// schemaElement describes a column by its logical type, and where there is one, by the older converted type too.
func schemaElement(field vector.Field) []byte {
	const optional, wideBytes = 1, 16
	t, none := field.Type, record{}
	e := record{}.int32(1, physicalType(t))
	if physicalType(t) == fixedType {
		e = e.int32(2, wideBytes)
	}
	e = e.int32(3, optional).text(4, field.Name)
	logical := func(e record, number int, details record) record {
		return e.record(10, record{}.record(number, details))
	}
	unit := record{}.record(int(t.Scale)/3, none) // 2 for microseconds, 3 for nanoseconds
	switch {
	case t.Kind == vector.Null:
		e = logical(e, 11, none)
	case t.Kind == vector.Text:
		e = logical(e.int32(6, 0), 1, none)
	case t.Kind == vector.JSON:
		e = logical(e.int32(6, 19), 12, none)
	case t.Kind == vector.Date:
		e = logical(e.int32(6, 6), 6, none)
	case t.Kind == vector.Decimal:
		e = logical(e.int32(6, 5).int32(7, int(t.Scale)).int32(8, int(t.Precision)), 5, record{}.int32(1, int(t.Scale)).int32(2, int(t.Precision)))
	case t.Kind == vector.Time:
		e = logical(e, 7, record{}.flag(1, false).record(2, unit))
	case t.IsTemporal():
		e = logical(e, 8, record{}.flag(1, t.Kind == vector.Timestamp).record(2, unit))
	case t.IsInteger():
		size, signed, converted := int(t.Kind-vector.TinyInt)%4, t.Kind <= vector.BigInt, 11
		if signed {
			converted = 15
		}
		e = logical(e.int32(6, converted+size), 10, record{}.field(1, thriftByte).then(8<<size).flag(2, signed))
	}
	return e.end()
}

// ParquetWriter writes a Parquet file, a row group at a time.
type ParquetWriter struct {
	out     io.Writer
	schema  vector.Schema
	encoder ParquetEncoder
	written int64
	rows    int64
	groups  [][]byte
}

const parquetMagic = "PAR1"

// NewParquet returns a writer of Snappy pages.
func NewParquet(out io.Writer, schema vector.Schema) *ParquetWriter {
	return &ParquetWriter{out: out, schema: schema, encoder: ParquetEncoder{Codec: Snappy}}
}

func (w *ParquetWriter) write(data []byte) error {
	if w.written == 0 {
		if _, err := io.WriteString(w.out, parquetMagic); err != nil {
			return err
		}
		w.written = int64(len(parquetMagic))
	}
	w.written += int64(len(data))
	_, err := w.out.Write(data)
	return err
}

// WriteChunk writes a chunk, whose columns are in memory, as one row group.
func (w *ParquetWriter) WriteChunk(chunk *vector.Chunk) error {
	return w.WriteRowGroup(w.encoder.Encode(w.schema, chunk))
}

// WriteRowGroup writes what an encoder made.
func (w *ParquetWriter) WriteRowGroup(group *RowGroup) error {
	if group.rows == 0 {
		return nil
	}
	if err := w.write(group.data); err != nil {
		return err
	}
	start := w.written - int64(len(group.data))
	columns, plainBytes := make([][]byte, len(group.columns)), int64(0)
	for i, c := range group.columns {
		encodings := [][]byte{{2 * plainEncoding}, {2 * rleEncoding}}
		if c.dataAt > c.start {
			encodings = append(encodings, []byte{2 * dictionaryEncoding})
		}
		meta := record{}.int32(1, physicalType(w.schema[i].Type)).list(2, thriftInt32, encodings...).list(3, thriftBytes, thriftText(w.schema[i].Name)).
			int32(4, int(group.codec)).int64(5, int64(group.rows)).int64(6, c.plainBytes).int64(7, c.end-c.start).int64(9, start+c.dataAt)
		if c.dataAt > c.start {
			meta = meta.int64(11, start+c.start)
		}
		columns[i], plainBytes = record{}.int64(2, 0).record(3, meta.record(12, c.statistics)).end(), plainBytes+c.plainBytes
	}
	w.groups = append(w.groups, record{}.list(1, thriftStruct, columns...).int64(2, plainBytes).int64(3, int64(group.rows)).end())
	w.rows += int64(group.rows)
	return nil
}

// Close writes the footer. It leaves the output open.
func (w *ParquetWriter) Close() error {
	elements, orders := [][]byte{record{}.text(4, "schema").int32(5, len(w.schema)).end()}, [][]byte(nil)
	for _, field := range w.schema {
		elements, orders = append(elements, schemaElement(field)), append(orders, record{}.record(1, record{}).end())
	}
	footer := record{}.int32(1, 1).list(2, thriftStruct, elements...).int64(3, w.rows).list(4, thriftStruct, w.groups...).
		text(6, "volley").list(7, thriftStruct, orders...).end()
	return w.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...))
}
