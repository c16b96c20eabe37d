package parquet

import (
	"fmt"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/volleysql/volley/vector"
)

// storedType says how a file keeps a column's values, and what they mean.
type storedType struct {
	Physical format.Type
	Width    int // bytes in a plain value, or 0 for booleans and byte arrays
	Type     vector.Type
	Millis   bool // the values count milliseconds, not Type's microseconds
	UUID     bool
}

const undefinedType = "its type is not one that Parquet defines"

var physicalTypes = map[format.Type]storedType{
	format.Types.Boolean:           {Type: vector.BoolType},
	format.Types.Int32:             {Type: vector.IntType, Width: 4},
	format.Types.Int64:             {Type: vector.BigIntType, Width: 8},
	format.Types.Int96:             {Type: vector.DatetimeType, Width: 12},
	format.Types.Float:             {Type: vector.Type{Kind: vector.Float}, Width: 4},
	format.Types.Double:            {Type: vector.DoubleType, Width: 8},
	format.Types.ByteArray:         {Type: vector.BinaryType},
	format.Types.FixedLenByteArray: {Type: vector.BinaryType},
}

var convertedTypes = map[schema.ConvertedType]storedType{
	schema.ConvertedTypes.UTF8:            {Type: vector.TextType},
	schema.ConvertedTypes.Enum:            {Type: vector.TextType},
	schema.ConvertedTypes.JSON:            {Type: vector.JSONType},
	schema.ConvertedTypes.Date:            {Type: vector.DateType},
	schema.ConvertedTypes.TimeMillis:      {Type: vector.TimeType, Millis: true},
	schema.ConvertedTypes.TimeMicros:      {Type: vector.TimeType},
	schema.ConvertedTypes.TimestampMillis: {Type: vector.TimestampType, Millis: true},
	schema.ConvertedTypes.TimestampMicros: {Type: vector.TimestampType},
	schema.ConvertedTypes.Int8:            {Type: vector.Type{Kind: vector.TinyInt}},
	schema.ConvertedTypes.Int16:           {Type: vector.Type{Kind: vector.SmallInt}},
	schema.ConvertedTypes.Uint8:           {Type: vector.Type{Kind: vector.UTinyInt}},
	schema.ConvertedTypes.Uint16:          {Type: vector.Type{Kind: vector.USmallInt}},
	schema.ConvertedTypes.Uint32:          {Type: vector.Type{Kind: vector.UInt}},
	schema.ConvertedTypes.Uint64:          {Type: vector.Type{Kind: vector.UBigInt}},
}

// readType maps an element of the schema to SQL. An annotation that we do not
// know leaves the physical type as it is.
func readType(meta *metadata.FileMetaData, index int) (t storedType, refusal string) {
	element := meta.FileMetaData.Schema[index]
	if !element.IsSetType() {
		return t, "a struct without members is not supported"
	}
	physical := format.Type(element.GetType())
	t, known := physicalTypes[physical]
	t.Physical = physical
	if physical == format.Types.FixedLenByteArray {
		t.Width = int(element.GetTypeLength())
		known = t.Width > 0
	}
	if !known {
		return t, undefinedType
	}

	converted := schema.ConvertedTypes.None
	if element.IsSetConvertedType() {
		converted = schema.ConvertedType(element.GetConvertedType())
	}
	logical := element.LogicalType
	if logical == nil {
		allocate(&logical)
	}
	switch {
	case logical.IsSetSTRING(), logical.IsSetENUM():
		t.Type = vector.TextType
	case logical.IsSetJSON():
		t.Type = vector.JSONType
	case logical.IsSetUUID():
		t.Type, t.UUID = vector.TextType, true
	case logical.IsSetFLOAT16():
		t.Type = vector.Type{Kind: vector.Float}
	case logical.IsSetUNKNOWN():
		t.Type = vector.NullType
	case logical.IsSetDATE():
		t.Type = vector.DateType
	case logical.IsSetINTEGER():
		t.Type = integerType(logical.INTEGER.BitWidth, logical.INTEGER.IsSigned)
	case logical.IsSetTIME():
		refusal = t.setClock(vector.Time, logical.TIME.Unit)
	case logical.IsSetTIMESTAMP() && logical.TIMESTAMP.IsAdjustedToUTC:
		refusal = t.setClock(vector.Timestamp, logical.TIMESTAMP.Unit)
	case logical.IsSetTIMESTAMP():
		refusal = t.setClock(vector.Datetime, logical.TIMESTAMP.Unit)
	case logical.IsSetDECIMAL():
		refusal = t.setDecimal(logical.DECIMAL.Precision, logical.DECIMAL.Scale)
	case converted == schema.ConvertedTypes.Decimal:
		refusal = t.setDecimal(element.GetPrecision(), element.GetScale())
	default:
		if meaning, ok := convertedTypes[converted]; ok {
			t.Type, t.Millis = meaning.Type, meaning.Millis
		}
	}
	if refusal == "" && !t.consistent() {
		refusal = fmt.Sprintf("%s cannot be stored as %s", t.Type, physical)
	}
	return t, refusal
}

func integerType(width int8, signed bool) vector.Type {
	kind := vector.UTinyInt
	if signed {
		kind = vector.TinyInt
	}
	for bits := 8; bits < min(int(width), 64); bits *= 2 {
		kind++
	}
	return vector.Type{Kind: kind}
}

type timeUnit interface {
	IsSetMILLIS() bool
	IsSetMICROS() bool
	IsSetNANOS() bool
}

func (t *storedType) setClock(kind vector.Kind, unit timeUnit) (refusal string) {
	t.Type, t.Millis = vector.Type{Kind: kind, Scale: 6}, unit.IsSetMILLIS()
	if unit.IsSetNANOS() {
		t.Type.Scale = 9
	} else if !unit.IsSetMICROS() && !t.Millis {
		return "its unit of time is not supported"
	}
	return ""
}

func (t *storedType) setDecimal(precision, scale int32) (refusal string) {
	if precision < 1 || precision > vector.MaxPrecision || scale < 0 || scale > precision {
		return fmt.Sprintf("DECIMAL(%d,%d) is not supported: the most digits are %d", precision, scale, vector.MaxPrecision)
	}
	t.Type = vector.DecimalType(int(precision), int(scale))
	return ""
}

func (t *storedType) isInteger() bool {
	return t.Physical == format.Types.Int32 || t.Physical == format.Types.Int64
}

func (t *storedType) isBytes() bool {
	return t.Physical == format.Types.ByteArray || t.Physical == format.Types.FixedLenByteArray
}

func (t *storedType) isUnsigned() bool {
	return t.Type.Kind >= vector.UTinyInt && t.Type.Kind <= vector.UBigInt
}

// consistent reports whether the physical type can carry the SQL type.
func (t *storedType) consistent() bool {
	switch {
	case t.Type == vector.NullType, t.Type == physicalTypes[t.Physical].Type:
		return true
	case t.Type.Kind == vector.Decimal:
		return t.isInteger() || t.isBytes()
	case t.Type.Kind == vector.Float:
		return t.isBytes() && t.Width == 2
	case t.Type.Lane() == vector.TextLane:
		return t.isBytes() && (!t.UUID || t.Width == 16)
	}
	return t.isInteger()
}
