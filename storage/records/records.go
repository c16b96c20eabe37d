// Package records reads the Arrow records that a Go program hands over.
package records

import (
	"slices"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var plainKinds = map[arrow.Type]vector.Kind{
	arrow.NULL: vector.Null, arrow.BOOL: vector.Bool,
	arrow.INT8: vector.TinyInt, arrow.INT16: vector.SmallInt, arrow.INT32: vector.Int, arrow.INT64: vector.BigInt,
	arrow.UINT8: vector.UTinyInt, arrow.UINT16: vector.USmallInt, arrow.UINT32: vector.UInt, arrow.UINT64: vector.UBigInt,
	arrow.FLOAT32: vector.Float, arrow.FLOAT64: vector.Double, arrow.DATE32: vector.Date,
	arrow.STRING: vector.Text, arrow.LARGE_STRING: vector.Text, arrow.BINARY: vector.Binary, arrow.LARGE_BINARY: vector.Binary,
}

func typeOf(t arrow.DataType) (_ vector.Type, known bool) {
	switch t := t.(type) {
	case *arrow.Decimal128Type:
		return vector.DecimalType(int(t.Precision), int(t.Scale)), t.Scale >= 0 && t.Scale <= t.Precision && t.Precision <= vector.MaxPrecision
	case *arrow.Time64Type:
		return vector.Type{Kind: vector.Time, Scale: 3 * uint8(t.Unit)}, true
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return vector.Type{Kind: vector.Datetime, Scale: 3 * uint8(t.Unit)}, true
		}
		return vector.Type{Kind: vector.Timestamp, Scale: 3 * uint8(t.Unit)}, true
	}
	kind, known := plainKinds[t.ID()]
	return vector.Type{Kind: kind}, known
}

// Schema returns the columns that records of a schema make.
func Schema(schema *arrow.Schema) (fields vector.Schema, err error) {
	if schema == nil || schema.NumFields() == 0 {
		return nil, sqlerr.New(sqlerr.BadValue, "a schema needs a column")
	}
	for _, field := range schema.Fields() {
		t, known := typeOf(field.Type)
		if !known {
			return nil, sqlerr.New(sqlerr.NotSupported, "column %q has Arrow's type %s, which Volley cannot take from a record", field.Name, field.Type)
		}
		fields = append(fields, vector.Field{Name: field.Name, Type: t})
	}
	return fields, nil
}

// EachBatch lends use the rows of a record, having checked them against schema.
func EachBatch(record arrow.Record, schema vector.Schema, use func(*vector.Batch) error) (err error) {
	if int(record.NumCols()) != len(schema) {
		return sqlerr.New(sqlerr.BadValue, "a record has %d columns, and its schema %d", record.NumCols(), len(schema))
	}
	for i, field := range schema {
		if t, known := typeOf(record.Column(i).DataType()); !known || t != field.Type {
			return sqlerr.New(sqlerr.BadValue, "column %q is %s, but a record has it as Arrow's %s", field.Name, field.Type, record.Column(i).DataType())
		}
	}
	rows := int(record.NumRows())
	values := make([]vector.Value, min(rows, vector.BatchSize))
	for start := 0; start < rows && err == nil; start += vector.BatchSize {
		batch := &vector.Batch{Len: min(rows-start, vector.BatchSize)}
		for i, field := range schema {
			if err := readValues(values[:batch.Len], record.Column(i), start, field); err != nil {
				return err
			}
			batch.Cols = append(batch.Cols, vector.FromValues(field.Type, values[:batch.Len]))
		}
		err = use(batch)
	}
	return err
}

func readValues(into []vector.Value, column arrow.Array, start int, field vector.Field) error {
	read, t := valueReader(column), field.Type
	var lo, hi vector.Int128
	bounded := slices.Contains([]vector.Kind{vector.Decimal, vector.Date, vector.Time, vector.Datetime, vector.Timestamp}, t.Kind)
	if bounded {
		lo, hi = t.Limits()
	}
	for i := range into {
		if t.Kind == vector.Null || column.IsNull(start+i) {
			into[i] = vector.Value{Null: true}
			continue
		}
		v := read(start + i)
		if bounded && (v.Int.Compare(lo) < 0 || v.Int.Compare(hi) > 0) || t.Kind == vector.Text && !utf8.ValidString(v.Text) {
			return sqlerr.New(sqlerr.BadValue, "row %d of a record has no valid %s in column %q", start+i, t, field.Name)
		}
		into[i] = v
	}
	return nil
}

func valueReader(column arrow.Array) func(row int) vector.Value {
	switch c := column.(type) {
	case *array.Boolean:
		return func(row int) vector.Value { return vector.BoolValue(c.Value(row)) }
	case *array.Int8:
		return integers(c.Int8Values())
	case *array.Int16:
		return integers(c.Int16Values())
	case *array.Int32:
		return integers(c.Int32Values())
	case *array.Int64:
		return integers(c.Int64Values())
	case *array.Uint8:
		return integers(c.Uint8Values())
	case *array.Uint16:
		return integers(c.Uint16Values())
	case *array.Uint32:
		return integers(c.Uint32Values())
	case *array.Date32:
		return integers(c.Date32Values())
	case *array.Time64:
		return integers(c.Time64Values())
	case *array.Timestamp:
		return integers(c.TimestampValues())
	case *array.Uint64:
		return func(row int) vector.Value { return vector.Value{Int: vector.Int128{Lo: c.Value(row)}} }
	case *array.Decimal128:
		return func(row int) vector.Value {
			return vector.Value{Int: vector.Int128{Lo: c.Value(row).LowBits(), Hi: c.Value(row).HighBits()}}
		}
	case *array.Float32:
		return func(row int) vector.Value { return vector.Value{Float: float64(c.Value(row))} }
	case *array.Float64:
		return func(row int) vector.Value { return vector.Value{Float: c.Value(row)} }
	case interface{ Value(int) string }:
		return func(row int) vector.Value { return vector.Value{Text: c.Value(row)} }
	case interface{ Value(int) []byte }:
		return func(row int) vector.Value { return vector.Value{Text: vector.View(c.Value(row))} }
	}
	return nil // for a column of nothing but NULLs
}

func integers[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](values []T) func(int) vector.Value {
	return func(row int) vector.Value { return vector.IntValue(int64(values[row])) }
}
