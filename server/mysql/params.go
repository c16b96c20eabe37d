package mysql

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/vector"
)

const maxParams = math.MaxUint16

// parameter turns a value of a prepared statement into an argument of the driver.
func parameter(arg any) (any, error) {
	typed, ok := arg.(mysql.TypedBytes)
	if !ok {
		return arg, nil
	}
	switch typed.Type {
	case mysql.MYSQL_TYPE_DECIMAL, mysql.MYSQL_TYPE_NEWDECIMAL:
		return decimalParam(string(typed.Bytes))
	case mysql.MYSQL_TYPE_DATE, mysql.MYSQL_TYPE_NEWDATE:
		at, err := wallClock(typed.Bytes)
		return volley.Typed{Type: vector.DateType, Value: vector.IntValue(at.Truncate(24*time.Hour).Unix() / vector.SecondsPerDay)}, err
	case mysql.MYSQL_TYPE_DATETIME, mysql.MYSQL_TYPE_TIMESTAMP:
		at, err := wallClock(typed.Bytes)
		return volley.Typed{Type: vector.DatetimeType, Value: vector.IntValue(at.UnixMicro())}, err
	case mysql.MYSQL_TYPE_TIME:
		return timeParam(typed.Bytes)
	case mysql.MYSQL_TYPE_VARCHAR, mysql.MYSQL_TYPE_VAR_STRING, mysql.MYSQL_TYPE_STRING, mysql.MYSQL_TYPE_ENUM, mysql.MYSQL_TYPE_SET:
		if utf8.Valid(typed.Bytes) { // some clients send bytes as strings too
			return string(typed.Bytes), nil
		}
	}
	return append([]byte{}, typed.Bytes...), nil
}

func decimalParam(text string) (any, error) {
	whole, fraction, _ := strings.Cut(text, ".")
	number, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok || len(fraction) > vector.MaxPrecision || number.CmpAbs(vector.Pow10(vector.MaxPrecision).Big()) >= 0 {
		return nil, fmt.Errorf("%.80q is not a DECIMAL of up to %d digits", text, vector.MaxPrecision)
	}
	digits := len(strings.TrimPrefix(number.String(), "-"))
	low := new(big.Int).And(number, new(big.Int).SetUint64(math.MaxUint64))
	value := vector.Int128{Lo: low.Uint64(), Hi: number.Rsh(number, 64).Int64()}
	return volley.Typed{Type: vector.DecimalType(max(digits, len(fraction)), len(fraction)), Value: vector.Value{Int: value}}, nil
}

// wallClock reads a date and time, whose trailing zero fields a client may leave out.
func wallClock(sent []byte) (time.Time, error) {
	var b [11]byte
	copy(b[:], sent)
	year, month, day := int(binary.LittleEndian.Uint16(b[:])), time.Month(b[2]), int(b[3])
	clock, ok := timeOfDay(b[4:])
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if !ok || year < 1 || year > 9999 || date.Month() != month || date.Day() != day {
		return date, fmt.Errorf("%04d-%02d-%02d %02d:%02d:%02d is not in the calendar", year, month, day, b[4], b[5], b[6])
	}
	return date.Add(clock), nil
}

func timeParam(sent []byte) (any, error) {
	var b [12]byte
	copy(b[:], sent)
	clock, ok := timeOfDay(b[5:])
	if negative, days := b[0] != 0, binary.LittleEndian.Uint32(b[1:]); !ok || negative || days != 0 {
		return nil, errors.New("a TIME lies between 00:00:00 and 23:59:59.999999")
	}
	return volley.Typed{Type: vector.TimeType, Value: vector.IntValue(clock.Microseconds())}, nil
}

func timeOfDay(b []byte) (_ time.Duration, ok bool) {
	hour, minute, second, micros := time.Duration(b[0]), time.Duration(b[1]), time.Duration(b[2]), time.Duration(binary.LittleEndian.Uint32(b[3:]))
	return hour*time.Hour + minute*time.Minute + second*time.Second + micros*time.Microsecond,
		hour < 24 && minute < 60 && second < 60 && micros < 1e6
}
