package ipc

import (
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/volleysql/volley/vector"
)

var plainTypes = map[arrow.Type]vector.Kind{
	arrow.NULL: vector.Null, arrow.BOOL: vector.Bool,
	arrow.INT8: vector.TinyInt, arrow.INT16: vector.SmallInt, arrow.INT32: vector.Int, arrow.INT64: vector.BigInt,
	arrow.UINT8: vector.UTinyInt, arrow.UINT16: vector.USmallInt, arrow.UINT32: vector.UInt, arrow.UINT64: vector.UBigInt,
	arrow.FLOAT16: vector.Float, arrow.FLOAT32: vector.Float, arrow.FLOAT64: vector.Double,
	arrow.DATE32: vector.Date, arrow.DATE64: vector.Date, arrow.DURATION: vector.BigInt,
	arrow.STRING: vector.Text, arrow.LARGE_STRING: vector.Text, arrow.STRING_VIEW: vector.Text,
	arrow.BINARY: vector.Binary, arrow.LARGE_BINARY: vector.Binary, arrow.BINARY_VIEW: vector.Binary, arrow.FIXED_SIZE_BINARY: vector.Binary,
}

func sqlType(from arrow.DataType) (vector.Type, error) {
	if kind, ok := plainTypes[from.ID()]; ok {
		return vector.Type{Kind: kind}, nil
	}
	switch t := from.(type) {
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return clockType(vector.Datetime, t.Unit), nil
		}
		return clockType(vector.Timestamp, t.Unit), nil
	case arrow.TemporalWithUnit:
		return clockType(vector.Time, t.TimeUnit()), nil
	case arrow.DecimalType:
		if precision, scale := int(t.GetPrecision()), int(t.GetScale()); scale >= 0 && max(scale, 1) <= precision && precision <= vector.MaxPrecision {
			return vector.DecimalType(precision, scale), nil
		}
	case *arrow.DictionaryType:
		return sqlType(t.ValueType)
	case *arrow.RunEndEncodedType:
		return sqlType(t.Encoded())
	case arrow.ExtensionType:
		return sqlType(t.StorageType())
	case *arrow.MapType:
		if _, err := sqlType(t.KeyType()); err != nil {
			return vector.Type{}, err
		}
		value, err := sqlType(t.ItemType())
		return vector.MapOf(value), err
	case arrow.ListLikeType:
		element, err := sqlType(t.Elem())
		return vector.ListOf(element), err
	case *arrow.StructType:
		members := make(vector.Schema, t.NumFields())
		for i, field := range t.Fields() {
			member, err := sqlType(field.Type)
			if err != nil {
				return member, err
			}
			members[i] = vector.Field{Name: field.Name, Type: member}
		}
		return vector.StructOf(members), nil
	}
	return vector.Type{}, fmt.Errorf("its type, %s, is not supported", from)
}

func clockType(kind vector.Kind, unit arrow.TimeUnit) vector.Type {
	if unit == arrow.Nanosecond {
		return vector.Type{Kind: kind, Scale: 9}
	}
	return vector.Type{Kind: kind, Scale: 6}
}
