package write

import (
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// ArrowSchema returns the Arrow form of a schema. JSON is text, and a TIMESTAMP is in UTC.
func ArrowSchema(schema vector.Schema) *arrow.Schema {
	fields := make([]arrow.Field, len(schema))
	for i, field := range schema {
		fields[i] = arrow.Field{Name: field.Name, Type: arrowType(field.Type), Nullable: !field.NotNull}
	}
	return arrow.NewSchema(fields, nil)
}

var plainArrowTypes = [...]arrow.DataType{
	vector.Null: arrow.Null, vector.Bool: &arrow.BooleanType{},
	vector.TinyInt: &arrow.Int8Type{}, vector.SmallInt: &arrow.Int16Type{}, vector.Int: &arrow.Int32Type{}, vector.BigInt: &arrow.Int64Type{},
	vector.UTinyInt: &arrow.Uint8Type{}, vector.USmallInt: &arrow.Uint16Type{}, vector.UInt: &arrow.Uint32Type{}, vector.UBigInt: &arrow.Uint64Type{},
	vector.Float: &arrow.Float32Type{}, vector.Double: &arrow.Float64Type{}, vector.Date: &arrow.Date32Type{},
	vector.Text: &arrow.StringType{}, vector.Binary: &arrow.BinaryType{}, vector.JSON: &arrow.StringType{},
}

func arrowType(t vector.Type) arrow.DataType {
	unit := arrow.Microsecond
	if t.Scale > 6 {
		unit = arrow.Nanosecond
	}
	switch t.Kind {
	case vector.Decimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case vector.Time:
		return &arrow.Time64Type{Unit: unit}
	case vector.Datetime:
		return &arrow.TimestampType{Unit: unit}
	case vector.Timestamp:
		return &arrow.TimestampType{Unit: unit, TimeZone: "UTC"}
	}
	return plainArrowTypes[t.Kind]
}

// Records gathers batches into Arrow records of their declared types, on the Go heap.
type Records struct {
	schema  *arrow.Schema
	columns []recordColumn
	scratch *vector.Buffer
	rows    int
}

type recordColumn struct {
	kind vector.Kind
	// valid stays empty until a batch may have a NULL. values holds the offsets of text.
	valid, values, text []byte
}

// NewRecords returns an empty gathering.
func NewRecords(arena *vector.Arena, schema vector.Schema) *Records {
	r := &Records{schema: ArrowSchema(schema), columns: make([]recordColumn, len(schema)), scratch: arena.Buffer()}
	for i, field := range schema {
		r.columns[i].kind = field.Type.Kind
	}
	return r
}

// Schema returns the schema of the records.
func (r *Records) Schema() *arrow.Schema { return r.schema }

// Len returns the number of rows gathered.
func (r *Records) Len() int { return r.rows }

// Bytes returns the size of the rows gathered.
func (r *Records) Bytes() (size int) {
	for _, c := range r.columns {
		size += len(c.valid) + len(c.values) + len(c.text)
	}
	return size
}

// Append copies a batch's rows.
func (r *Records) Append(batch *vector.Batch) error {
	for i := range r.columns {
		c, v := &r.columns[i], &batch.Cols[i]
		c.appendValidity(r.scratch.Validity(v), r.rows, v.Len)
		c.appendValues(r.scratch, v, r.rows)
		if len(c.text) > math.MaxInt32 {
			return sqlerr.New(sqlerr.TooLong, "the column %q has over 2 GB of text in one Arrow record", r.schema.Field(i).Name)
		}
	}
	r.rows += batch.Len
	return nil
}

// Record returns the rows gathered. It lasts until Reuse.
func (r *Records) Record() arrow.Record {
	arrays := make([]arrow.Array, len(r.columns))
	for i, c := range r.columns {
		buffers, nulls := []*memory.Buffer{nil, memory.NewBufferBytes(c.values)}, 0
		switch {
		case c.kind == vector.Null:
			buffers, nulls = buffers[:1], r.rows
		case len(c.valid) > 0:
			buffers[0], nulls = memory.NewBufferBytes(c.valid), r.rows-bitutil.CountSetBits(c.valid, 0, r.rows)
		}
		if c.kind >= vector.Text {
			buffers = append(buffers, memory.NewBufferBytes(c.text))
		}
		arrays[i] = array.MakeFromData(array.NewData(r.schema.Field(i).Type, r.rows, buffers, nil, nulls, 0))
	}
	return array.NewRecord(r.schema, arrays, int64(r.rows))
}

// Reuse starts the next record in the memory of the last.
func (r *Records) Reuse() { r.restart(func(b []byte) []byte { return b[:0] }) }

// Renew starts the next record in new memory.
func (r *Records) Renew() {
	r.restart(func(b []byte) []byte { return make([]byte, 0, len(b)+len(b)/16) })
}

func (r *Records) restart(empty func([]byte) []byte) {
	for i := range r.columns {
		c := &r.columns[i]
		c.valid, c.values, c.text = empty(c.valid), empty(c.values), empty(c.text)
	}
	r.rows = 0
}

func (c *recordColumn) appendValidity(valid vector.Bitmap, at, n int) {
	if valid == nil && len(c.valid) == 0 {
		return
	}
	known := at
	if len(c.valid) == 0 {
		known = 0
	}
	extend[byte](&c.valid, (at+n+7)/8-len(c.valid))
	bitutil.SetBitsTo(c.valid, int64(known), int64(at+n-known), true)
	if valid != nil {
		bitutil.CopyBitmap(vector.Reinterpret[byte](valid), 0, n, c.valid, at)
	}
}

func (c *recordColumn) appendValues(scratch *vector.Buffer, v *vector.Vector, at int) {
	switch c.kind {
	case vector.Null:
	case vector.Bool:
		extend[byte](&c.values, (at+v.Len+7)/8-len(c.values))
		for i, n := range scratch.ReadInts(v) {
			bitutil.SetBitTo(c.values, at+i, n != 0)
		}
	case vector.TinyInt, vector.UTinyInt:
		narrow(extend[int8](&c.values, v.Len), scratch.ReadInts(v))
	case vector.SmallInt, vector.USmallInt:
		narrow(extend[int16](&c.values, v.Len), scratch.ReadInts(v))
	case vector.Int, vector.UInt, vector.Date:
		narrow(extend[int32](&c.values, v.Len), scratch.ReadInts(v))
	case vector.Float:
		values := extend[uint32](&c.values, v.Len)
		for i, f := range scratch.ReadFloats(v) {
			values[i] = math.Float32bits(float32(f))
		}
	case vector.Decimal:
		copy(extend[vector.Int128](&c.values, v.Len), scratch.ReadWide(v))
	case vector.UBigInt:
		values := extend[uint64](&c.values, v.Len)
		for i, n := range scratch.ReadWide(v) {
			values[i] = n.Lo
		}
	case vector.Text, vector.Binary, vector.JSON:
		c.appendText(scratch, v)
	default:
		v.CopyInts(extend[int64](&c.values, v.Len))
	}
	if valid := scratch.Validity(v); valid != nil && c.kind != vector.Null && c.kind < vector.Text {
		c.blankNulls(valid, at, v.Len)
	}
}

// blankNulls wipes what lies under the NULLs, which may be values that the query has masked.
func (c *recordColumn) blankNulls(valid vector.Bitmap, at, n int) {
	width := len(c.values) / (at + n)
	for i := range n {
		switch {
		case valid.Get(i):
		case c.kind == vector.Bool:
			bitutil.ClearBit(c.values, at+i)
		default:
			clear(c.values[(at+i)*width:][:width])
		}
	}
}

func (c *recordColumn) appendText(scratch *vector.Buffer, v *vector.Vector) {
	if len(c.values) == 0 {
		extend[int32](&c.values, 1)[0] = 0
	}
	ends := extend[int32](&c.values, v.Len)
	if v.Form == vector.Packed && v.Rows == nil && v.Valid == nil {
		offsets, all := v.Packed()
		for i, end := range offsets[1 : v.Len+1] {
			ends[i] = end - offsets[0] + int32(len(c.text))
		}
		c.text = append(c.text, all[offsets[0]:offsets[v.Len]]...)
		return
	}
	valid, text := scratch.Validity(v), c.text
	for i, s := range scratch.ReadStrings(v) {
		if valid == nil || valid.Get(i) { // what lies under a NULL may be another row's text
			text = append(text, s...)
		}
		ends[i] = int32(len(text))
	}
	c.text = text
}

// extend lengthens a buffer by n values, and returns them.
func extend[T vector.Plain](buffer *[]byte, n int) []T {
	start, size := len(*buffer), n*len(vector.Reinterpret[byte](make([]T, 1)))
	*buffer = slices.Grow(*buffer, size)[:start+size]
	return vector.Reinterpret[T]((*buffer)[start:])
}

func narrow[T int8 | int16 | int32](dst []T, src []int64) {
	dst = dst[:len(src)]
	for i, value := range src {
		dst[i] = T(value)
	}
}
