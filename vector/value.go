package vector

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/volleysql/volley/vector/kernel"
)

// Value is one SQL value. Only the field of its type's lane is set.
type Value struct {
	Null  bool
	Int   Int128
	Float float64
	Text  string
}

// NullValue is the NULL of every type.
var NullValue = Value{Null: true}

// IntValue returns a value in the integer lane.
func IntValue(v int64) Value { return Value{Int: Wide(v)} }

// BoolValue returns TRUE or FALSE.
func BoolValue(v bool) Value {
	if v {
		return IntValue(1)
	}
	return IntValue(0)
}

// Compare orders two values of one type, with NULL first.
func (v Value) Compare(other Value) int {
	switch {
	case v.Null && other.Null:
		return 0
	case v.Null:
		return -1
	case other.Null:
		return 1
	}
	return cmp.Or(
		v.Int.Compare(other.Int),
		cmp.Compare(FloatKey(v.Float), FloatKey(other.Float)),
		cmp.Compare(v.Text, other.Text),
	)
}

// FloatKey maps a float to an integer that compares as SQL compares floats:
// the two zeros are equal, and NaN equals itself and is above every number.
func FloatKey(f float64) int64 {
	return kernel.FloatKey(f)
}

// FloatFromKey undoes FloatKey.
func FloatFromKey(key int64) float64 {
	if key < 0 {
		key = math.MinInt64 - key
	}
	return math.Float64frombits(uint64(key))
}

// SecondsPerDay is the length of every day on a wall clock.
const SecondsPerDay = 24 * 60 * 60

// GoTime returns a value of a temporal type as a time in UTC.
func (t Type) GoTime(v int64) time.Time {
	switch {
	case t.Kind == Date:
		return time.Unix(v*SecondsPerDay, 0).UTC()
	case t.Scale > 6:
		return time.Unix(0, v).UTC()
	}
	return time.UnixMicro(v).UTC()
}

// Format returns v as text.
func (t Type) Format(v Value) string { return string(t.AppendFormat(nil, v)) }

// AppendFormat appends v as a cast to text writes it. A TIMESTAMP is shown in its type's zone.
func (t Type) AppendFormat(dst []byte, v Value) []byte {
	if v.Null {
		return append(dst, "NULL"...)
	}
	switch t.Kind {
	case Bool:
		return strconv.AppendBool(dst, v.Int.Lo != 0)
	case Float:
		return appendFloat(dst, v.Float, 32)
	case Double:
		return appendFloat(dst, v.Float, 64)
	case Date:
		return appendDate(dst, t.GoTime(v.Int.Int64()))
	case Time:
		return appendClock(dst, t.GoTime(v.Int.Int64()))
	case Datetime, Timestamp:
		moment := t.GoTime(v.Int.Int64()).In(t.Zone())
		return appendClock(append(appendDate(dst, moment), ' '), moment)
	case Text, Binary, JSON:
		return append(dst, v.Text...)
	default:
		return v.Int.AppendDecimal(dst, int(t.Scale))
	}
}

// appendDate and appendClock are several times faster than a layout of package time.
func appendDate(dst []byte, moment time.Time) []byte {
	year, month, day := moment.Date()
	if year < 0 || year > 9999 {
		return moment.AppendFormat(dst, time.DateOnly)
	}
	return appendPairs(append(dst, byte('0'+year/1000), byte('0'+year/100%10)), year%100, int(month), day, '-')
}

func appendClock(dst []byte, moment time.Time) []byte {
	hour, minute, second := moment.Clock()
	if dst = appendPairs(dst, hour, minute, second, ':'); moment.Nanosecond() == 0 {
		return dst
	}
	point := len(dst)
	dst = strconv.AppendInt(dst, 1e9+int64(moment.Nanosecond()), 10)
	dst[point] = '.'
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

func appendPairs(dst []byte, a, b, c int, separator byte) []byte {
	return append(dst, byte('0'+a/10), byte('0'+a%10), separator, byte('0'+b/10), byte('0'+b%10), separator, byte('0'+c/10), byte('0'+c%10))
}

func appendFloat(dst []byte, f float64, width int) []byte {
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-7 || size >= 1e21) {
		format = 'e'
	}
	return strconv.AppendFloat(dst, f, format, -1, width)
}
