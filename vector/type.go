package vector

import "fmt"

// Kind is a family of SQL types.
type Kind uint8

// The kinds. Null is the type of a bare NULL literal.
const (
	Null Kind = iota
	Bool
	TinyInt
	SmallInt
	Int
	BigInt
	UTinyInt
	USmallInt
	UInt
	UBigInt
	Decimal   // an integer count of 10^-Scale
	Float     // a float32, held exactly in a float64
	Double    // a float64
	Date      // days since 1970-01-01
	Time      // 10^-Scale seconds since midnight
	Datetime  // 10^-Scale seconds since 1970-01-01 on a wall clock
	Timestamp // 10^-Scale seconds since the Unix epoch
	Text
	Binary
	JSON // the text of a JSON value
)

var kindNames = [...]string{
	Null: "NULL", Bool: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT", Int: "INT", BigInt: "BIGINT",
	UTinyInt: "TINYINT UNSIGNED", USmallInt: "SMALLINT UNSIGNED", UInt: "INT UNSIGNED", UBigInt: "BIGINT UNSIGNED",
	Decimal: "DECIMAL", Float: "FLOAT", Double: "DOUBLE", Date: "DATE", Time: "TIME", Datetime: "DATETIME",
	Timestamp: "TIMESTAMP", Text: "VARCHAR", Binary: "BLOB", JSON: "JSON",
}

func (k Kind) String() string { return kindNames[k] }

// MaxPrecision is the most digits that a DECIMAL holds.
const MaxPrecision = 38

// Type is a logical SQL type. Types are compared with ==.
type Type struct {
	Kind      Kind
	Precision uint8 // digits of a DECIMAL
	Scale     uint8 // fractional digits: of a DECIMAL, or of a second (6 or 9)
	// Shape is what is known of the inside of a JSON value: see [ListOf] and [StructOf].
	// For a TIMESTAMP it names the zone: see [Type.InZone].
	Shape string
}

// Types in common use.
var (
	NullType      = Type{Kind: Null}
	BoolType      = Type{Kind: Bool}
	IntType       = Type{Kind: Int}
	BigIntType    = Type{Kind: BigInt}
	DoubleType    = Type{Kind: Double}
	DateType      = Type{Kind: Date}
	TimeType      = Type{Kind: Time, Scale: 6}
	DatetimeType  = Type{Kind: Datetime, Scale: 6}
	TimestampType = Type{Kind: Timestamp, Scale: 6}
	TextType      = Type{Kind: Text}
	BinaryType    = Type{Kind: Binary}
	JSONType      = Type{Kind: JSON}
)

// DecimalType returns DECIMAL(precision, scale), with the precision capped at MaxPrecision.
func DecimalType(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: uint8(min(precision, MaxPrecision)), Scale: uint8(scale)}
}

func (t Type) String() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.Scale > 6:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Scale)
	}
	return t.Kind.String()
}

// Lane is the machine representation that a type computes in.
type Lane uint8

// The lanes. IntLane covers both int64 and Int128.
const (
	IntLane Lane = iota
	FloatLane
	TextLane
)

// Lane returns the representation of the type's values.
func (t Type) Lane() Lane {
	switch t.Kind {
	case Float, Double:
		return FloatLane
	case Text, Binary, JSON:
		return TextLane
	default:
		return IntLane
	}
}

// IsInteger reports whether t is a signed or unsigned integer type.
func (t Type) IsInteger() bool { return t.Kind >= TinyInt && t.Kind <= UBigInt }

// IsNumeric reports whether t is an integer, decimal or floating-point type.
func (t Type) IsNumeric() bool { return t.Kind >= TinyInt && t.Kind <= Double }

// IsTemporal reports whether t is a date or time type.
func (t Type) IsTemporal() bool { return t.Kind >= Date && t.Kind <= Timestamp }

// MayBeWide reports whether some values of t need an Int128.
func (t Type) MayBeWide() bool {
	return t.Kind == UBigInt || t.Kind == Decimal && t.Precision > 18
}

// Limits returns the least and greatest value of a type in the integer lane.
func (t Type) Limits() (lo, hi Int128) {
	switch t.Kind {
	case Bool:
		return Int128{}, Wide(1)
	case TinyInt, SmallInt, Int, BigInt:
		top := int64(1)<<(8<<(t.Kind-TinyInt)-1) - 1
		return Wide(-top - 1), Wide(top)
	case UTinyInt, USmallInt, UInt, UBigInt:
		return Int128{}, Int128{Lo: uint64(1)<<(8<<(t.Kind-UTinyInt)) - 1}
	case Decimal:
		top := Pow10(int(t.Precision)).Sub(Wide(1))
		return top.Neg(), top
	default:
		return BigIntType.Limits()
	}
}

// Field is a named column of a table or a result.
type Field struct {
	Name    string
	Type    Type
	NotNull bool
}

// Schema lists the columns of a table or a result.
type Schema []Field

// Types returns the type of each field.
func (s Schema) Types() []Type {
	types := make([]Type, len(s))
	for i, f := range s {
		types[i] = f.Type
	}
	return types
}
