package flight

import (
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/vector"
)

// readArguments returns a list of arguments for each row sent. Sending no columns means one empty list.
func readArguments(params flight.MessageReader) (lists [][]any, err error) {
	if schema := params.Schema(); schema == nil || schema.NumFields() == 0 {
		return [][]any{nil}, nil
	}
	for params.Next() {
		record := params.Record()
		for row := range int(record.NumRows()) {
			args := make([]any, record.NumCols())
			for i, column := range record.Columns() {
				if args[i], err = argument(column, row); err != nil {
					return nil, err
				}
			}
			lists = append(lists, args)
		}
	}
	return lists, params.Err()
}

func argument(column arrow.Array, row int) (any, error) {
	if column.DataType().ID() == arrow.NULL || column.IsNull(row) {
		return nil, nil
	}
	switch column := column.(type) {
	case *array.Int8:
		return column.Value(row), nil
	case *array.Uint8:
		return column.Value(row), nil
	case *array.Float32:
		return column.Value(row), nil
	case *array.Float64:
		return column.Value(row), nil
	case *array.Boolean, *array.Int16, *array.Int32, *array.Int64, *array.Uint16, *array.Uint32, *array.Uint64:
		return column.GetOneForMarshal(row), nil
	case interface{ Value(int) string }:
		return strings.Clone(column.Value(row)), nil
	case interface{ Value(int) []byte }:
		return append([]byte{}, column.Value(row)...), nil
	case *array.Dictionary:
		return argument(column.Dictionary(), column.GetValueIndex(row))
	case *array.DenseUnion:
		return argument(column.Field(column.ChildID(row)), int(column.ValueOffset(row)))
	case *array.Decimal128:
		t, n := column.DataType().(*arrow.Decimal128Type), column.Value(row)
		if t.Scale >= 0 && t.Scale <= t.Precision && t.Precision <= vector.MaxPrecision && n.FitsInPrecision(t.Precision) {
			value := vector.Value{Int: vector.Int128{Lo: n.LowBits(), Hi: n.HighBits()}}
			return volley.Typed{Type: vector.DecimalType(int(t.Precision), int(t.Scale)), Value: value}, nil
		}
	case *array.Date32:
		return temporal(vector.Date, int64(column.Value(row)), arrow.Second)
	case *array.Date64:
		return temporal(vector.Date, int64(column.Value(row))/(1000*vector.SecondsPerDay), arrow.Second)
	case *array.Time32:
		return temporal(vector.Time, int64(column.Value(row)), column.DataType().(*arrow.Time32Type).Unit)
	case *array.Time64:
		return temporal(vector.Time, int64(column.Value(row)), column.DataType().(*arrow.Time64Type).Unit)
	case *array.Timestamp:
		t := column.DataType().(*arrow.TimestampType)
		if t.TimeZone == "" {
			return temporal(vector.Datetime, int64(column.Value(row)), t.Unit)
		}
		return temporal(vector.Timestamp, int64(column.Value(row)), t.Unit)
	}
	return nil, status.Errorf(codes.InvalidArgument, "a parameter of the type %s is not supported", column.DataType())
}

// The years 1 to 9999, in days since 1970.
const firstDay, lastDay = -719162, 2932896

// temporal returns a count of days for a DATE, and of the unit otherwise.
func temporal(kind vector.Kind, count int64, unit arrow.TimeUnit) (any, error) {
	t, perDay, factor := vector.Type{Kind: kind, Scale: 6}, int64(vector.SecondsPerDay*1e9/unit.Multiplier()), int64(unit.Multiplier()/1000)
	switch {
	case kind == vector.Date:
		t.Scale, perDay, factor = 0, 1, 1
	case unit == arrow.Nanosecond:
		t.Scale, factor = 9, 1
	}
	days := count / perDay
	if count%perDay < 0 {
		days--
	}
	if days < firstDay || days > lastDay || kind == vector.Time && days != 0 {
		return nil, status.Errorf(codes.InvalidArgument, "a parameter is out of range for %s", kind)
	}
	return volley.Typed{Type: t, Value: vector.IntValue(count * factor)}, nil
}
